//go:build !purego

#include "textflag.h"
#include "macros_amd64.h"

// These kernels copy plain strings, which most are. At anything else, or if dst
// is nearly full, they leave its length as it was and jump to their twins.

NIBBLES(delimiters, 0x0000000000220000, 0x0000005c00000000) // the quote and the backslash
SPLAT(spaces, 0x20)

#define SLICE      R8 // dst
#define OUT        DI // where the string's opening quote goes
#define SRC        SI
#define SIZE       CX
#define DELIMITERS Y8
#define SPACES     Y9

// COPY copies the 32 bytes at an offset into the string, and leaves a bit in AX
// for each that is not plain.
#define COPY(from, to) \
	VMOVDQU   from, Y0;           \
	VMOVDQU   Y0, to;             \
	VPSHUFB   Y0, DELIMITERS, Y1; \
	VPCMPEQB  Y0, Y1, Y1;         \
	VPCMPGTB  Y0, SPACES, Y0;     \
	VPOR      Y0, Y1, Y0;         \
	VPMOVMSKB Y0, AX

// COPY_SHORT copies a string of 1 to 32 bytes, and leaves others to COPY_OTHER.
#define COPY_SHORT \
	LEAQ  -1(SIZE), AX;                \
	CMPQ  AX, $32;                     \
	JAE   other;                       \
	IF_NEAR_PAGE_END(SRC, AX, shift);  \
	COPY((SRC), 1(OUT));               \
	BZHIL SIZE, AX, AX;                \
	JNZ   leave

// COPY_OTHER copies whole blocks. The last ends with the string, and overlaps the
// one before it. Near the end of a page, a short string is loaded as the end of a
// block, and shifted through dst.
#define COPY_OTHER \
other:                                         \
	XORL    DX, DX;                            \
	TESTQ   SIZE, SIZE;                        \
	JZ      copied;                            \
	LEAQ    -32(SIZE), R9;                     \
block:                                         \
	COPY((SRC)(DX*1), 1(OUT)(DX*1));           \
	TESTL   AX, AX;                            \
	JNZ     leave;                             \
	ADDQ    $32, DX;                           \
	CMPQ    DX, R9;                            \
	JB      block;                             \
	COPY((SRC)(R9*1), 1(OUT)(R9*1));           \
	TESTL   AX, AX;                            \
	JZ      copied;                            \
	JMP     leave;                             \
shift:                                         \
	VMOVDQU -32(SRC)(SIZE*1), Y0;              \
	VMOVDQU Y0, (OUT);                         \
	MOVQ    OUT, DX;                           \
	SUBQ    SIZE, DX;                          \
	COPY(32(DX), 1(OUT));                      \
	BZHIL   SIZE, AX, AX;                      \
	JZ      copied;                            \
	JMP     leave

// func AppendString(dst *[]byte, s string)
TEXT ·AppendString(SB), NOSPLIT, $0-24
	CMPB    ·vectorized(SB), $0
	JEQ     twin
	MOVQ    dst+0(FP), SLICE
	MOVQ    s_base+8(FP), SRC
	MOVQ    s_len+16(FP), SIZE
	MOVQ    8(SLICE), OUT
	LEAQ    2(OUT)(SIZE*1), BX // the new length
	LEAQ    64(BX), AX
	CMPQ    AX, 16(SLICE)
	JA      twin
	ADDQ    (SLICE), OUT
	VMOVDQU delimiters<>(SB), DELIMITERS
	VMOVDQU spaces<>(SB), SPACES
	COPY_SHORT

copied:
	MOVB $'"', (OUT)
	MOVB $'"', 1(OUT)(SIZE*1)
	MOVQ BX, 8(SLICE)
	VZEROUPPER
	RET

	COPY_OTHER

leave:
	VZEROUPPER

twin:
	JMP ·appendString(SB)

#define VALUE R10
#define COUNT R11
#define LAST  R12 // the end of dst's capacity

// func AppendStrings(dst *[]byte, values []string)
TEXT ·AppendStrings(SB), NOSPLIT, $0-32
	CMPB    ·vectorized(SB), $0
	JEQ     twin
	MOVQ    dst+0(FP), SLICE
	MOVQ    values_base+8(FP), VALUE
	MOVQ    values_len+16(FP), COUNT
	TESTQ   COUNT, COUNT
	JZ      twin
	MOVQ    (SLICE), R13
	MOVQ    8(SLICE), BX
	MOVQ    16(SLICE), LAST
	LEAQ    1(R13)(BX*1), OUT
	ADDQ    R13, LAST
	VMOVDQU delimiters<>(SB), DELIMITERS
	VMOVDQU spaces<>(SB), SPACES

next:
	MOVQ (VALUE), SRC
	MOVQ 8(VALUE), SIZE
	LEAQ 64(OUT)(SIZE*1), AX
	CMPQ AX, LAST
	JA   leave
	COPY_SHORT

copied:
	MOVB $'"', (OUT)
	MOVW $0x2c22, 1(OUT)(SIZE*1) // the quote and a comma
	LEAQ 3(OUT)(SIZE*1), OUT
	ADDQ $16, VALUE
	DECQ COUNT
	JNZ  next

	MOVB $'[', (R13)(BX*1)
	MOVB $']', -1(OUT)
	SUBQ R13, OUT
	MOVQ OUT, 8(SLICE)
	VZEROUPPER
	RET

	COPY_OTHER

leave:
	VZEROUPPER

twin:
	JMP ·appendStrings(SB)
