package protort

// This file and unsafe_text.go hold all the unsafe code of the package. It rests on three facts.
//
//  1. A reader's text is followed by at least 64 bytes of its own allocation, and
//     nothing reads more than 40 bytes past an offset within the text. What is
//     read beyond the end of a value never counts.
//  2. A Layout is generated from its struct and its arena, so each offset is that of
//     a field of the type that is written there. Listed values have the layout of
//     int, and the layout of a slab does not depend on the type of its items.
//  3. Strings share memory that is rewritten when their arena is reused. That
//     is the lifetime rule which the decoders document.

import (
	"math"
	"unsafe"

	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/jsonrt"
)

type (
	address  = unsafe.Pointer
	growFunc = func(slab address, a *mem.Arena) bool
)

// Decode copies data into the memory of owner, and decodes it into root, whose
// layout is l. Arena is the struct that holds owner and the slabs of the layouts.
// It returns the text that the strings of the result point into.
func Decode[A, T any](arena *A, owner *jsonrt.Reader, root *T, l *Layout, data []byte, opts *jsonrt.Options) ([]byte, error) {
	r := reader{owner: owner, slabs: address(arena)}
	err := r.decode(data, opts, object{l, address(root)})
	return r.text, err
}

// Grow makes room for one more item in a slab of T, unless the arena's limit forbids that.
func Grow[T any](slab address, a *mem.Arena) bool { return (*mem.Slab[T])(slab).Reserve(a, 1, 1) }

// An object is a struct that is being filled.
type object struct {
	*Layout
	at address
}

func fieldOf[T any](o object, offset uint16) *T { return (*T)(unsafe.Add(o.at, offset)) }

func (o object) oneofTaken() bool {
	for _, number := range o.Oneof {
		slot := &o.Slots[number]
		if slot.Op == OpString && !jsonrt.IsMissing(*fieldOf[string](o, slot.Offset)) || slot.Op != OpString && *fieldOf[address](o, slot.Offset) != nil {
			return true
		}
	}
	return false
}

func (o object) setRest(rest *Rest) {
	*fieldOf[[]byte](o, o.Ext), *fieldOf[[]byte](o, o.Unknown) = rest.Ext, rest.Unknown
	*fieldOf[*string](o, o.UnknownFields) = rest.UnknownFields
	if rest.Markup != nil {
		*fieldOf[[]byte](o, o.Markup) = rest.Markup
	}
}

// fillFrom is fill for the fields between two offsets.
func (r *reader) fillFrom(o object, start, end, depth int) {
	outer, text := r.depth, address(unsafe.SliceData(r.text))
	r.depth = depth
	r.fill(o, unsafe.Add(text, start), unsafe.Add(text, end))
	r.depth = outer
}

func byteAt(p address, i int) int { return int(*(*byte)(unsafe.Add(p, i))) }

// between returns the distance from p to end. It is negative if p lies after end.
func between(p, end address) int { return int(uintptr(end) - uintptr(p)) }

// fill stores the fields from at to end in o, a message at r.depth.
//
// The loop has a fast path for each usual sort of field. Anything else, and any field
// for which a slab has to grow, breaks out of the switch to the general path. It
// keeps few variables alive, since each more is moved to the stack and back.
func (r *reader) fill(o object, at, end address) {
	var others item
	for uintptr(at) < uintptr(end) {
		// The value, or its length, starts with the byte n, and p is just after that.
		tag, p := byteAt(at, 0), unsafe.Add(at, 2)
		if tag >= 0x80 {
			if tag, p = tag&0x7f|byteAt(at, 1)<<7, unsafe.Add(at, 3); tag >= 8*len(o.Slots) {
				tag = 0
			}
		}
		slot, n := &o.Slots[tag>>3&63], byteAt(p, -1)

		// A wrong wire type leaves bits in op that no case has.
		switch op := slot.Op ^ Op(tag&7); op {
		case OpStringPtr &^ 7, OpStrings &^ 7, OpString &^ 7:
			if n > between(p, end) {
				break
			}
			s := stringHeader{p, n}
			if (n > shortText || highBitsOf(p, n) != 0) && (n >= 0x80 || !validUTF8(unsafe.String((*byte)(p), n))) {
				break
			}
			if op == OpString&^7 {
				*fieldOf[stringHeader](o, slot.Offset), at = s, unsafe.Add(p, n)
				continue
			}
			slab := &r.arena.Strings
			if slab.Full() {
				break
			}
			taken := address(&slab.Items[slab.Used])
			if op == OpStringPtr&^7 {
				*fieldOf[address](o, slot.Offset), *(*stringHeader)(taken) = taken, s
			} else if list := fieldOf[sliceHeader](o, slot.Offset); list.len == 0 {
				*list, *(*stringHeader)(taken) = sliceHeader{taken, 1, 1}, s
			} else if between(list.data, taken) == list.len*int(unsafe.Sizeof(s)) {
				list.len, list.cap, *(*stringHeader)(taken) = list.len+1, list.len+1, s
			} else {
				break
			}
			slab.Used++
			at = unsafe.Add(p, n)
			continue

		case OpIntPtr &^ 7, OpFlagPtr &^ 7:
			if n > 1 && op == OpFlagPtr&^7 {
				break
			}
			if n >= 0x80 {
				if n, p = n&0x7f|byteAt(p, 0)<<7, unsafe.Add(p, 1); n >= 1<<14 {
					break
				}
			}
			slab := &r.arena.Ints
			if uintptr(p) > uintptr(end) || slab.Full() {
				break
			}
			taken := slab.Next()
			*taken, *fieldOf[*int](o, slot.Offset), at = n, taken, p
			continue

		case OpStructPtr &^ 7, OpStructs &^ 7:
			if n >= 0x80 {
				if n, p = n&0x7f|byteAt(p, 0)<<7, unsafe.Add(p, 1); n >= 1<<14 {
					break
				}
			}
			l := slot.Struct
			slab := (*mem.Slab[byte])(unsafe.Add(r.slabs, l.Slab))
			if n > between(p, end) || slab.Full() || r.depth >= r.opts.MaxDepth {
				break
			}
			taken := unsafe.Add(address(unsafe.SliceData(slab.Items)), slab.Used*l.Size)
			if op == OpStructPtr&^7 {
				field := fieldOf[address](o, slot.Offset)
				if *field != nil || slot.Oneof && o.oneofTaken() {
					break
				}
				*field = taken
			} else if list := fieldOf[sliceHeader](o, slot.Offset); list.len == 0 {
				*list = sliceHeader{taken, 1, 1}
			} else if between(list.data, taken) == list.len*l.Size {
				list.len, list.cap = list.len+1, list.len+1
			} else {
				break
			}
			slab.Used++
			r.depth++
			at = unsafe.Add(p, n)
			l.Reset(taken)
			r.fill(object{l, taken}, p, at)
			r.depth--
			continue

		case OpInts &^ 7:
			// Numbers below 128 take a byte each, and look like ASCII.
			slab, field := &r.arena.Ints, fieldOf[[]int](o, slot.Offset)
			if uint(n-1) >= shortText || n > between(p, end) || highBitsOf(p, n) != 0 || slab.Used+n > len(slab.Items) || *field != nil {
				break
			}
			list := slab.Items[slab.Used:][:n:n]
			slab.Used, *field, at = slab.Used+n, list, unsafe.Add(p, n)
			for k := range list {
				list[k] = byteAt(p, k)
			}
			continue

		case OpFloatPtr &^ 7:
			const notFinite = 0x7ff // as an exponent
			slab, bits := &r.arena.Floats, word(unsafe.Add(p, -1))
			if between(p, end) < 7 || bits<<1>>53 == notFinite || slab.Full() {
				break
			}
			taken := slab.Next()
			*taken, *fieldOf[*float64](o, slot.Offset), at = math.Float64frombits(bits), taken, unsafe.Add(p, 7)
			continue
		}
		text := address(unsafe.SliceData(r.text))
		at = unsafe.Add(text, r.store(o, between(text, at), between(text, end), r.depth, &others))
	}
	if others.present() {
		r.rest(o, others, r.depth)
	}
}

// store is the general path of fill, for the field at i. It adds one that has no slot
// to the stretch others. It returns the offset after the field.
func (r *reader) store(o object, i, end, depth int, others *item) int {
	it, m := r.cut(i, end, depth), o.Message
	var slot Slot
	if it.number() < len(o.Slots) {
		slot = o.Slots[it.number()]
	}
	op := slot.Op &^ OpOverflowOnly
	if op == 0 || op != slot.Op && r.widened != m {
		*others = others.through(it)
		return it.End
	}
	if !op.suits(it.wireType()) {
		panic(r.wrongType(op.wireType(), it))
	}
	switch op {
	case OpString:
		*fieldOf[string](o, slot.Offset) = r.string(it)
	case OpStringPtr:
		*fieldOf[*string](o, slot.Offset) = add(r, &r.arena.Strings, it, r.string(it))
	case OpStrings:
		list := fieldOf[[]string](o, slot.Offset)
		*list = r.appendString(m, *list, it)
	case OpIntPtr, OpFlagPtr:
		bits, _ := r.number(Int32, it, it.Start)
		*fieldOf[*int](o, slot.Offset) = add(r, &r.arena.Ints, it, r.integer(m, op, it, bits))
	case OpInts:
		list := fieldOf[[]int](o, slot.Offset)
		*list = r.appendInts(m, *list, it)
	case OpFloatPtr:
		bits, _ := r.number(Double, it, it.Start)
		*fieldOf[*float64](o, slot.Offset) = add(r, &r.arena.Floats, it, r.finite(it, math.Float64frombits(bits)))
	default:
		r.enter(it, depth+1)
		child := r.newChild(o, slot, it)
		child.Reset(child.at)
		r.fillFrom(child, it.Start, it.End, depth+1)
	}
	return it.End
}

// newChild takes a struct for the message in it, and makes the slot of o point to it or end with it.
func (r *reader) newChild(o object, slot Slot, it item) object {
	l := slot.Struct
	slab := (*mem.Slab[byte])(unsafe.Add(r.slabs, l.Slab))
	place := func(index int) address {
		return unsafe.Add(address(unsafe.SliceData(slab.Items)), index*l.Size)
	}

	first := slab.Used // of the list, which moves if the slab grows
	if slot.Op&^OpOverflowOnly == OpStructPtr {
		if *fieldOf[address](o, slot.Offset) != nil || slot.Oneof && o.oneofTaken() {
			r.occupied(o.Message)
		}
	} else if list := fieldOf[sliceHeader](o, slot.Offset); list.len != 0 {
		if list.data == place(first-list.len) {
			first -= list.len
		} else {
			r.occupied(o.Message)
		}
	}
	if !l.Grow(address(slab), r.arena) {
		panic(r.overBudget(it.At))
	}
	slab.Used++
	if slot.Op&^OpOverflowOnly == OpStructPtr {
		*fieldOf[address](o, slot.Offset) = place(first)
	} else {
		*fieldOf[sliceHeader](o, slot.Offset) = sliceHeader{place(first), slab.Used - first, slab.Used - first}
	}
	return object{l, place(slab.Used - 1)}
}

// The layouts of a string and a slice. Building one spares the checks that
// unsafe.String and unsafe.Slice make.
type (
	stringHeader struct {
		data address
		len  int
	}
	sliceHeader struct {
		data     address
		len, cap int
	}
)
