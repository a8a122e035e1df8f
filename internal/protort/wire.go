package protort

import (
	"encoding/binary"
	"strconv"

	"github.com/rtbench/rtbench/jsonrt"
)

// An item is one occurrence of a field in the input.
type item struct {
	tag uint32
	// At is the offset of the tag. The value, without its length, lies from Start to End.
	At, Start, End int
}

// number returns the field's number. It is 0 for no field.
func (it item) number() int { return int(it.tag >> 3) }

// present reports whether it is a field, or a stretch of them.
func (it item) present() bool { return it.End != 0 }

// through returns the stretch of input from the tag of it, if present, to the end of last.
func (it item) through(last item) item {
	if !it.present() {
		it.At, it.Start = last.At, last.At
	}
	it.End = last.End
	return it
}

func (it item) wireType() wireType { return wireType(it.tag & 7) }

const maxNumber = 1<<29 - 1

// A fault says what is wrong with the wire format at some place.
type fault struct {
	cause       error
	want, found string
}

func malformed(want, found string) *fault { return &fault{errMalformed, want, found} }

// malformedError stands for [jsonrt.ErrSyntax], whose own text speaks of JSON.
type malformedError struct{}

var errMalformed error = malformedError{}

func (malformedError) Error() string { return "invalid protobuf" }

func (malformedError) Unwrap() error { return jsonrt.ErrSyntax }

// varint reads the varint at text[i:end], and returns the offset after it.
func varint(text []byte, i, end int) (value uint64, next int, bad *fault) {
	value, n := binary.Uvarint(text[i:end])
	switch {
	case n > 0:
		return value, i + n, nil
	case n == 0 && end-i < binary.MaxVarintLen64:
		return 0, 0, malformed("a varint", "the end of the message")
	default:
		return 0, 0, malformed("a varint of at most 64 bits", "a longer one")
	}
}

// cut finds the extent of the field at text[i:end], in which levels more groups may
// open. With a fault, the item has only its offset, and its tag if that is sound.
func cut(text []byte, i, end, levels int) (item, *fault) {
	it, bad := cutToken(text, i, end)
	switch {
	case bad != nil:
		return it, bad
	case it.wireType() == wireGroup:
		it.End, bad = groupEnd(text, it, end, levels)
	case it.wireType() == wireGroupEnd:
		bad = malformed("a field", "the end of a group that is not open")
	}
	return it, bad
}

// cutUsual is the fast path of cut, for a field whose value or length takes at most two
// bytes. For any other, or one that does not end within text, its result is not present.
func cutUsual(text []byte, at int) item {
	tag, i := uint32(text[at]), at+1
	for shift := 7; tag>>shift != 0; shift, i = shift+7, i+1 {
		if shift > 14 || i == len(text) {
			return item{}
		}
		tag = tag&^(1<<shift) | uint32(text[i])<<shift
	}
	if i == len(text) || tag < 8 || tag&(7&^uint32(wireBytes)) != 0 {
		return item{}
	}
	n, next := int(text[i]), i+1
	if n >= 0x80 {
		if next == len(text) || text[next] >= 0x80 {
			return item{}
		}
		n, next = n&0x7f|int(text[next])<<7, next+1
	}
	switch {
	case wireType(tag&7) == wireVarint:
		return item{tag, at, i, next}
	case next+n <= len(text):
		return item{tag, at, next, next + n}
	}
	return item{}
}

// cutToken is like cut, but takes each end of a group for a field without a value.
func cutToken(text []byte, i, end int) (item, *fault) {
	tag, start, bad := varint(text, i, end)
	if bad != nil {
		return item{At: i}, bad
	}
	if tag>>3 == 0 || tag>>3 > maxNumber {
		return item{At: i}, malformed("a field number from 1 to "+strconv.Itoa(maxNumber), strconv.FormatUint(tag>>3, 10))
	}
	it := item{tag: uint32(tag), At: i, Start: start}
	var size uint64
	switch it.wireType() {
	case wireVarint:
		_, it.End, bad = varint(text, start, end)
		return it, bad
	case wireBytes:
		if size, it.Start, bad = varint(text, start, end); bad != nil {
			return it, bad
		}
	case wireFixed64:
		size = 8
	case wireFixed32:
		size = 4
	case wireGroup, wireGroupEnd:
	default:
		return it, malformed("a wire type from 0 to 5", strconv.Itoa(int(it.wireType())))
	}
	if size > uint64(end-it.Start) {
		return it, cutShort(size, end-it.Start)
	}
	it.End = it.Start + int(size)
	return it, nil
}

func cutShort(size uint64, left int) *fault {
	return malformed(strconv.FormatUint(size, 10)+" bytes", strconv.Itoa(left)+" before the end of the message")
}

// groupEnd returns the offset after the tag that closes the group.
func groupEnd(text []byte, group item, end, levels int) (int, *fault) {
	if levels <= 0 {
		return 0, &fault{jsonrt.ErrTooDeep, "fewer levels", "one more group"}
	}
	for i := group.Start; i < end; {
		it, bad := cutToken(text, i, end)
		switch {
		case bad != nil:
		case it.wireType() == wireGroup:
			it.End, bad = groupEnd(text, it, end, levels-1)
		case it.wireType() == wireGroupEnd && it.number() == group.number():
			return it.End, nil
		case it.wireType() == wireGroupEnd:
			bad = malformed("the end of group "+strconv.Itoa(group.number()), "that of group "+strconv.Itoa(it.number()))
		}
		if bad != nil {
			return 0, bad
		}
		i = it.End
	}
	return 0, malformed("the end of group "+strconv.Itoa(group.number()), "the end of the message")
}

// number reads one number of the given wire type from text[i:end].
func number(text []byte, t wireType, i, end int) (bits uint64, next int, bad *fault) {
	switch {
	case t == wireVarint:
		return varint(text, i, end)
	case t == wireFixed64 && end-i >= 8:
		return binary.LittleEndian.Uint64(text[i:]), i + 8, nil
	case t == wireFixed32 && end-i >= 4:
		return uint64(binary.LittleEndian.Uint32(text[i:])), i + 4, nil
	}
	return 0, 0, malformed(t.String(), "the end of the list")
}
