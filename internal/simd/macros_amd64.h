// SPLAT declares 32 copies of a byte.
#define SPLAT(name, c) \
	DATA  name<>+0(SB)/8, $(c*0x0101010101010101);  \
	DATA  name<>+8(SB)/8, $(c*0x0101010101010101);  \
	DATA  name<>+16(SB)/8, $(c*0x0101010101010101); \
	DATA  name<>+24(SB)/8, $(c*0x0101010101010101); \
	GLOBL name<>(SB), RODATA|NOPTR, $32

// NIBBLES declares a table for VPSHUFB, which looks a byte up by its low four bits.
#define NIBBLES(name, low, high) \
	DATA  name<>+0(SB)/8, $low;   \
	DATA  name<>+8(SB)/8, $high;  \
	DATA  name<>+16(SB)/8, $low;  \
	DATA  name<>+24(SB)/8, $high; \
	GLOBL name<>(SB), RODATA|NOPTR, $32

// IF_NEAR_PAGE_END jumps if 32 bytes at the address would cross a page boundary.
#define IF_NEAR_PAGE_END(address, scratch, label) \
	LEAL  32(address), scratch; \
	TESTL $0xfe0, scratch;      \
	JZ    label
