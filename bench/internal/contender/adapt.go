package contender

import (
	"errors"
	"io"

	"github.com/rtbench/rtbench/bench/internal/schema"
)

type unmarshalFunc = func(doc []byte, v any) error

// intoNew adapts a library as most programs call it, with a new value each time.
func intoNew(targets []*schema.Target, unmarshal unmarshalFunc) []Decoder {
	return decoders(targets, func(t *schema.Target) DecodeFunc {
		return func(doc []byte) (any, error) {
			v := t.New()
			return v, unmarshal(doc, v)
		}
	})
}

// intoReused spares a library the allocation of the top-level struct. The struct
// must be zeroed each time, or one document's fields would show in the next.
func intoReused(targets []*schema.Target, unmarshal unmarshalFunc) []Decoder {
	return decoders(targets, func(t *schema.Target) DecodeFunc {
		v := t.New()
		return func(doc []byte) (any, error) {
			t.Reset(v)
			return v, unmarshal(doc, v)
		}
	})
}

func decoders(targets []*schema.Target, build func(*schema.Target) DecodeFunc) []Decoder {
	var list []Decoder
	for _, t := range targets {
		list = append(list, Decoder{t, func() DecodeFunc { return build(t) }})
	}
	return list
}

func encoders(targets []*schema.Target, build func() EncodeFunc) []Encoder {
	var list []Encoder
	for _, t := range targets {
		list = append(list, Encoder{t, build})
	}
	return list
}

// marshalling adapts a function that allocates its result.
func marshalling(marshal EncodeFunc) func() EncodeFunc {
	return func() EncodeFunc { return marshal }
}

// appending adapts a function that can write into a buffer, which is reused.
func appending[T any](appendJSON func(dst []byte, v T) ([]byte, error)) func() EncodeFunc {
	return func() EncodeFunc {
		var buf []byte
		return func(v any) (_ []byte, err error) {
			buf, err = appendJSON(buf[:0], v.(T))
			return buf, err
		}
	}
}

// appendingMethod is appending for a method of the value.
func appendingMethod[T any](appendJSON func(v T, dst []byte) ([]byte, error)) func() EncodeFunc {
	return appending(func(dst []byte, v T) ([]byte, error) { return appendJSON(v, dst) })
}

// parsing adapts a function that returns its result.
func parsing[T any](t *schema.Target, parse func([]byte) (*T, error)) Decoder {
	return Decoder{t, func() DecodeFunc {
		return func(doc []byte) (any, error) { return parse(doc) }
	}}
}

// reusing adapts a method of a decoder whose zero value is ready.
func reusing[D, T any](t *schema.Target, decode func(*D, []byte) (*T, error)) Decoder {
	return Decoder{t, func() DecodeFunc {
		dec := new(D)
		return func(doc []byte) (any, error) { return decode(dec, doc) }
	}}
}

// streaming adapts a stream decoder that fills one value after another, and
// then returns io.EOF.
func streaming(open func(io.Reader) (next func(v any) error)) func() LogReader {
	read := func(r io.Reader, visit func(any)) error {
		for next := open(r); ; {
			entry := schema.LogRecord.New()
			if err := next(entry); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			visit(entry)
		}
	}
	return func() LogReader { return read }
}
