package jsonrt

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Every [Error] wraps one of these.
var (
	ErrSyntax   = errors.New("invalid JSON")
	ErrType     = errors.New("wrong type")
	ErrRange    = errors.New("number out of range")
	ErrStrict   = errors.New("refused in strict mode")
	ErrTooLarge = errors.New("input too large")
	ErrTooDeep  = errors.New("nested too deeply")
	ErrMemory   = errors.New("decoded value too large")
)

// Error says where and why a value could not be decoded or encoded. It owns its
// text, so it outlives the input and the decoder.
type Error struct {
	// Offset is the place in the input, in bytes from 0. It is -1 when encoding.
	Offset int
	// Path names the value as the input has it, as in imp[1].banner.w. It is empty
	// at the top level.
	Path string
	// Want and Found describe the mismatch. Found may quote a few bytes of input.
	Want, Found string
	// Err is, or wraps, one of the sentinels.
	Err error
}

// Error returns one line, in which text from the input is quoted.
func (e *Error) Error() string {
	var b strings.Builder
	if e.Path != "" {
		b.WriteString(e.Path + ": ")
	}
	fmt.Fprintf(&b, "%v: want %s, found %s", e.Err, e.Want, e.Found)
	if e.Offset >= 0 {
		fmt.Fprintf(&b, " (offset %d)", e.Offset)
	}
	return b.String()
}

// Unwrap returns e.Err.
func (e *Error) Unwrap() error { return e.Err }

// A bailout is the panic with which a Reader abandons a document, so that
// success pays for no error checks. It never gets past [Reader.Recover].
type bailout struct{ err *Error }

// fail returns the bailout for a fault at offset i.
func (r *Reader) fail(i int, sentinel error, want, found string) bailout {
	path, _ := newPathFinder(r.source()).inputPath(i, r.notes)
	return bailout{&Error{Offset: i, Path: path, Want: want, Found: found, Err: sentinel}}
}

// malformed returns the bailout for a fault of grammar or depth at offset i.
func (r *Reader) malformed(i int, v verdict) bailout {
	return bailout{v.explain(r.source(), r.notes, i, r.opts.maxDepth())}
}

// mismatch returns the bailout for the value at i, which does not fit its field.
// If the value is malformed too, that is what is reported.
func (r *Reader) mismatch(i int, sentinel error, want string) bailout {
	return r.fail(i, sentinel, want, r.describe(i))
}

func (r *Reader) describe(i int) string {
	return describeValue(r.in.str(i, r.Skip(i)))
}

// describeValue names the well-formed value that text holds.
func describeValue(text string) string {
	switch text[0] {
	case '{':
		return "an object"
	case '[':
		return "an array"
	case '"':
		return "the string " + strconv.Quote(shorten(text[1:len(text)-1]))
	case 't', 'f', 'n':
		return strings.Clone(text)
	default:
		return "the number " + shorten(text)
	}
}

// describeByte names what stands at text[i], where the grammar failed.
func describeByte(text string, i int) string {
	if i >= len(text) {
		return "the end of the input"
	}
	c, size := utf8.DecodeRuneInString(text[i:])
	if c == utf8.RuneError && size == 1 {
		return fmt.Sprintf("the byte %#x", text[i])
	}
	return strconv.QuoteRune(c)
}

// shortText is how many bytes of input a message repeats.
const shortText = 48

func shorten(s string) string {
	if len(s) <= shortText {
		return s
	}
	cut := shortText
	for cut > shortText-utf8.UTFMax && !utf8.RuneStart(s[cut]) {
		cut--
	}
	return s[:cut] + "..."
}
