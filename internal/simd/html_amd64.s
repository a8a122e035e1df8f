//go:build !purego

#include "textflag.h"
#include "macros_amd64.h"

// '&', '<' and '>', each at its low four bits. No byte with other low bits equals its entry.
NIBBLES(markup, 0x00260000000000ff, 0x003e003c00000000)
SPLAT(separatorStart, 0xe2)

// MARK writes the 32 bits for the bytes at from(SI) to to(DI).
#define MARK(from, to) \
	VMOVDQU   from(SI), Y0; \
	VPSHUFB   Y0, Y8, Y1;   \
	VPCMPEQB  Y0, Y1, Y1;   \
	VPCMPEQB  Y0, Y9, Y2;   \
	VPOR      Y1, Y2, Y1;   \
	VPMOVMSKB Y1, AX;       \
	MOVL      AX, to(DI)

// func markHTML(marks []uint64, text []byte)
TEXT ·markHTML(SB), NOSPLIT, $0-48
	CMPB    ·vectorized(SB), $0
	JEQ     portable
	MOVQ    marks_base+0(FP), DI
	MOVQ    marks_len+8(FP), CX
	MOVQ    text_base+24(FP), SI
	VMOVDQU markup<>(SB), Y8
	VMOVDQU separatorStart<>(SB), Y9

block:
	MARK(0, 0)
	MARK(32, 4)
	ADDQ $64, SI
	ADDQ $8, DI
	DECQ CX
	JNZ  block
	VZEROUPPER
	RET

portable:
	JMP ·markHTMLPortable(SB)
