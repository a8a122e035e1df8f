package frame

import (
	"bytes"
	"fmt"
	"io"
)

// array is the Reader's place in a top-level array.
type array struct {
	state        arrayState
	line, indent int // of the opening bracket
	elements     int // saturates at 2
}

type arrayState uint8

const (
	outside arrayState = iota
	// lapsed follows damage that may have been the array's end. Records are
	// read as if outside, until a comma or bracket shows otherwise.
	lapsed
	afterBracket
	afterElement
	afterComma
	afterDamage
)

func (a *array) inside() bool { return a.state > lapsed }

func (a *array) damage() {
	if a.inside() {
		a.state = afterDamage
	}
}

// punctuation handles the next byte if it belongs to a top-level array rather
// than to a record. lastLine is the line of whatever came before it.
func (r *Reader) punctuation(lastLine int) (consumed bool, flaw Record) {
	a, c := &r.array, r.unread()[0]
	outdented := r.blank && r.indent <= a.indent
	switch {
	case !a.inside() && c == '[' && r.opensArray():
		*a = array{state: afterBracket, line: r.line, indent: r.indent}
	case a.state == outside:
		return false, Record{}
	case c == ',':
		if a.state == afterBracket || a.state == afterComma {
			flaw = flawAt(r.line, "an object", `","`)
		}
		a.state = afterComma
	case c == ']':
		if a.state == afterComma {
			flaw = flawAt(lastLine, `an object after ","`, `"]"`)
		}
		a.state = outside
	case a.state == lapsed:
		return false, Record{}
	case a.state == afterDamage && outdented:
		a.state = lapsed
		return r.punctuation(lastLine)
	case a.state == afterElement && (c == '{' || outdented):
		a.state = afterDamage
		if outdented && a.elements == 1 {
			lastLine = a.line // more likely a stray bracket than a missing comma
		}
		return false, a.unclosed(lastLine, "neither")
	default:
		a.state, a.elements = afterElement, min(a.elements+1, 2)
		return false, Record{}
	}
	r.advance(1)
	return true, flaw
}

// opensArray tells an array of records from a line such as "[INFO] started".
func (r *Reader) opensArray() bool {
	const reach = 256
	for n := 2; n <= reach; n++ {
		end := r.peekLine(0, n)
		text := r.unread()[:end]
		before := bytes.TrimSpace(text[1:max(1, end-1)])
		switch last := text[end-1]; {
		case end < n:
			return len(trimRight(text)) == 1 || bytes.HasSuffix(trimRight(text), []byte(","))
		case last == '{':
			return len(before) == 0 || before[len(before)-1] == ','
		case last == ']' && len(before) == 0:
			return true
		}
	}
	return len(trimRight(r.unread()[:reach])) == 1
}

// end returns what Next does once the input has run out.
func (r *Reader) end(lastLine int) (Record, error) {
	if r.err != io.EOF || !r.array.inside() { //nolint:errorlint // an error that wraps EOF is a failure
		return Record{}, r.err
	}
	r.array.state = outside
	return r.array.unclosed(lastLine, EndOfInput), nil
}

func (a *array) unclosed(line int, found string) Record {
	return flawAt(line, fmt.Sprintf(`"," or "]" in the array from line %d`, a.line), found)
}

func flawAt(line int, want, found string) Record {
	return Record{Line: line, Flaw: &Flaw{Want: want, Found: found}}
}
