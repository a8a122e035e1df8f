//go:build !purego

#include "textflag.h"
#include "macros_amd64.h"

// '&', '<' and '>', each at its low four bits. No byte with other low bits equals its entry.
NIBBLES(markup, 0x00260000000000ff, 0x003e003c00000000)
SPLAT(separatorStart, 0xe2)

#define OUT   DI
#define SRC   SI
#define AT    BX // the offset of the block
#define LEFT  CX
#define FOUND AX // a bit for each byte of the block

// FIND leaves in bits a bit for each of the 32 bytes at an offset into the block.
#define FIND(offset, bits) \
	VMOVDQU   offset(SRC)(AT*1), Y0;   \
	VPSHUFB   Y0, Y8, Y1;              \
	VPCMPEQB  Y0, Y1, Y1;              \
	VPCMPEQB  Y0, Y9, Y2;              \
	VPOR      Y1, Y2, Y1;              \
	VPMOVMSKB Y1, bits

// LIST writes the offset of the lowest bit, even if there is none, and clears that bit.
#define LIST(to) \
	TZCNTQ FOUND, DX;  \
	ADDL   BX, DX;     \
	MOVW   DX, to(R9); \
	BLSRQ  FOUND, FOUND

// func markHTML(marks *Marks, text []byte) (count int)
TEXT ·markHTML(SB), NOSPLIT, $0-40
	CMPB    ·vectorized(SB), $0
	JEQ     portable
	MOVQ    marks+0(FP), OUT
	MOVQ    text_base+8(FP), SRC
	MOVQ    text_len+16(FP), LEFT
	XORL    AT, AT
	VMOVDQU markup<>(SB), Y8
	VMOVDQU separatorStart<>(SB), Y9

block:
	FIND(0, FOUND)
	FIND(32, DX)
	SHLQ $32, DX
	ORQ  DX, FOUND
	JZ   next
	CMPQ LEFT, $64
	JAE  list
	BZHIQ LEFT, FOUND, FOUND

	// Offsets are written eight at a time, since a loop over each would be mispredicted.
list:
	MOVQ    OUT, R9
	POPCNTQ FOUND, DX
	LEAQ    (OUT)(DX*2), OUT

eight:
	LIST(0)
	LIST(2)
	LIST(4)
	LIST(6)
	LIST(8)
	LIST(10)
	LIST(12)
	LIST(14)
	LEAQ 16(R9), R9
	JNZ  eight

next:
	ADDQ $64, AT
	SUBQ $64, LEFT
	JG   block
	SUBQ marks+0(FP), OUT
	SHRQ $1, OUT
	MOVQ OUT, count+32(FP)
	VZEROUPPER
	RET

portable:
	JMP ·markHTMLPortable(SB)
