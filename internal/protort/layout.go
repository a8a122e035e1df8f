package protort

// An Op says how a field is stored in its struct. Its low three bits are the wire
// type that is usual for it, so one comparison checks both.
type Op uint8

// The ways to store a field. A slot without an Op is part of the struct's [Rest].
const (
	OpStringPtr = 1<<3 | Op(wireBytes)   // in a *string
	OpString    = 2<<3 | Op(wireBytes)   // in a string
	OpStrings   = 3<<3 | Op(wireBytes)   // in a []string
	OpIntPtr    = 4<<3 | Op(wireVarint)  // in a pointer to an int
	OpFlagPtr   = 5<<3 | Op(wireVarint)  // in a pointer to an int, as 0 or 1
	OpInts      = 6<<3 | Op(wireBytes)   // in a slice of ints
	OpFloatPtr  = 7<<3 | Op(wireFixed64) // in a *float64
	OpStructPtr = 8<<3 | Op(wireBytes)   // in a pointer to a struct
	OpStructs   = 9<<3 | Op(wireBytes)   // in a slice of structs
	// OpOverflowOnly is added to the Op of a field that has the trait [OverflowOnly].
	OpOverflowOnly Op = 1 << 7
)

// suits reports whether a field that is stored by op can arrive with this wire type.
func (op Op) suits(t wireType) bool { return t == op.wireType() || op == OpInts && t == wireVarint }

func (op Op) wireType() wireType { return wireType(op & 7) }

// A Slot says where and how a field is stored.
type Slot struct {
	Op    Op
	Oneof bool
	// Offset is that of the field in its struct.
	Offset uint16
	// Struct describes the value of a field that holds structs.
	Struct *Layout
}

// A Layout tells the decoder how to fill a struct. Only generated code may make
// one, since the decoder writes through its offsets without any check.
type Layout struct {
	// Slots is indexed by field number.
	Slots   [64]Slot
	Message *Message
	Size    int
	// Reset makes a struct that of an empty message.
	Reset func(address)
	// Oneof has the numbers of the typed fields of which only one may be set.
	Oneof []uint8
	// The offsets of the fields that a [Rest] stands for. Markup counts only if the message has any.
	Ext, Unknown, Markup, UnknownFields uint16

	// Slab is the offset, in the arena, of the slab that holds such structs. Grow is [Grow] for it.
	Slab uintptr
	Grow growFunc
}
