package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/rtbench/rtbench/internal/frame"
)

const (
	readSize      = 128 << 10
	byteOrderMark = "\uFEFF"
)

// A lineReader cuts text into lines, and leaves out the blank ones. Where JSON is
// pretty-printed after other text, it keeps the lines of that together.
type lineReader struct {
	in       *bufio.Reader
	maxBytes int
	line     int
	held     []byte // a record that is not in one piece in the buffer
	tooLarge bool
}

func newLineReader(src io.Reader, maxBytes, line int) *lineReader {
	return &lineReader{in: bufio.NewReaderSize(src, readSize), maxBytes: maxBytes, line: line}
}

func (r *lineReader) Line() int { return r.line }

func (r *lineReader) Next() (frame.Record, error) {
	for {
		rec := frame.Record{Line: r.line}
		text, err := r.record()
		switch rec.Text = bytes.TrimPrefix(trimEnd(text), []byte(byteOrderMark)); {
		case err != nil && (err != io.EOF || len(text) == 0 && !r.tooLarge): //nolint:errorlint // an error that wraps EOF is a failure
			return frame.Record{}, err
		case r.tooLarge || len(rec.Text) > r.maxBytes:
			return frame.Record{Line: rec.Line, Flaw: tooLarge(r.maxBytes)}, nil
		case len(rec.Text) > 0:
			return rec, nil
		}
	}
}

func (r *lineReader) record() ([]byte, error) {
	r.held, r.tooLarge = r.held[:0], false
	for open := false; ; {
		part, err := r.in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			r.hold(part)
			continue
		}
		if err == nil {
			r.line++
		}
		line := trimEnd(part)
		if len(line) > 0 && (!open || line[0] == '}' || line[0] == ']') {
			open = line[len(line)-1] == '{' || line[len(line)-1] == '['
		}
		if !open && len(r.held) == 0 && !r.tooLarge {
			return part, err
		}
		if r.hold(part); err != nil || !open || !r.goesOn() {
			return r.held, err
		}
	}
}

// goesOn reports whether the next line can be part of pretty-printed JSON.
func (r *lineReader) goesOn() bool {
	next, _ := r.in.Peek(1)
	return bytes.ContainsAny(next, " \t\r\n}]")
}

func (r *lineReader) hold(part []byte) {
	if r.tooLarge = r.tooLarge || len(r.held)+len(part) > r.maxBytes+len("\r\n"); !r.tooLarge {
		r.held = append(r.held, part...)
	}
}

func trimEnd(text []byte) []byte { return bytes.TrimRight(text, " \t\r\n") }

func tooLarge(maxBytes int) *frame.Flaw {
	return &frame.Flaw{Want: fmt.Sprintf("a record of at most %d bytes", maxBytes), Found: "a longer one", TooLarge: true}
}
