//go:build !purego

#include "textflag.h"
#include "macros_amd64.h"

SPLAT(quote, 0x22)
SPLAT(backslash, 0x5c)
SPLAT(caseBit, 0x20) // turns square brackets into curly ones
SPLAT(opener, 0x7b)
SPLAT(closer, 0x7d)

#define DEPTH    R8
#define IN_STRING R9  // all ones if the block starts inside a string
#define ESCAPED  R10 // 1 if the block's first byte is escaped
#define OVERLAP  R12 // how many of the loaded bytes lie before the block

// FIND sets a bit in mask for each byte of the block, in Y0 and Y1, that equals the constant.
#define FIND(constant, mask) \
	VPCMPEQB  constant<>(SB), Y0, Y2; \
	VPCMPEQB  constant<>(SB), Y1, Y3; \
	VPMOVMSKB Y2, mask;               \
	VPMOVMSKB Y3, R13;                \
	SHLQ      $32, R13;               \
	ORQ       R13, mask;              \
	SHRXQ     OVERLAP, mask, mask

// SPREAD is one step of turning each bit of AX into the parity of the bits up to it.
#define SPREAD(n) \
	MOVQ AX, R13; \
	SHLQ $n, R13; \
	XORQ R13, AX

// func ContainerEnd(text []byte, i int) int
TEXT ·ContainerEnd(SB), NOSPLIT, $0-40
	MOVQ $0, ret+32(FP)
	MOVQ text_base+0(FP), SI
	MOVQ text_len+8(FP), CX
	MOVQ i+24(FP), DI
	CMPB ·vectorized(SB), $0
	JEQ  return
	CMPQ CX, $64
	JB   return
	XORL DEPTH, DEPTH
	XORL IN_STRING, IN_STRING
	XORL ESCAPED, ESCAPED

	// The last block is loaded so that it ends with the text.
block:
	CMPQ    DI, CX
	JAE     done
	LEAQ    -64(CX), AX
	CMPQ    DI, AX
	CMOVQLT DI, AX
	MOVQ    DI, OVERLAP
	SUBQ    AX, OVERLAP
	VMOVDQU (SI)(AX*1), Y0
	VMOVDQU 32(SI)(AX*1), Y1
	FIND(quote, AX)
	FIND(backslash, BX)

	// Every other byte after the start of a run of backslashes is escaped. An
	// addition carries through the runs that start at odd bits, which tells them
	// from those that start at even ones.
	ANDNQ BX, ESCAPED, DX          // the backslashes that may escape
	LEAQ  (ESCAPED)(DX*2), R11     // the bytes after them
	MOVQ  $0x5555555555555555, R14
	ANDNQ DX, R14, R13
	ANDNQ R13, R11, R13            // the starts at odd bits
	XORL  ESCAPED, ESCAPED
	ADDQ  DX, R13
	SETCS ESCAPED
	ADDQ  R13, R13
	XORQ  R14, R13
	ANDQ  R11, R13
	ANDNQ AX, R13, AX              // the quotes that are not escaped

	SPREAD(1)
	SPREAD(2)
	SPREAD(4)
	SPREAD(8)
	SPREAD(16)
	SPREAD(32)
	XORQ  IN_STRING, AX // the bytes inside strings
	MOVQ  AX, IN_STRING
	SARQ  $63, IN_STRING
	ANDNQ BX, AX, BX
	JNZ   done

	VPOR  caseBit<>(SB), Y0, Y0
	VPOR  caseBit<>(SB), Y1, Y1
	FIND(opener, DX)
	FIND(closer, R11)
	ANDNQ DX, AX, DX
	ANDNQ R11, AX, R11

	// Mostly the block has too few closers to end the container.
	POPCNTQ R11, AX
	CMPQ    AX, DEPTH
	JGE     closers
	SUBQ    AX, DEPTH

next:
	POPCNTQ DX, AX
	ADDQ    AX, DEPTH
	ADDQ    $64, DI
	JMP     block

closers:
	TESTQ   R11, R11
	JZ      next
	BLSMSKQ R11, AX
	ANDQ    DX, AX
	POPCNTQ AX, AX     // the openers before this closer
	DECQ    DEPTH
	ADDQ    DEPTH, AX
	JZ      found
	BLSRQ   R11, R11
	JMP     closers

found:
	TZCNTQ R11, R11
	LEAQ   1(DI)(R11*1), AX
	MOVQ   AX, ret+32(FP)

done:
	VZEROUPPER

return:
	RET
