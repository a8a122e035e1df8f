//go:build !purego

#include "textflag.h"
#include "macros_amd64.h"

// The bytes with a two-byte escape, and what to add to each to get its letter.
NIBBLES(escapable, 0x00000000002200ff, 0x00000d5c000a0908)
NIBBLES(toLetter, 0x0000000000000000, 0x0000650000646b5a)
SPLAT(spaces, 0x20)
SPLAT(backslashes, 0x5c)

#define SRC     SI
#define DST     DI
#define LEFT    CX  // bytes of src
#define LAST    R8  // the last DST that has room for an expanded block
#define MARKED  BX  // a bit for each byte of the block that gets a backslash
#define SHUFFLE R9

// CLASSIFY reads the block in Y0. It leaves in Y1 the bytes that have a two-byte
// escape, and in Y2 the control and non-ASCII bytes.
#define CLASSIFY \
	VPSHUFB  Y0, Y8, Y1; \
	VPCMPEQB Y0, Y1, Y1; \
	VPCMPGTB Y0, Y9, Y2

// EXPAND writes the low eight bytes of x at R10, each marked one after the
// backslash that x has in its high eight.
#define EXPAND(x) \
	MOVBLZX MARKED, AX;             \
	SHRL    $8, MARKED;             \
	SHLL    $4, AX;                 \
	VPSHUFB (SHUFFLE)(AX*1), x, x;  \
	VMOVDQU x, (R10);               \
	POPCNTL AX, AX;                 \
	LEAQ    8(R10)(AX*1), R10

// func Escape(dst []byte, src string) (read, written int)
TEXT ·Escape(SB), NOSPLIT, $0-56
	CMPB    ·wide(SB), $0
	JNE     avx512
	CMPB    ·vectorized(SB), $0
	JEQ     portable
	MOVQ    dst_base+0(FP), DST
	MOVQ    dst_len+8(FP), LAST
	MOVQ    src_base+24(FP), SRC
	MOVQ    src_len+32(FP), LEFT
	VMOVDQU escapable<>(SB), Y8
	VMOVDQU spaces<>(SB), Y9

	LEAQ -64(DST)(LAST*1), LAST
	CMPQ dst_len+8(FP), $64
	JB   done
	CMPQ LEFT, $32
	JBE  block

	// Blocks are copied as they are until one is not plain. The last one ends with
	// the string, and overlaps the one before it.
plain:
	VMOVDQU   (SRC), Y0
	VMOVDQU   Y0, (DST)
	CLASSIFY
	VPOR      Y1, Y2, Y1
	VPMOVMSKB Y1, AX
	TESTL     AX, AX
	JNZ       block
	SUBQ      $32, LEFT
	CMPQ      LEFT, $32
	JLE       rest
	ADDQ      $32, SRC
	ADDQ      $32, DST
	CMPQ      DST, LAST
	JBE       plain
	JMP       done

rest:
	VMOVDQU   (SRC)(LEFT*1), Y0
	VMOVDQU   Y0, (DST)(LEFT*1)
	ADDQ      $32, SRC
	ADDQ      $32, DST
	CLASSIFY
	VPOR      Y1, Y2, Y1
	VPMOVMSKB Y1, AX
	TESTL     AX, AX
	JNZ       block
	ADDQ      LEFT, SRC
	ADDQ      LEFT, DST
	JMP       done

	// From here on every block is expanded, which costs less than asking whether it needs it.
block:
	VMOVDQU toLetter<>(SB), Y10
	VMOVDQU backslashes<>(SB), Y11
	LEAQ    ·expansions(SB), SHUFFLE

next:
	CMPQ DST, LAST
	JA   done
	XORL R11, R11      // a bit for the end of src, if that is in this block
	CMPQ LEFT, $32
	JB   partial

load:
	PREFETCHT0 1024(SRC)
	VMOVDQU (SRC), Y0

loaded:
	CLASSIFY
	VPMOVMSKB   Y1, MARKED
	VPMOVMSKB   Y2, DX
	ANDNL       DX, MARKED, DX
	MOVL        MARKED, R12
	VPSHUFB     Y0, Y10, Y2
	VPAND       Y1, Y2, Y2
	VPADDB      Y2, Y0, Y0
	VPUNPCKHQDQ Y11, Y0, Y1
	VPUNPCKLQDQ Y11, Y0, Y0
	VEXTRACTI128 $1, Y0, X2
	VEXTRACTI128 $1, Y1, X3
	MOVQ        DST, R10
	EXPAND(X0)
	EXPAND(X1)
	EXPAND(X2)
	EXPAND(X3)
	ORL         R11, DX
	JNZ         stop
	MOVQ        R10, DST
	ADDQ        $32, SRC
	SUBQ        $32, LEFT
	JMP         next

	// Only the bytes before the first bit of DX count.
stop:
	TZCNTL  DX, DX
	BZHIL   DX, R12, R12
	POPCNTL R12, R12
	ADDQ    DX, SRC
	ADDQ    DX, DST
	ADDQ    R12, DST

done:
	SUBQ src_base+24(FP), SRC
	SUBQ dst_base+0(FP), DST
	MOVQ SRC, read+40(FP)
	MOVQ DST, written+48(FP)
	VZEROUPPER
	RET

partial:
	TESTL LEFT, LEFT
	JZ    done
	BTSL  LEFT, R11
	IF_NEAR_PAGE_END(SRC, AX, shift)
	JMP   load

	// The block that ends with src lies in the same pages, and is shifted through dst.
shift:
	VMOVDQU -32(SRC)(LEFT*1), Y0
	VMOVDQU Y0, (DST)
	MOVQ    DST, AX
	SUBQ    LEFT, AX
	VMOVDQU 32(AX), Y0
	JMP     loaded

avx512:
	JMP ·escapeWide(SB)

portable:
	JMP ·escapePortable(SB)
