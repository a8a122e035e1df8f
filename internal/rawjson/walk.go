// Package rawjson walks over JSON text without decoding it and without
// allocating. Results are slices of the text, which is never written to.
//
// The walker follows quotes, brackets, colons and commas only. It stops at text
// that it cannot follow and never panics, but it does not check the whole
// grammar: jsonrt.Check does.
package rawjson

// Kind is the type of a JSON value.
type Kind uint8

// The kinds of value. Invalid is that of empty text too.
const (
	Invalid Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// String names the kind as a message would: "an object".
func (k Kind) String() string {
	return [...]string{"nothing", "null", "a boolean", "a number", "a string", "an array", "an object"}[k]
}

// KindOf tells the kind of a value from its first byte after white space.
func KindOf(text []byte) Kind {
	i := SkipSpace(text, 0)
	if i == len(text) {
		return Invalid
	}
	switch c := text[i]; {
	case c == '{':
		return Object
	case c == '[':
		return Array
	case c == '"':
		return String
	case c == 't' || c == 'f':
		return Bool
	case c == 'n':
		return Null
	case c == '-' || '0' <= c && c <= '9':
		return Number
	}
	return Invalid
}

// Trim returns text without the JSON white space around it.
func Trim(text []byte) []byte {
	text = text[SkipSpace(text, 0):]
	for len(text) > 0 && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

// Iter steps through the members of an object or the elements of an array:
//
//	for it := rawjson.Members(text); it.Next(); {
//		use(it.Key(), it.Value())
//	}
type Iter struct {
	// Offsets of the current item in the text. A member starts at the quote that
	// opens its key; for an element, Start equals ValueStart.
	Start, ValueStart, End int

	text   []byte
	keyEnd int
	closer byte
	state  state
}

type state uint8

const (
	broken state = iota
	atFirst
	inside
	complete
)

// Members iterates over an object. Any other text has no members.
func Members(text []byte) Iter { return open(text, '{', '}') }

// Elements iterates over an array. Any other text has no elements.
func Elements(text []byte) Iter { return open(text, '[', ']') }

func open(text []byte, opener, closer byte) Iter {
	i := SkipSpace(text, 0)
	if i == len(text) || text[i] != opener {
		return Iter{}
	}
	return Iter{End: i + 1, text: text, closer: closer, state: atFirst}
}

// Next moves to the next item and reports whether there is one. After the last,
// End stays just past that item, or past the opening bracket if there was none.
func (it *Iter) Next() bool {
	previous := it.state
	if previous != atFirst && previous != inside {
		return false
	}
	it.state = broken
	text := it.text
	i := SkipSpace(text, it.End)
	if at(text, i, it.closer) {
		if SkipSpace(text, i+1) == len(text) {
			it.state = complete
		}
		return false
	}
	if previous == inside {
		if !at(text, i, ',') {
			return false
		}
		i = SkipSpace(text, i+1)
	}
	start, keyEnd := i, 0
	if it.closer == '}' {
		if !at(text, i, '"') {
			return false
		}
		if keyEnd = StringEnd(text, i); keyEnd < 0 {
			return false
		}
		if i = SkipSpace(text, keyEnd); !at(text, i, ':') {
			return false
		}
		i = SkipSpace(text, i+1)
	}
	end := ValueEnd(text, i)
	if end < 0 {
		return false
	}
	it.Start, it.keyEnd, it.ValueStart, it.End, it.state = start, keyEnd, i, end, inside
	return true
}

// Key returns the current member's key as written, without its quotes. Compare
// it with Equal or EqualFold. An element's key is nil.
func (it *Iter) Key() []byte {
	if it.keyEnd == 0 {
		return nil
	}
	return it.text[it.Start+1 : it.keyEnd-1 : it.keyEnd-1]
}

// Value returns the text of the current value. Appending to it copies.
func (it *Iter) Value() []byte { return it.text[it.ValueStart:it.End:it.End] }

// Complete reports whether Next ended at the closing bracket, with nothing but
// white space after it, rather than at text that it could not follow.
func (it *Iter) Complete() bool { return it.state == complete }

// LookupFold finds a member as the decoder does for a known key: the last one with
// the exact name, or else the last one in another letter case. It returns the
// value, or nil if there is none or the object is broken.
func LookupFold(object []byte, name string) []byte {
	var exact, folded []byte
	it := Members(object)
	for it.Next() {
		switch key := it.Key(); {
		case !EqualFold(key, name):
		case Equal(key, name):
			exact = it.Value()
		default:
			folded = it.Value()
		}
	}
	switch {
	case !it.Complete():
		return nil
	case exact != nil:
		return exact
	}
	return folded
}

func at(text []byte, i int, c byte) bool { return i < len(text) && text[i] == c }

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r') }

func isScalarByte(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || c == '-' || c == '.' || c == '+' || c == 'E'
}

// SkipSpace returns the offset of the first byte from i on that is not white space.
func SkipSpace(text []byte, i int) int {
	for i < len(text) && isSpace(text[i]) {
		i++
	}
	return i
}
