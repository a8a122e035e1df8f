package protort

// This file holds all the unsafe code of the package. It rests on three facts.
//
//  1. A Reader's text is followed by at least 64 bytes of its own allocation, and
//     nothing reads more than 20 bytes past an offset within the text. What is
//     read beyond the end of a value never counts.
//  2. A Layout is generated from its struct, so each slot has the offset of a
//     field whose type the slot's Op names. Listed values have the layout of int.
//  3. Strings share memory that is rewritten when their arena is reused. That
//     is the lifetime rule which the decoders document.

import (
	"encoding/binary"
	"math"
	"unsafe"
)

// Next stores the fields at i in v, up to end or to one that is a message or has
// no slot. It returns that field, or else an item with the number 0 that ends at end.
func (l *Layout[T]) Next(r *Reader, v *T, i, end int) Item {
	return r.next(l.Message, &l.Slots, unsafe.Pointer(v), i, end)
}

func (r *Reader) next(m *Message, slots *Slots, v unsafe.Pointer, i, end int) Item {
	for {
		it := r.storeUsual(slots, v, i, end)
		if it.tag != 0 || it.End == end {
			return it
		}
		if it = r.cut(it.End, end, 0); !r.store(m, slots, v, it) {
			return it
		}
		i = it.End
	}
}

// storeUsual is the fast path of next. It calls nothing, so its state stays in
// registers. At a field that is not of the usual sort, or for which a slab would
// have to grow, it returns an item with the number 0 that ends there.
func (r *Reader) storeUsual(slots *Slots, v unsafe.Pointer, i, end int) Item {
	text, arena := unsafe.Pointer(unsafe.SliceData(r.text)), r.arena
	for i < end {
		// From here on w holds the bytes after the tag, and start is the offset of the second.
		w := uint(binary.LittleEndian.Uint32((*[4]byte)(unsafe.Add(text, i))[:]))
		tag, start := w&0xff, i+2
		if w >>= 8; tag >= 0x80 {
			if w&0xfc != 0 {
				break
			}
			tag, start, w = tag&0x7f|w&3<<7, i+3, w>>8
		}
		slot := &slots[tag>>3&63]
		field := unsafe.Add(v, slot.Offset)
		op, n := slot.Op, int(w&0xff)
		if (uint(op)^tag)&7 != 0 {
			break
		}

		if op == OpIntPtr || op == OpFlagPtr {
			if n > 1 && op == OpFlagPtr {
				break
			}
			if n >= 0x80 {
				if w&0x8000 != 0 {
					break
				}
				n, start = n&0x7f|int(w&0x7f00>>1), start+1
			}
			if start > end || arena.Ints.Full() {
				break
			}
			item := arena.Ints.Next()
			*item, *(**int)(field), i = n, item, start
			continue
		}
		if op == OpFloatPtr {
			const exponent = 0x7ff << 52
			bits := word(unsafe.Add(text, start-1))
			if start+7 > end || bits&exponent == exponent || arena.Floats.Full() {
				break
			}
			item := arena.Floats.Next()
			*item, *(**float64)(field), i = math.Float64frombits(bits), item, start+7
			continue
		}

		if n >= 0x80 {
			if w&0x8000 != 0 || op != OpMessage {
				break
			}
			n, start = n&0x7f|int(w&0x7f00>>1), start+1
		}
		next := start + n
		if next > end {
			break
		}
		if op == OpMessage {
			return Item{uint32(tag), i, start, next}
		}
		// ASCII is valid UTF-8, and also a packed list of numbers below 128.
		p := unsafe.Add(text, start)
		if !isASCII(p, n) {
			break
		}
		s := *(*string)(unsafe.Pointer(&stringHeader{p, n}))
		switch {
		case op == OpStringPtr && !arena.Strings.Full():
			item := arena.Strings.Next()
			*item, *(**string)(field) = s, item
		case op == OpStrings && !arena.Strings.Full():
			list, item := (*sliceHeader)(field), unsafe.Pointer(&arena.Strings.Items[arena.Strings.Used])
			if list.len == 0 {
				list.data = item
			} else if uintptr(list.data)+uintptr(list.len)*unsafe.Sizeof(s) != uintptr(item) {
				return Item{End: i}
			}
			*(*string)(item) = s
			arena.Strings.Used++
			list.len++
			list.cap++
		case op == OpString:
			*(*string)(field) = s
		case op == OpInts && n != 0 && n <= len(arena.Ints.Items)-arena.Ints.Used && *(*[]int)(field) == nil:
			list := arena.Ints.Items[arena.Ints.Used:][:n:n]
			arena.Ints.Used += n
			for k := range list {
				list[k] = int(*(*byte)(unsafe.Add(p, k)))
			}
			*(*[]int)(field) = list
		default:
			return Item{End: i}
		}
		i = next
	}
	return Item{End: i}
}

// store stores any field that has a slot, unless it is a message, and reports whether it did.
func (r *Reader) store(m *Message, slots *Slots, v unsafe.Pointer, it Item) bool {
	if it.Number() >= len(slots) {
		return false
	}
	slot := slots[it.Number()]
	op, field := slot.Op&^OpOverflowOnly, unsafe.Add(v, slot.Offset)
	if op == 0 || op != slot.Op && r.widened != m {
		return false
	}
	if !op.suits(it.wireType()) {
		panic(r.wrongType(op, it))
	}
	switch op {
	case OpMessage:
		return false
	case OpString:
		*(*string)(field) = r.string(it)
	case OpStringPtr:
		*(**string)(field) = add(r, &r.arena.Strings, it, r.string(it))
	case OpStrings:
		*(*[]string)(field) = r.appendString(m, *(*[]string)(field), it)
	case OpIntPtr, OpFlagPtr:
		bits, _ := r.number(Int32, it, it.Start)
		*(**int)(field) = add(r, &r.arena.Ints, it, r.integer(m, op, it, bits))
	case OpInts:
		*(*[]int)(field) = r.appendInts(m, *(*[]int)(field), it)
	case OpFloatPtr:
		bits, _ := r.number(Double, it, it.Start)
		*(**float64)(field) = add(r, &r.arena.Floats, it, r.finite(it, math.Float64frombits(bits)))
	}
	return true
}

// The layouts of a string and a slice. Building one spares the checks that
// unsafe.String and unsafe.Slice make.
type (
	stringHeader struct {
		data unsafe.Pointer
		len  int
	}
	sliceHeader struct {
		data     unsafe.Pointer
		len, cap int
	}
)

func word(p unsafe.Pointer) uint64 { return binary.LittleEndian.Uint64((*[8]byte)(p)[:]) }

const highBits = 0x8080808080808080

// tailMask, from the index 16-n on, selects the high bits of the first n of 16 bytes.
var tailMask = [32]byte{0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80}

// isASCII reports whether the n bytes at p, which lie in a Reader's text, are all ASCII.
func isASCII(p unsafe.Pointer, n int) bool {
	var high uint64
	for ; n > 16; p, n = unsafe.Add(p, 16), n-16 {
		high |= word(p) | word(unsafe.Add(p, 8))
	}
	mask := unsafe.Add(unsafe.Pointer(&tailMask), 16-n)
	return high&highBits|word(p)&word(mask)|word(unsafe.Add(p, 8))&word(unsafe.Add(mask, 8)) == 0
}
