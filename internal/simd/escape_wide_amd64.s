//go:build !purego

#include "textflag.h"

// The bytes with a two-byte escape, and their letters, by their low four bits.
DATA  escapable<>+0(SB)/8, $0x00000000002200ff
DATA  escapable<>+8(SB)/8, $0x00000d5c000a0908
GLOBL escapable<>(SB), RODATA|NOPTR, $16
DATA  letters<>+0(SB)/8, $0x0000000000220000
DATA  letters<>+8(SB)/8, $0x0000725c006e7462
GLOBL letters<>(SB), RODATA|NOPTR, $16

// Unpacking works within lanes. With its words in this order, a block comes out in sequence.
DATA  order<>+0(SB)/8, $0x0703060205010400
GLOBL order<>(SB), RODATA|NOPTR, $8

#define SRC  SI
#define DST  DI
#define LEFT CX // bytes of src
#define LAST R8 // the last DST that has room for an expanded block

// These have a bit for each byte of the block.
#define WITHIN R9  // the bytes of src
#define STOPS  DX  // the bytes left to the caller
#define FIRSTS BX  // the first bytes of valid characters beyond ASCII
#define THREES R10 // the first bytes of characters of three bytes or more
#define FOURS  R11
#define TAILS  R12 // the other bytes of characters

// Only registers from 16 up are used, which need no VZEROUPPER.
#define BLOCK       Z16
#define ESCAPABLE   Z24
#define LETTERS     Z25
#define SPACES      Z26
#define BACKSLASHES Z27
#define ORDER       Z28

#define SPLAT(c, z) \
	MOVL         $c, AX; \
	VPBROADCASTB AX, z

// CLASSIFY leaves in K1 the bytes of the block that have a two-byte escape, and
// in K2 the other control bytes and those beyond ASCII.
#define CLASSIFY \
	VPSHUFB  BLOCK, ESCAPABLE, Z17; \
	VPCMPEQB BLOCK, Z17, K1;        \
	VPCMPGTB BLOCK, SPACES, K2;     \
	KANDNQ   K2, K1, K2

// WRITE writes the bytes of z that are not zero.
#define WRITE(z) \
	VPTESTMB    z, z, K3; \
	VPCOMPRESSB z, K3, z; \
	VMOVDQU64   z, (DST); \
	KMOVQ       K3, AX;   \
	POPCNTQ     AX, AX;   \
	ADDQ        AX, DST

// EXPAND puts a backslash or a zero before each byte of the block, and writes it.
#define EXPAND \
	VPSHUFB    BLOCK, LETTERS, K1, BLOCK; \
	VMOVDQU8.Z BACKSLASHES, K1, Z17;      \
	VPUNPCKLBW BLOCK, Z17, Z18;           \
	VPUNPCKHBW BLOCK, Z17, Z19;           \
	WRITE(Z18);                           \
	WRITE(Z19)

// AT_LEAST marks the bytes of the block from c up.
#define AT_LEAST(c, bits) \
	SPLAT(c, Z17);               \
	VPCMPUB $5, Z17, BLOCK, K3;  \
	KMOVQ   K3, bits

// FOLLOWING loads, for each byte of the block, the one that is n further on in it.
#define FOLLOWING(n, z) \
	MOVQ       WITHIN, AX; \
	SHRQ       $n, AX;     \
	KMOVQ      AX, K3;     \
	VMOVDQU8.Z n(SRC), K3, z

// REQUIRE_TAIL takes from FIRSTS those of long that have no tail n bytes on.
#define REQUIRE_TAIL(n, long) \
	MOVQ  TAILS, AX;    \
	SHRQ  $n, AX;       \
	ANDNQ long, AX, AX; \
	ANDNQ FIRSTS, AX, FIRSTS

// PASS takes from STOPS the byte n further on than each of FIRSTS.
#define PASS(n) \
	MOVQ  FIRSTS, AX; \
	SHLQ  $n, AX;     \
	ANDNQ STOPS, AX, STOPS

// func escapeWide(dst []byte, src string) (read, written int)
TEXT ·escapeWide(SB), NOSPLIT, $0-56
	MOVQ            dst_base+0(FP), DST
	MOVQ            dst_len+8(FP), LAST
	MOVQ            src_base+24(FP), SRC
	MOVQ            src_len+32(FP), LEFT
	SUBQ            $128, LAST
	JLT             done
	ADDQ            DST, LAST
	VBROADCASTI32X4 escapable<>(SB), ESCAPABLE
	VBROADCASTI32X4 letters<>(SB), LETTERS
	VPMOVZXBQ       order<>(SB), ORDER
	SPLAT(0x20, SPACES)
	SPLAT(0x5c, BACKSLASHES)

next:
	CMPQ       DST, LAST
	JA         done
	MOVQ       $-1, WITHIN
	CMPQ       LEFT, $64
	JB         partial
	PREFETCHT0 1024(SRC)
	VPERMQ     (SRC), ORDER, BLOCK
	CLASSIFY
	KORTESTQ   K2, K2
	JNZ        careful
	EXPAND
	ADDQ       $64, SRC
	SUBQ       $64, LEFT
	JMP        next

partial:
	TESTL LEFT, LEFT
	JZ    done
	BZHIQ LEFT, WITHIN, WITHIN

	// Bytes past the end of src load as zeros, which are stops.
careful:
	KMOVQ      WITHIN, K3
	VMOVDQU8.Z (SRC), K3, BLOCK
	CLASSIFY
	KMOVQ      K2, STOPS
	VPMOVB2M   BLOCK, K3
	KMOVQ      K3, TAILS
	TESTQ      TAILS, TAILS
	JZ         prefix

	// A character that the block cuts off is a stop here, and starts the next block.
	AT_LEAST(0xc0, FIRSTS)
	AT_LEAST(0xe0, THREES)
	AT_LEAST(0xf0, FOURS)
	XORQ    FIRSTS, TAILS
	REQUIRE_TAIL(2, THREES)
	REQUIRE_TAIL(3, FOURS)
	FOLLOWING(1, Z18)
	VPERMB  ·secondBytes+0(SB), BLOCK, Z17
	VPCMPUB $5, Z17, Z18, K3                // at least
	VPERMB  ·secondBytes+64(SB), BLOCK, Z17
	VPCMPUB $2, Z17, Z18, K3, K3            // at most
	KMOVQ   K3, AX
	ANDQ    AX, FIRSTS

	// U+2028 and U+2029 are e2 80 a8 and e2 80 a9.
	FOLLOWING(2, Z19)
	SPLAT(0xe2, Z17)
	VPCMPEQB Z17, BLOCK, K3
	SPLAT(0x80, Z17)
	VPCMPEQB Z17, Z18, K3, K3
	SPLAT(0x01, Z17)
	VPORQ    Z17, Z19, Z19
	SPLAT(0xa9, Z17)
	VPCMPEQB Z17, Z19, K3, K3
	KMOVQ    K3, AX
	ANDNQ    FIRSTS, AX, FIRSTS

	PASS(0)
	PASS(1)
	ANDQ THREES, FIRSTS
	PASS(2)
	ANDQ FOURS, FIRSTS
	PASS(3)

	// The bytes from the first stop on become zeros, which are not written.
prefix:
	TZCNTQ     STOPS, STOPS
	JZ         done
	BZHIQ      STOPS, WITHIN, WITHIN
	KMOVQ      WITHIN, K3
	VMOVDQU8.Z BLOCK, K3, BLOCK
	VPERMQ     BLOCK, ORDER, BLOCK
	CLASSIFY
	EXPAND
	ADDQ       STOPS, SRC
	SUBQ       STOPS, LEFT
	JMP        next

done:
	SUBQ src_base+24(FP), SRC
	SUBQ dst_base+0(FP), DST
	MOVQ SRC, read+40(FP)
	MOVQ DST, written+48(FP)
	RET
