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

#define MARK    R8  // the next in the list
#define SPAN    R9  // the address from which marks count
#define ESCAPES R10
#define ESCAPE  R11
#define PLACE   R12 // the address of the marked character
#define AFTER   R13 // the address after it

// func escapeMarked(dst, text []byte, marks []uint16, start, read int) (nowRead, written int)
TEXT ·escapeMarked(SB), NOSPLIT, $0-104
	CMPB ·vectorized(SB), $0
	JEQ  portable
	MOVQ dst_base+0(FP), OUT
	MOVQ text_base+24(FP), SRC
	MOVQ marks_base+48(FP), MARK
	MOVQ marks_len+56(FP), LEFT
	MOVQ start+72(FP), SPAN
	ADDQ SRC, SPAN
	ADDQ read+80(FP), SRC
	LEAQ ·htmlEscapes(SB), ESCAPES

mark:
	MOVWLZX (MARK), PLACE
	ADDQ    SPAN, PLACE
	MOVBLZX (PLACE), AX
	MOVQ    (ESCAPES)(AX*8), ESCAPE
	LEAQ    1(PLACE), AFTER
	TESTQ   ESCAPE, ESCAPE
	JZ      separator

	// Whole blocks are copied, and OUT then steps back by what went past the mark.
copy:
	VMOVDQU (SRC), Y0
	VMOVDQU 32(SRC), Y1
	VMOVDQU Y0, (OUT)
	VMOVDQU Y1, 32(OUT)
	ADDQ    $64, SRC
	ADDQ    $64, OUT
	CMPQ    SRC, PLACE
	JB      copy
	SUBQ    SRC, PLACE
	MOVQ    ESCAPE, (OUT)(PLACE*1)
	LEAQ    6(OUT)(PLACE*1), OUT
	MOVQ    AFTER, SRC

next:
	ADDQ $2, MARK
	DECQ LEFT
	JNZ  mark
	SUBQ text_base+24(FP), SRC
	SUBQ dst_base+0(FP), OUT
	MOVQ SRC, nowRead+88(FP)
	MOVQ OUT, written+96(FP)
	VZEROUPPER
	RET

	// U+2028 and U+2029 go on with 80 A8 and 80 A9.
separator:
	LEAQ    3(PLACE), AFTER
	MOVQ    text_base+24(FP), AX
	ADDQ    text_len+32(FP), AX
	CMPQ    AFTER, AX
	JA      next
	MOVWLZX 1(PLACE), AX
	XORL    $0xa880, AX
	TESTL   $0xfeff, AX
	JNZ     next
	SHLQ    $32, AX
	MOVQ    $0x38323032755c, ESCAPE // \u2028
	ADDQ    AX, ESCAPE
	JMP     copy

portable:
	JMP ·escapeMarkedPortable(SB)
