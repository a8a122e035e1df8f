//go:build !purego

#include "textflag.h"
#include "macros_arm64.h"

#define LEFT      R3  // bytes of src
#define MARKED    R4  // a bit for each byte that gets a backslash
#define END       R6  // a bit for the end of the block, or of src
#define ESCAPABLE V21 // the bytes with a two-byte escape, by their low four bits
#define TO_LETTER V22 // what to add to each to get its letter

// CLASSIFY marks in V1 the bytes with a two-byte escape, and in V2 the unprintable ones.
#define CLASSIFY \
	VAND  LOW_NIBBLES.B16, V0.B16, V3.B16; \
	VTBL  V3.B16, [ESCAPABLE.B16], V1.B16; \
	VCMEQ V0.B16, V1.B16, V1.B16;          \
	UNPRINTABLE(V2)

// EXPAND writes the low eight bytes of v at R7, each marked one after the
// backslash that v has in its high eight.
#define EXPAND(v, marks) \
	ADD   marks<<4, SHUFFLE, R11;  \
	VLD1  (R11), [V6.B16];         \
	VTBL  V6.B16, [v.B16], v.B16;  \
	VST1  [v.B16], (R7);           \
	MOVBU (COUNTS)(marks), marks;  \
	ADD   marks, DST

// func Escape(dst []byte, src string) (read, written int)
TEXT ·Escape(SB), NOSPLIT, $0-56
	MOVD  dst_base+0(FP), DST
	MOVD  dst_len+8(FP), LAST
	MOVD  src_base+24(FP), SRC
	MOVD  src_len+32(FP), LEFT
	SUBS  $32, LAST
	BLT   done
	ADD   DST, LAST
	CONSTANTS
	VMOVQ $0x00000000002200ff, $0x00000d5c000a0908, ESCAPABLE

next:
	CMP    LAST, DST
	BHI    done
	CMP    $16, LEFT
	BLO    partial
	VLD1   (SRC), [V0.B16]
	CLASSIFY
	VORR   V1.B16, V2.B16, V4.B16
	VADDP  V4.B16, V4.B16, V4.B16
	VMOV   V4.D[0], R5
	CBNZ   R5, whole
	VST1.P [V0.B16], 16(DST)
	ADD    $16, SRC
	SUB    $16, LEFT
	B      next

whole:
	MOVD $(1<<16), END
	B    classified

partial:
	CBZ  LEFT, done
	MOVD $1, END
	LSL  LEFT, END
	ADD  $16, SRC, R5
	TST  $0xff0, R5
	BEQ  shift
	VLD1 (SRC), [V0.B16]

loaded:
	CLASSIFY

classified:
	VAND  WEIGHTS.B16, V2.B16, V2.B16
	VAND  WEIGHTS.B16, V1.B16, V4.B16
	VADDP V2.B16, V4.B16, V4.B16
	VADDP V4.B16, V4.B16, V4.B16
	VADDP V4.B16, V4.B16, V4.B16
	VMOV  V4.S[0], MARKED
	LSR   $16, MARKED, R5
	BIC   MARKED, R5
	ORR   END, R5
	BEFORE_FIRST(R5, R8, MARKED)
	CBNZ  MARKED, expand
	VST1  [V0.B16], (DST)

written:
	ADD R8, DST
	ADD R8, SRC
	SUB R8, LEFT
	TBNZ $4, R8, next // the whole block

done:
	MOVD src_base+24(FP), R5
	SUB  R5, SRC
	MOVD SRC, read+40(FP)
	MOVD dst_base+0(FP), R5
	SUB  R5, DST
	MOVD DST, written+48(FP)
	RET

expand:
	VMOVQ $0x0000000000000000, $0x0000650000646b5a, TO_LETTER
	MOVD  $·expansions(SB), SHUFFLE
	MOVD  $·bitCounts(SB), COUNTS
	VTBL  V3.B16, [TO_LETTER.B16], V3.B16
	VAND  V1.B16, V3.B16, V3.B16
	VADD  V3.B16, V0.B16, V0.B16
	VZIP2 BACKSLASHES.D2, V0.D2, V1.D2
	VZIP1 BACKSLASHES.D2, V0.D2, V0.D2
	AND   $0xff, MARKED, R5
	LSR   $8, MARKED
	MOVD  DST, R7
	EXPAND(V0, R5)
	ADD   $8, DST, R7
	EXPAND(V1, MARKED)
	B     written

	// Near the end of a page, the block that ends with src is loaded, and shifted through dst.
shift:
	SUB  $16, LEFT, R5
	ADD  R5, SRC, R7
	VLD1 (R7), [V0.B16]
	VST1 [V0.B16], (DST)
	SUB  R5, DST, R7
	VLD1 (R7), [V0.B16]
	B    loaded
