// What Escape and Unescape share. Both work on a block of 16 bytes in V0.
#define DST     R0
#define SRC     R2
#define LAST    R1 // the last DST (Escape) or SRC (Unescape) at which a block may start
#define SHUFFLE R9
#define COUNTS  R10

#define SPACES      V16
#define HIGH_BITS   V17
#define LOW_NIBBLES V18
#define BACKSLASHES V19
#define WEIGHTS     V20 // 1, 2, 4 ... 128, twice

#define CONSTANTS \
	VMOVI $0x20, SPACES.B16;      \
	VMOVI $0x80, HIGH_BITS.B16;   \
	VMOVI $0x0f, LOW_NIBBLES.B16; \
	VMOVI $0x5c, BACKSLASHES.B16; \
	VMOVQ $0x8040201008040201, $0x8040201008040201, WEIGHTS

// UNPRINTABLE marks the control bytes and those beyond ASCII.
#define UNPRINTABLE(v) \
	VSUB   SPACES.B16, V0.B16, v.B16; \
	VORR   V0.B16, v.B16, v.B16;      \
	VCMTST HIGH_BITS.B16, v.B16, v.B16

// BEFORE_FIRST leaves in n the place of the lowest bit of stops, and keeps only the lower ones of bits.
#define BEFORE_FIRST(stops, n, bits) \
	RBIT stops, n;          \
	CLZ  n, n;              \
	SUB  $1, stops, R11;    \
	BIC  stops, R11, R11;   \
	AND  R11, bits, bits
