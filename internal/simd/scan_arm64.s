//go:build !purego

#include "textflag.h"

// The rank of position i in a block is 255-i, so that the nearest special byte
// at or after i is the one of highest rank, and the run is a difference of ranks.
#define RANKS     V16.B16
#define TO_END    V17.B16 // 16-i
#define QUOTE     V18.B16
#define BACKSLASH V19.B16
#define SPACE     V20.B16
#define PRINTABLE V21.B16 // how many bytes lie from the space to 0x7f
#define EXACT     V22.B16 // ExactRun
#define ZERO      V23.B16

// func scanVector(dst, runs, src *byte, n int)
// It requires n >= 16.
TEXT ·scanVector(SB), NOSPLIT, $0-32
	MOVD  dst+0(FP), R0
	MOVD  runs+8(FP), R1
	MOVD  src+16(FP), R2
	MOVD  n+24(FP), R3
	VMOVQ $0xf8f9fafbfcfdfeff, $0xf0f1f2f3f4f5f6f7, V16
	VMOVQ $0x090a0b0c0d0e0f10, $0x0102030405060708, V17
	VMOVI $0x22, QUOTE
	VMOVI $0x5c, BACKSLASH
	VMOVI $0x20, SPACE
	VMOVI $0x60, PRINTABLE
	VMOVI $224, EXACT
	VMOVI $0, ZERO
	VMOVI $0, V3.B16 // the run just after the block

	// R3 is the end of the block. The last block ends with the input, and may
	// overlap the one before it.
loop:
	SUB  $16, R3, R4
	ADD  R4, R2, R5
	VLD1 (R5), [V0.B16]
	ADD  R4, R0, R5
	VST1 [V0.B16], (R5)

	VCMEQ QUOTE, V0.B16, V1.B16
	VCMEQ BACKSLASH, V0.B16, V2.B16
	VORR  V2.B16, V1.B16, V1.B16
	VSUB  SPACE, V0.B16, V0.B16
	VUMAX PRINTABLE, V0.B16, V2.B16
	VCMEQ V2.B16, V0.B16, V0.B16
	VORR  V1.B16, V0.B16, V0.B16
	VAND  RANKS, V0.B16, V0.B16

	VEXT  $1, ZERO, V0.B16, V1.B16
	VUMAX V1.B16, V0.B16, V0.B16
	VEXT  $2, ZERO, V0.B16, V1.B16
	VUMAX V1.B16, V0.B16, V0.B16
	VEXT  $4, ZERO, V0.B16, V1.B16
	VUMAX V1.B16, V0.B16, V0.B16
	VEXT  $8, ZERO, V0.B16, V1.B16
	VUMAX V1.B16, V0.B16, V0.B16

	VSUB  V0.B16, RANKS, V0.B16
	VADD  TO_END, V3.B16, V3.B16
	VUMIN V3.B16, V0.B16, V0.B16
	VUMIN EXACT, V0.B16, V0.B16
	ADD   R4, R1, R5
	VST1  [V0.B16], (R5)

	SUB   $1, R3
	AND   $-16, R3
	CBZ   R3, done
	ADD   R3, R1, R5
	VLD1R (R5), [V3.B16]
	B     loop

done:
	RET
