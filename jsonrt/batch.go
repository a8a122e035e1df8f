package jsonrt

import "github.com/rtbench/rtbench/internal/mem"

// Batch hands out the values of one type for one copy, from one allocation. Its field
// Want counts the values that will be taken. If that is too low, it allocates again.
type Batch[T any] mem.Batch[T]

func (b *Batch[T]) memory() *mem.Batch[T] { return (*mem.Batch[T])(b) }

// Reuse lets the next copy overwrite the last, unless an earlier one left far too much memory.
func (b *Batch[T]) Reuse() { b.memory().Reuse() }

// Ptr returns a shallow copy of *p.
func (b *Batch[T]) Ptr(p *T) *T {
	copied := b.memory().Next()
	*copied = *p
	return copied
}

// Slice returns a shallow copy of s.
func (b *Batch[T]) Slice(s []T) []T {
	switch len(s) {
	case 0:
		return []T{}
	case 1: // the usual length, which needs no call
		copied := b.memory().Take(1)
		copied[0] = s[0]
		return copied
	}
	copied := b.memory().Take(len(s))
	copy(copied, s)
	return copied
}

// Blocks lets the batches of a generated cloner, of type C, share an allocation.
// The zero value is ready, and serves any number of goroutines.
type Blocks[C any] struct{ blocks mem.Blocks[C] }

// Supply gives the batches in c the memory that they want. It follows [Cloner.Allocate].
func (b *Blocks[C]) Supply(c *C) { b.blocks.Supply(c) }
