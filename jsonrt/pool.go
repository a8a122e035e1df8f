package jsonrt

import "github.com/rtbench/rtbench/internal/mem"

// Pool lends decoders to the generated Parse functions. The zero value is ready.
type Pool[T any] struct{ pool mem.Pool[T] }

// Take returns an idle value, or a new zero one.
func (p *Pool[T]) Take() *T { return p.pool.Take(0) }

// Put gives v back.
func (p *Pool[T]) Put(v *T) { p.pool.Put(v) }
