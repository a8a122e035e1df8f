package mem

import "sync"

// Pool lends reusable memory to one goroutine at a time. The zero value is ready.
type Pool[T any] struct {
	// Retired, if set, reports whether a value is too large to keep for an input of
	// n bytes. It stops one huge document from pinning its memory for good.
	Retired func(v *T, n int) bool

	idle sync.Pool
}

// Take returns an idle value for an input of n bytes, or a new zero one.
func (p *Pool[T]) Take(n int) *T {
	if v, ok := p.idle.Get().(*T); ok && (p.Retired == nil || !p.Retired(v, n)) {
		return v
	}
	return new(T)
}

// Put gives v back. The caller must not use it afterwards.
func (p *Pool[T]) Put(v *T) { p.idle.Put(v) }
