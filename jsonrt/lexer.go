package jsonrt

import (
	"slices"
	"time"
)

// Lexer is a [Reader] with the steps that package rtbjson needs to follow a plan
// of its own. It is exported for that package alone, and may change with it.
type Lexer struct {
	Reader
	// Input is the document that Start was last given.
	Input Input
}

// Input gives unchecked access to a scanned document. Each method takes an offset
// that is in the document, or at most a few bytes past its end, where it reads zeros.
type Input struct{ in input }

// At returns the byte at i.
func (in Input) At(i int) byte { return in.in.at(i) }

// Pair returns the two bytes at i, the first in the low bits.
func (in Input) Pair(i int) uint16 { return in.in.pair(i) }

// Word returns the eight bytes at i, the first in the low bits.
func (in Input) Word(i int) uint64 { return in.in.word(i) }

// RunEnd returns where the bytes at i that stand for themselves in a string end.
// After a long run it may stop early.
func (in Input) RunEnd(i int) int { return in.in.runEnd(i) }

// Text returns the bytes from i up to j, which are valid until the next document.
func (in Input) Text(i, j int) string { return in.in.str(i, j) }

// Space skips white space.
func (in Input) Space(i int) int { return in.in.indent(i) }

// IsNull reports whether a null starts at i.
func (in Input) IsNull(i int) bool { return in.in.quad(i) == nullQuad }

// Bool reads true or false, if one starts at i.
func (in Input) Bool(i int) (value bool, next int, ok bool) { return in.in.boolean(i) }

// Digits reads the digits at i. The result counts only if [Input.IsShortInteger].
func (in Input) Digits(i int) (n uint64, end int) { return in.in.digits(i, 0) }

// IsShortInteger reports whether the digits from i up to end are a whole token that fits an int.
func (in Input) IsShortInteger(i, end int) bool { return in.in.isShortInteger(i, end) }

// ShortDecimal reads a number of at most 15 digits and no exponent, if one starts at i.
func (in Input) ShortDecimal(i int) (f float64, end int, ok bool) { return in.in.shortDecimal(i) }

// SetOptions sets the options for all later documents.
func (l *Lexer) SetOptions(opts *Options) {
	l.opts = Options{Refuse: opts.Refuse, MaxBytes: opts.maxBytes(), MaxDepth: opts.maxDepth(), MaxMemory: opts.maxMemory()}
}

// Start is [Reader.Begin] for any value. It leaves a byte order mark to be refused.
func (l *Lexer) Start(data []byte) {
	l.levels, l.notes = l.opts.MaxDepth, l.notes[:0]
	l.arena.Restart(l.opts.MaxMemory)
	if len(data) > l.opts.MaxBytes {
		panic(bailout{tooLarge(len(data), l.opts.MaxBytes)})
	}
	half := len(l.buffer) >> 1
	if len(data)+padding > half {
		half = l.growBuffer(len(data))
	}
	in := scan(l.buffer[:half], l.buffer[half:], data)
	l.in, l.Input, l.size = in, Input{in}, len(data)
}

// Caught returns the error for a recovered panic of the Lexer. It panics again with any other.
func (l *Lexer) Caught(recovered any) error {
	if own, ok := recovered.(bailout); ok {
		return own.err
	}
	panic(recovered)
}

// CheckAll checks the grammar and the depth of the whole document.
func (l *Lexer) CheckAll() {
	i, v := l.in.skip(0, l.opts.maxDepth())
	if !v.valid() {
		panic(l.malformed(i, v))
	}
	if i = l.in.space(i); i != l.size {
		panic(l.malformed(i, wantEnd))
	}
}

// Enter opens the object or array at i. [Reader.Leave] closes it.
func (l *Lexer) Enter(i int) {
	if l.levels--; l.levels < 0 {
		l.failTooDeep(i)
	}
}

//go:noinline
func (l *Lexer) failTooDeep(i int) { panic(l.malformed(i, tooDeep)) }

// NextElement moves from the end of an element to the next, or closes the array.
func (l *Lexer) NextElement(i int) (next int, more bool) {
	list, next := l.Next(listOpen, i)
	return next, list.More()
}

// Unquote reads the string at i, and reports whether it had invalid Unicode. The
// result is valid until the next document.
func (l *Lexer) Unquote(i int) (s string, next int, invalid bool) { return l.unquote(i + 1) }

// CommonTime parses the usual forms of RFC 3339 as package time does.
func (l *Lexer) CommonTime(s string) (time.Time, bool) { return l.commonTime(s) }

// Note lists a repair of the value at i. For a key in another case, name is the
// field's own; for a duplicate key, i is the end of the value.
func (l *Lexer) Note(i int, kind RepairKind, name string) { l.record(note{i, kind, name}) }

// Fault returns the error for the value at i. A cause other than one of the sentinels
// is wrapped together with [ErrType]. If found is empty, the value is described.
func (l *Lexer) Fault(i int, cause error, want, found string) *Error {
	if !slices.Contains([]error{ErrType, ErrRange, ErrTooDeep, ErrMemory}, cause) {
		cause = hookError{cause}
	}
	if found == "" {
		found = l.describe(i)
	}
	return l.fail(i, cause, want, found).err
}
