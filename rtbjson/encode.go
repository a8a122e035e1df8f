package rtbjson

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/internal/simd"
	"github.com/rtbench/rtbench/jsonrt"
)

// Marshal returns the JSON text of v.
func (c *Codec) Marshal(v any) ([]byte, error) {
	e := c.newEncoder(!c.config.NoHTMLEscape)
	if err := e.encode(v); err != nil {
		return nil, err
	}
	output := e.output()
	text := make([]byte, len(output))
	copy(text, output)
	e.release()
	return text, nil
}

// Append appends the JSON text of v to dst. After an error, dst is as it was.
func (c *Codec) Append(dst []byte, v any) ([]byte, error) {
	e := c.newEncoder(!c.config.NoHTMLEscape)
	if err := e.encode(v); err != nil {
		return dst, err
	}
	dst = append(dst, e.output()...)
	e.release()
	return dst, nil
}

// An encoder holds the state of one call. Its methods append to the buffer that they
// are given, and set err if they fail.
type encoder struct {
	codec      *Codec
	escapeHTML bool
	err        error

	depth int                // of pointers, slices and maps
	open  map[reference]bool // those below cycleDepth

	text    []byte // the output, before it is escaped for HTML
	escaped []byte // the output after that
	entries []mapEntry
	marks   simd.Marks // where it needs escapes
}

var encoders mem.Pool[encoder]

// newEncoder lends an encoder. After an error or a panic, it is left to the collector.
func (c *Codec) newEncoder(escapeHTML bool) *encoder {
	e := encoders.Take(0)
	e.codec, e.escapeHTML = c, escapeHTML
	return e
}

func (e *encoder) release() {
	const waste = 16
	if cap(e.text) <= mem.Kept || cap(e.text) <= waste*len(e.text) {
		encoders.Put(e)
	}
}

func (e *encoder) encode(v any) error {
	const firstSize = 2 << 10 // the runtime's appenders are fastest with room to spare
	if e.text == nil {
		e.text = make([]byte, 0, firstSize)
	}
	e.text = e.anyValue(e.text[:0], v)
	return e.err
}

// fail ends the encoding with encoding/json's error, or else with one that gets a path.
func (e *encoder) fail(err, sentinel error, want, found string) {
	if e.err = err; !e.codec.config.PathErrors {
		return
	}
	if own, ok := errors.AsType[*MarshalerError](err); ok {
		sentinel = fmt.Errorf("%w (%w)", sentinel, own)
	}
	e.err = &jsonrt.Error{Offset: -1, Want: want, Found: found, Err: sentinel}
}

func (e *encoder) inMember(key string) {
	if e.codec.config.PathErrors {
		e.err = jsonrt.InMember(e.err, key)
	}
}

func (e *encoder) inElement(index int) {
	if e.codec.config.PathErrors {
		e.err = jsonrt.InElement(e.err, index)
	}
}

// cycleDepth is the depth from which the encoder looks for a cycle, as encoding/json does.
const cycleDepth = 1000

// A reference identifies a pointer, a slice or a map.
type reference struct {
	typ    reflect.Type
	target address
	length int
}

// enter goes one level down, into the pointer, slice or map at p. It reports false for a cycle.
func (e *encoder) enter(t reflect.Type, p address) bool {
	e.depth++
	return e.depth <= cycleDepth || e.track(t, p, true)
}

func (e *encoder) leave(t reflect.Type, p address) {
	if e.depth--; e.depth >= cycleDepth {
		e.track(t, p, false)
	}
}

func (e *encoder) track(t reflect.Type, p address, open bool) bool {
	ref := reference{typ: t, target: *as[address](p)}
	if t.Kind() == reflect.Slice {
		ref.length = as[sliceHeader](p).len
	}
	switch {
	case !open:
		delete(e.open, ref)
	case e.open[ref]:
		cycle := &UnsupportedValueError{Value: valueAt(t, p), Str: "encountered a cycle via " + t.String()}
		e.fail(cycle, jsonrt.ErrTooDeep, "a value that ends", "a cycle")
		return false
	case e.open == nil:
		e.open = map[reference]bool{ref: true}
	default:
		e.open[ref] = true
	}
	return true
}
