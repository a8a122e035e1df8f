package protort

import (
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/jsonrt"
)

// An Op says how a field is stored in its struct. Its low three bits are the wire
// type that is usual for it, so one comparison checks both.
type Op uint8

// The ways to store a field. A slot without an Op is left to [Reader.Rest].
const (
	OpStringPtr = 1<<3 | Op(wireBytes)   // in a *string
	OpIntPtr    = 2<<3 | Op(wireVarint)  // in a pointer to an int
	OpMessage   = 3<<3 | Op(wireBytes)   // by the generated code
	OpStrings   = 4<<3 | Op(wireBytes)   // in a []string
	OpString    = 5<<3 | Op(wireBytes)   // in a string
	OpFlagPtr   = 6<<3 | Op(wireVarint)  // in a pointer to an int, as 0 or 1
	OpInts      = 7<<3 | Op(wireBytes)   // in a slice of ints
	OpFloatPtr  = 8<<3 | Op(wireFixed64) // in a *float64
	// OpOverflowOnly is added to the Op of a field that has the trait [OverflowOnly].
	OpOverflowOnly Op = 1 << 7
)

// A Slot says where and how a field is stored.
type Slot struct {
	Op     Op
	Offset uint16
}

// Slots is indexed by field number.
type Slots [64]Slot

// A Layout tells a [Reader] how to fill a T. Only generated code may make one: its
// slots must match the types and offsets of the struct's fields.
type Layout[T any] struct {
	Message *Message
	Slots   Slots
}

// New takes an item from slab for the message in it. It still holds an earlier value.
func New[T any](r *Reader, slab *jsonrt.Slab[T], it Item) *T {
	s := (*mem.Slab[T])(slab)
	if s.Full() {
		reserve(r, s, it, 1, 1)
	}
	return s.Next()
}

// Append is like [New], and adds the item to a list in a message m.
func Append[T any](r *Reader, slab *jsonrt.Slab[T], it Item, m *Message, list *[]T) *T {
	s := (*mem.Slab[T])(slab)
	start := continuing(r, s, m, *list)
	if s.Full() {
		reserve(r, s, it, 1, 1)
	}
	item := s.Next()
	*list = s.Items[start:s.Used:s.Used]
	return item
}

// continuing returns the index in s at which list starts, for more items to be added to it.
func continuing[T any](r *Reader, s *mem.Slab[T], m *Message, list []T) int {
	if n := len(list); n != 0 {
		if &list[n-1] == &s.Items[s.Used-1] {
			return s.Used - n
		}
		r.Occupied(m)
	}
	return s.Used
}

func reserve[T any](r *Reader, s *mem.Slab[T], it Item, n, sure int) {
	if !s.Reserve(r.arena, n, sure) {
		panic(r.overBudget(it.At))
	}
}

func add[T any](r *Reader, s *mem.Slab[T], it Item, value T) *T {
	reserve(r, s, it, 1, 1)
	item := s.Next()
	*item = value
	return item
}

// suits reports whether a field that is stored by op can arrive with this wire type.
func (op Op) suits(t wireType) bool { return t == wireType(op&7) || op == OpInts && t == wireVarint }

// wrongType fails for a field of m that arrived with a wire type that does not suit op.
func (r *Reader) wrongType(op Op, it Item) bailout {
	want := wireType(op&7).String() + " in field " + strconv.Itoa(it.Number())
	return r.fail(it.At, &fault{jsonrt.ErrType, want, it.wireType().String()})
}

func (r *Reader) string(it Item) string {
	text := r.bytes(it)
	if !utf8.Valid(text) {
		r.repairUnicode(it)
		text = r.keepText(it, appendRepaired(r.spareText(), mem.AsString(text)))
	}
	return mem.AsString(text)
}

// appendRepaired appends s with U+FFFD for each byte that is not UTF-8, as JSON's codec does.
func appendRepaired(dst []byte, s string) []byte {
	dst = slices.Grow(dst, utf8.RuneLen(utf8.RuneError)*len(s))
	for _, c := range s {
		dst = utf8.AppendRune(dst, c)
	}
	return dst
}

func (r *Reader) appendString(m *Message, list []string, it Item) []string {
	s := &r.arena.Strings
	start := continuing(r, s, m, list)
	add(r, s, it, r.string(it))
	return s.Since(start)
}

// integer converts a varint in a field of m, whose type is bool or int32 outside the overflow.
func (r *Reader) integer(m *Message, op Op, it Item, bits uint64) int {
	switch {
	case r.widened == m && int64(int(bits)) != int64(bits):
		panic(r.fail(it.At, &fault{jsonrt.ErrRange, "an integer of " + strconv.Itoa(strconv.IntSize) + " bits", strconv.FormatInt(int64(bits), 10)}))
	case r.widened == m:
		return int(bits)
	case op == OpFlagPtr:
		return int(min(bits, 1))
	default:
		return int(int32(bits))
	}
}

func (r *Reader) appendInts(m *Message, list []int, it Item) []int {
	if it.Start == it.End {
		return list
	}
	s := &r.arena.Ints
	start := continuing(r, s, m, list)
	for i := it.Start; i < it.End; {
		var bits uint64
		bits, i = r.number(Int32, it, i)
		add(r, s, it, r.integer(m, OpInts, it, bits))
	}
	return s.Since(start)
}

// finite returns f, which must be a number that JSON has too.
func (r *Reader) finite(it Item, f float64) float64 {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		panic(r.fail(it.At, notFinite(f)))
	}
	return f
}

func notFinite(f float64) *fault {
	return &fault{jsonrt.ErrRange, "a finite number", strconv.FormatFloat(f, 'g', -1, 64)}
}

// spareText returns the free part of the arena's text, to append to and pass to keepText.
func (r *Reader) spareText() []byte { return r.arena.Text.Items[r.arena.Text.Used:][:0] }

// slack returns how much free room a text should have after it before more is
// appended. A large one doubles when it has less; a small one needs none.
func slack(text []byte) int {
	const large, room = 4 << 10, 1 << 10
	if len(text) > large {
		return room
	}
	return 0
}

// keepText takes text into the arena. If it outgrew the spare part, the arena grows
// to hold it, so that the next such document allocates nothing.
func (r *Reader) keepText(it Item, text []byte) []byte {
	s := &r.arena.Text
	start := s.Used
	reserve(r, s, it, len(text)+slack(text), len(text))
	s.Used += copy(s.Items[start:], text)
	return s.Since(start)
}
