package jsonrt

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/rtbench/rtbench/internal/frame"
)

// A Record is one object of a stream.
type Record[T any] struct {
	// Value is nil if the record is bad. It lives as long as the decoder says.
	Value *T
	// Line is the line on which the record starts, counted from 1.
	Line int
	// Text is the record as it was read, valid until the iteration goes on. Of a
	// bad record it may be only the start, or empty.
	Text []byte
}

// A RecordError reports a bad record, after which a stream goes on.
type RecordError struct {
	// Line is the line of the fault, counted from 1.
	Line int
	// Err is an [*Error], whose offset counts from the start of the record, or
	// whatever else the decode function returned.
	Err error
}

func (e *RecordError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

// Unwrap returns e.Err.
func (e *RecordError) Unwrap() error { return e.Err }

// Stream iterates over the JSON objects in r, which may be JSON Lines,
// pretty-printed or concatenated documents, top-level arrays, or any mix. For a
// generated decoder d, pass d.Decode and d.Options.
//
// A bad record, or one past opts.MaxBytes, comes with a [*RecordError] and costs
// only itself. Any other error is from r, and is the last thing yielded.
//
// Stream holds one record at a time, and yields it without waiting for more
// input. It reads ahead, so the iterator can be used only once. decode must
// refuse malformed JSON and trailing text; after refusing a line it may be called
// again, on the parts of that line.
func Stream[T any](r io.Reader, decode func([]byte) (*T, error), opts Options) iter.Seq2[Record[T], error] {
	limits := frame.Limits{MaxBytes: opts.maxBytes(), MaxDepth: opts.maxDepth()}
	return func(yield func(Record[T], error) bool) {
		emit := func(rec frame.Record, value *T, err error) bool {
			if err != nil {
				value, err = nil, recordError(rec, err)
			}
			return yield(Record[T]{Value: value, Line: rec.Line, Text: rec.Text}, err)
		}
		records := frame.NewReader(r, limits)
		for {
			rec, err := records.Next()
			if err != nil {
				if err != io.EOF { //nolint:errorlint // an error that wraps EOF is a failure
					yield(Record[T]{Line: records.Line()}, fmt.Errorf("reading line %d: %w", records.Line(), err))
				}
				return
			}
			if !frame.Decode(rec, limits, decode, emit) {
				return
			}
		}
	}
}

func recordError(rec frame.Record, err error) *RecordError {
	if flaw := rec.Flaw; flaw != nil {
		sentinel := ErrSyntax
		if flaw.TooLarge {
			sentinel = ErrTooLarge
		}
		return &RecordError{Line: rec.Line, Err: &Error{Want: flaw.Want, Found: flaw.Found, Err: sentinel}}
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return &RecordError{Line: rec.LineAt(e.Offset), Err: err}
	}
	return &RecordError{Line: rec.Line, Err: err}
}
