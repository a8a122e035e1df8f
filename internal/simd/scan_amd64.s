//go:build !purego

#include "textflag.h"

// The rank of position i in a block is 255-i, so that the nearest special byte
// at or after i is the one of highest rank, and the run is a difference of ranks.
DATA ranks<>+0(SB)/8, $0xf8f9fafbfcfdfeff
DATA ranks<>+8(SB)/8, $0xf0f1f2f3f4f5f6f7
DATA ranks<>+16(SB)/8, $0xe8e9eaebecedeeef
DATA ranks<>+24(SB)/8, $0xe0e1e2e3e4e5e6e7
GLOBL ranks<>(SB), RODATA|NOPTR, $32

// The quote and the backslash, each at the index of its low four bits.
DATA delimiters<>+0(SB)/8, $0x0000000000220000
DATA delimiters<>+8(SB)/8, $0x0000005c00000000
GLOBL delimiters<>(SB), RODATA|NOPTR, $16

// Both the first plain byte and the size of a block.
DATA thirtyTwo<>+0(SB)/1, $32
GLOBL thirtyTwo<>(SB), RODATA|NOPTR, $1

// The rank of the position just after a block.
DATA nextRank<>+0(SB)/1, $223
GLOBL nextRank<>(SB), RODATA|NOPTR, $1

#define RANKS      Y8
#define DELIMITERS Y9
#define THIRTY_TWO Y10
#define AHEAD      Y11 // rank of the first special byte after the block; 0 if far

// BLOCK copies the 32 bytes that end at offset CX, and leaves in Y0 the rank of
// the nearest special byte within them for each position, or 0. The signed
// comparison finds control and non-ASCII bytes at once.
#define BLOCK \
	VMOVDQU      -32(SI)(CX*1), Y0;  \
	VMOVDQU      Y0, -32(DI)(CX*1);  \
	VPSHUFB      Y0, DELIMITERS, Y1; \
	VPCMPEQB     Y0, Y1, Y1;         \
	VPCMPGTB     Y0, THIRTY_TWO, Y0; \
	VPOR         Y1, Y0, Y0;         \
	VPAND        RANKS, Y0, Y0;      \
	VPSRLDQ      $1, Y0, Y1;         \
	VPMAXUB      Y1, Y0, Y0;         \
	VPSRLDQ      $2, Y0, Y1;         \
	VPMAXUB      Y1, Y0, Y0;         \
	VPSRLDQ      $4, Y0, Y1;         \
	VPMAXUB      Y1, Y0, Y0;         \
	VPSRLDQ      $8, Y0, Y1;         \
	VPMAXUB      Y1, Y0, Y0;         \
	VEXTRACTI128 $1, Y0, X1;         \
	VPBROADCASTB X1, X1;             \
	VPMAXUB      Y1, Y0, Y0

// STORE turns the ranks in Y0 into runs.
#define STORE \
	VPMAXUB AHEAD, Y0, Y0; \
	VPSUBB  Y0, RANKS, Y0; \
	VMOVDQU Y0, -32(BX)(CX*1)

// func scanVector(dst, runs, src *byte, n int)
// It requires n >= 32.
TEXT ·scanVector(SB), NOSPLIT, $0-32
	MOVQ           dst+0(FP), DI
	MOVQ           runs+8(FP), BX
	MOVQ           src+16(FP), SI
	MOVQ           n+24(FP), CX
	VMOVDQU        ranks<>(SB), RANKS
	VBROADCASTI128 delimiters<>(SB), DELIMITERS
	VPBROADCASTB   thirtyTwo<>(SB), THIRTY_TWO
	VPBROADCASTB   nextRank<>(SB), AHEAD

	// The last block ends with the input, and may overlap the one before it.
	BLOCK
	STORE
	DECQ         CX
	ANDQ         $-32, CX
	JZ           done
	VPBROADCASTB (BX)(CX*1), Y0
	VPSUBB       Y0, AHEAD, AHEAD

	PCALIGN $32

loop:
	BLOCK
	VPBROADCASTB X0, Y2
	STORE
	VPMAXUB      Y2, AHEAD, AHEAD
	VPSUBUSB     THIRTY_TWO, AHEAD, AHEAD
	SUBQ         $32, CX
	JNZ          loop

done:
	VZEROUPPER
	RET
