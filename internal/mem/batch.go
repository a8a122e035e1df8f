package mem

// Batch hands out the values of one type for one copy, from one allocation.
type Batch[T any] struct {
	// Want counts the values that will be taken. If it is too low, the batch allocates again.
	Want  int
	items []T
	used  int
}

// Supply gives a new batch its memory.
func (b *Batch[T]) Supply(items []T) { b.items = items }

// Take returns n values, at least one.
func (b *Batch[T]) Take(n int) []T {
	start := b.used
	if start+n > len(b.items) {
		b.items, start = make([]T, max(n, b.Want, 2*len(b.items))), 0
	}
	b.used = start + n
	return b.items[start : start+n : start+n]
}

// Next returns one value.
func (b *Batch[T]) Next() *T {
	if n := b.used; uint(n) < uint(len(b.items)) {
		b.used++
		return &b.items[n]
	}
	b.items, b.used = make([]T, max(1, b.Want, 2*len(b.items))), 1
	return &b.items[0]
}

// Reuse lets the next copy overwrite the last, unless an earlier one left far too much memory.
func (b *Batch[T]) Reuse() {
	const keptItems = 4096
	if len(b.items) > 16*b.used+keptItems {
		b.items = nil
	}
	b.used = 0
}
