package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/unwrap"
	"github.com/rtbench/rtbench/internal/frame"
)

const (
	readSize      = 128 << 10
	byteOrderMark = "\uFEFF"
)

// A lineReader cuts text into lines, and leaves out the blank ones. Where JSON is
// pretty-printed after other text, or base64 is wrapped, it keeps those lines together.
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
			return frame.Record{Line: rec.Line, Flaw: frame.TooLarge(r.maxBytes)}, nil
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
			if err == nil && isFullBase64Line(line) && unwrap.StartsBase64(line) {
				return r.unwrapBase64(line)
			}
			return part, err
		}
		if r.hold(part); err != nil || !open || !r.goesOn() {
			return r.held, err
		}
	}
}

// unwrapBase64 joins lines to the first, up to one that is not full.
func (r *lineReader) unwrapBase64(line []byte) ([]byte, error) {
	for r.hold(line); isFullBase64Line(line); r.hold(line) {
		part, err := r.in.ReadSlice('\n')
		if line = trimEnd(part); err == nil {
			r.line++
			continue
		}
		if r.hold(line); errors.Is(err, bufio.ErrBufferFull) {
			r.tooLarge, err = true, nil
		}
		return r.held, err
	}
	return r.held, nil
}

// isFullBase64Line knows the widths at which base64 and openssl wrap.
func isFullBase64Line(line []byte) bool {
	return (len(line) == 76 || len(line) == 64) && base64Letters.Match(line)
}

var base64Letters = regexp.MustCompile(`^[A-Za-z0-9+/]+$`)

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

// endsLinesWithCR reports whether text has carriage returns for line breaks, as a
// spreadsheet on a Mac may write them.
func endsLinesWithCR(text []byte) bool {
	return bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(trimEnd(text), '\r') >= 0 && !isBinary(text)
}

func replaceCR(text []byte) {
	for i, c := range text {
		if c == '\r' {
			text[i] = '\n'
		}
	}
}

type crReader struct{ src io.Reader }

func (r crReader) Read(p []byte) (int, error) {
	n, err := r.src.Read(p)
	replaceCR(p[:n])
	return n, err
}
