package jsonrt

import (
	"math/bits"
	"strconv"
)

// Slab hands out the values of one type for one document after another. The
// zero value is empty. Growing copies the items, so that the elements of an
// array stay adjacent; earlier pointers keep the old storage alive.
type Slab[T any] struct {
	items []T
	usage
}

// usage is the part of a Slab that does not depend on its type.
type usage struct {
	used     int
	itemSize int
}

// minSlabBytes spares a new slab its first doublings. From this size on the allocator
// hands out whole cache lines, so the arenas of two goroutines never share one.
const minSlabBytes = 512

// Len returns how many items the current document has taken.
func (s *Slab[T]) Len() int { return s.used }

// Full reports whether the slab must grow before the next item is taken.
func (s *Slab[T]) Full() bool { return uint(s.used) >= uint(len(s.items)) }

// Next takes an item, which still holds a value from an earlier document.
func (s *Slab[T]) Next() *T {
	item := &s.items[s.used]
	s.used++
	return item
}

// Add takes an item and sets it, growing the slab for the value at i if need be.
func (s *Slab[T]) Add(r *Reader, i int, v T) *T {
	if s.Full() {
		s.Grow(r, i)
	}
	item := s.Next()
	*item = v
	return item
}

// Grow makes room for one more item, which the value at i needs.
func (s *Slab[T]) Grow(r *Reader, i int) { s.reserve(r, i, 1, 1) }

// reserve makes room for n more items, of which at least sure will be taken.
func (s *Slab[T]) reserve(r *Reader, i, n, sure int) {
	if s.used+n <= len(s.items) {
		return
	}
	if s.items == nil {
		s.itemSize = sizeOf[T]()
		r.slabs = append(r.slabs, &s.usage)
	}
	r.afford(i, (doubled(s.used+sure)-doubled(s.used))*s.itemSize)
	items := make([]T, doubled(max(s.used+n, (minSlabBytes-1)/max(s.itemSize, 1)+1)))
	copy(items, s.items[:s.used])
	r.held += (len(items) - len(s.items)) * s.itemSize
	s.items = items
}

// Since returns the items taken since Len returned start, as the value of an
// array that has ended in the state list. The capacity is cut, so that append
// cannot overwrite a neighbour.
func (s *Slab[T]) Since(start int, list List) []T {
	switch {
	case start != s.used:
		return s.items[start:s.used:s.used]
	case list == listNull:
		return nil
	default:
		return []T{}
	}
}

// Pop is like Since for a slab that serves as a stack: it moves the items to
// dst. Arrays of a recursive type gather there, as their children take items too.
func (s *Slab[T]) Pop(r *Reader, i, start int, list List, dst *Slab[T]) []T {
	items, first := s.items[start:s.used], dst.used
	dst.reserve(r, i, len(items), len(items))
	dst.used += copy(dst.items[first:], items)
	s.used = start
	return dst.Since(first, list)
}

// doubled returns the size that storage which doubles has when it holds n items.
func doubled(n int) int {
	if n == 0 {
		return 0
	}
	return 1 << bits.Len(uint(n-1))
}

// A budget accounts for the memory of a Reader. It is consulted only when
// storage grows, and at the end of a document if enough is held to matter. What
// counts is what the document needs, so a warm Reader decides as a new one does.
type budget struct {
	slabs   []*usage
	held    int // the capacity of the slabs, in bytes
	charged int // what the document took from the heap: maps and interface values
}

func (b *budget) restart() {
	for _, slab := range b.slabs {
		slab.used = 0
	}
	b.charged = 0
}

func (b *budget) needed() int {
	total := b.charged
	for _, slab := range b.slabs {
		total += doubled(slab.used) * slab.itemSize
	}
	return total
}

// afford fails unless the document may take n more bytes for the value at i.
func (r *Reader) afford(i, n int) {
	if limit := r.opts.maxMemory(); r.needed()+n > limit {
		panic(r.fail(i, ErrMemory, "at most "+strconv.Itoa(limit)+" bytes of decoded memory", "more"))
	}
}

// charge accounts for n bytes that the value at i takes from the heap.
func (r *Reader) charge(i, n int) {
	if r.charged += n; r.held+r.charged > r.opts.maxMemory() {
		r.afford(i, 0)
	}
}

// keptMemory is what a Reader may hold whatever its documents need.
const keptMemory = 1 << 20

// Retired reports whether the Reader and its slabs should be replaced before
// they read n bytes, because an earlier document made them far too large.
func (r *Reader) Retired(n int) bool {
	return (debug || r.held+r.charged+len(r.buffer) > keptMemory) && r.retired(n)
}

func (r *Reader) retired(n int) bool {
	const waste = 16
	r.Release()
	return debug || n < r.size/waste || n > r.opts.maxBytes() || r.held+len(r.buffer) > waste*(r.needed()+2*r.size)
}
