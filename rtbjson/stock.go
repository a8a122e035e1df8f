package rtbjson

import (
	"math/bits"
	"reflect"
	"strconv"

	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/jsonrt"
)

// The values of one document are allocated in batches: many small slices and pointers
// share a chunk, and many strings share a window of the input. Nothing is shared
// between documents, so each result is freed on its own.

const (
	chunkSlots = 64
	batchBytes = 4 << 10 // the most that a chunk or a window holds, unless one value needs more
)

// A stock describes the memory of the types that can share a chunk.
type stock struct {
	slot uint8 // in [decoder.chunks]
	size uintptr
	typ  reflect.Type // nil for scalars, which hold no pointers, and for strings
	list typeWord     // of *[]typ
}

// The stocks that all Codecs share: for strings, and for scalars by their size.
var (
	stringStock  = &stock{slot: 0, size: stringType.Size()}
	scalarStocks = [...]*stock{1: {slot: 1, size: 1}, 2: {slot: 2, size: 2}, 4: {slot: 3, size: 4}, 8: {slot: 4, size: 8}}
)

const sharedSlots = 5

func (m *decodePlanner) stockOf(t reflect.Type) *stock {
	switch {
	case t.Kind() == reflect.String:
		return stringStock
	case isScalar(t.Kind()):
		return scalarStocks[t.Size()]
	case m.stocks[t] == nil:
		slot := uint8(sharedSlots + len(m.stocks)%(chunkSlots-sharedSlots))
		m.stocks[t] = &stock{slot, t.Size(), t, typeWordOf(reflect.PointerTo(reflect.SliceOf(t)))}
	}
	return m.stocks[t]
}

// A chunk is zeroed memory for values of one stock. Where two stocks have the same
// slot, the later one takes it over.
type chunk struct {
	stock     *stock
	data      address
	used, len int
}

// take returns a new zero value for the input at i.
func (d *decoder) take(s *stock, i int) address {
	c := &d.chunks[s.slot%chunkSlots]
	if c.used == c.len || c.stock != s {
		d.refill(c, s, 1, i)
	}
	c.used++
	return add(c.data, uintptr(c.used-1)*s.size)
}

// lend gives the rest of a chunk to an empty slice as its capacity, until reclaim.
func (d *decoder) lend(s *stock, h *sliceHeader, i int) {
	const firstBytes = 192 // spares a short array of small structs a copy
	c := &d.chunks[s.slot%chunkSlots]
	if c.used == c.len || c.stock != s {
		d.refill(c, s, max(1, firstBytes/max(int(s.size), 48)), i)
	}
	h.data, h.cap = add(c.data, uintptr(c.used)*s.size), c.len-c.used
	c.used = c.len
}

// reclaim takes the spare capacity of a slice that was lent memory, so that an
// append to it cannot overwrite a neighbour.
func (d *decoder) reclaim(s *stock, h *sliceHeader) {
	if h.len < h.cap {
		d.chunks[s.slot%chunkSlots] = chunk{s, h.data, h.len, h.cap}
		h.cap = h.len
	}
}

// refill gives c room for at least n values. Chunks double as a document uses them up.
func (d *decoder) refill(c *chunk, s *stock, n, i int) {
	size := max(int(s.size), 1)
	if c.stock == s {
		n = max(n, min(2*c.len, batchBytes/size))
	}
	if s.typ == nil { // a guess from the rest of the input, since these are many and small
		n = max(n, min((len(d.data)-i)/64+2, 32))
	}
	d.charge(n*size, i)
	var data address
	switch {
	case s == stringStock:
		data = addressOf(&make([]string, n)[0])
	case s.typ == nil:
		words := make([]uint64, (n*size+7)/8)
		data, n = addressOf(&words[0]), len(words)*8>>bits.TrailingZeros(uint(size))
	case n == 1:
		data = newValue(s.typ)
	default:
		reflect.ValueOf(box(s.list, addressOf(&d.fresh))).Elem().Grow(n)
		data, d.fresh = d.fresh.data, sliceHeader{}
	}
	*c = chunk{s, data, 0, n}
	d.usedChunks |= 1 << (s.slot % chunkSlots)
}

// grow doubles the capacity of a full slice.
func (d *decoder) grow(plan *decodePlan, h *sliceHeader, i int) {
	d.charge(2*h.len*int(plan.elem.size), i)
	reflect.ValueOf(box(plan.pointer, addressOf(h))).Elem().Grow(h.len)
}

// charge counts n bytes, which the input at i needs, against Config.MaxMemory.
func (d *decoder) charge(n, i int) {
	if d.budget -= n; d.budget < 0 {
		d.overBudget(i)
	}
}

func (d *decoder) overBudget(i int) {
	d.stop(d.Fault(i, jsonrt.ErrMemory, "at most "+strconv.Itoa(d.config.MaxMemory)+" bytes of decoded memory", "more"))
}

// forgetChunks lets go of the result, so that an idle decoder does not keep it alive.
func (d *decoder) forgetChunks() {
	for ; d.usedChunks != 0; d.usedChunks &= d.usedChunks - 1 {
		d.chunks[bits.TrailingZeros64(d.usedChunks)%chunkSlots] = chunk{}
	}
	d.window = window{}
}

// A window is a copy of part of the input, which belongs to the result. Windows only
// move forward.
type window struct {
	data       address
	start, end int // in the input
}

// own returns the address of a copy of the input from i up to j. The copy goes on to
// the byte at j, so that the address is inside it even if i is j.
func (d *decoder) own(i, j int) address {
	if j >= d.window.end {
		d.moveWindow(i, j)
	}
	return add(d.window.data, uintptr(i-d.window.start))
}

func (d *decoder) moveWindow(i, j int) {
	end := max(j+1, min(i+batchBytes, len(d.data)))
	source := mem.AsBytes(d.Input.Text(i, end))
	text := make([]byte, len(source))
	copy(text, source) // in this form, the compiler does not clear text first
	d.window = window{addressOf(&text[0]), i, end}
}
