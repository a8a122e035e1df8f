package jsonrt

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
)

// A pathFinder turns offsets into paths by reading the input again, so that
// decoding need not keep track of where it is. The text before an offset is
// known to be well formed. Offsets must not decrease, which makes all the
// paths of a document cost one pass.
type pathFinder struct {
	text  string
	notes []note
	pos   int
	steps []step
}

// A step is an open object or array, and the child that is being read.
type step struct {
	object  bool
	wantKey bool
	key     string // with its quotes; empty before the first
	keyAt   int
	index   int
	valueAt int // where the child starts
}

func newPathFinder(text string, notes []note) *pathFinder {
	return &pathFinder{text: text, notes: notes}
}

// find returns the path of the value at offset, and the offset of its key. The
// first n notes apply: the path is that of the repaired document.
func (f *pathFinder) find(offset, n int) (path string, keyAt int) {
	f.advance(min(offset, len(f.text)))
	var b []byte
	for depth, s := range f.steps {
		switch {
		case !s.object:
			b = appendIndexStep(b, s.index)
		case s.key != "":
			b = appendKeyStep(b, f.keyName(s, n))
			keyAt = s.keyAt
		}
		if depth == len(f.steps)-1 && offset != s.valueAt {
			break // past the value: the fault is the member's, not its element's
		}
		for _, note := range f.notes[:n] {
			if note.kind == RepairValueForArray && note.offset == s.valueAt {
				b = appendIndexStep(b, 0)
			}
		}
	}
	return finishPath(b), keyAt
}

func (f *pathFinder) keyName(s step, n int) string {
	for _, note := range f.notes[:n] {
		if note.kind == RepairKeyCase && note.offset == s.valueAt {
			return note.name
		}
	}
	const longest = 6 * shortText // if every byte is escaped
	if len(s.key) > longest {
		return s.key[1:longest]
	}
	var name string
	_ = json.Unmarshal([]byte(s.key), &name) // the decoder has accepted it
	return name
}

// advance reads every token that starts before offset.
func (f *pathFinder) advance(offset int) {
	for f.pos < offset {
		start, c := f.pos, f.text[f.pos]
		f.pos++
		if c == '"' {
			for f.pos < offset && f.text[f.pos] != '"' {
				if f.text[f.pos] == '\\' {
					f.pos++
				}
				f.pos++
			}
			f.pos++
		}
		if c == '{' || c == '[' {
			f.steps = append(f.steps, step{object: c == '{', wantKey: c == '{', valueAt: f.nextToken()})
			continue
		}
		if len(f.steps) == 0 {
			continue
		}
		switch s := &f.steps[len(f.steps)-1]; {
		case c == '}' || c == ']':
			f.steps = f.steps[:len(f.steps)-1]
		case c == ',' && s.object:
			s.wantKey = true
		case c == ',' || c == ':':
			s.index++
			s.valueAt = f.nextToken()
		case c == '"' && s.wantKey && f.pos <= offset:
			s.wantKey, s.key, s.keyAt = false, f.text[start:f.pos], start
		}
	}
}

func (f *pathFinder) nextToken() int {
	i := f.pos
	for i < len(f.text) && isSpace(f.text[i]) {
		i++
	}
	return i
}

// appendKeyStep appends .key, or ["key"] if the key is not a simple word.
func appendKeyStep(path []byte, key string) []byte {
	short := shorten(key)
	if key == "" || strings.ContainsFunc(short, isOddInPath) {
		return append(strconv.AppendQuote(append(path, '['), short), ']')
	}
	return append(append(path, '.'), key...)
}

func isOddInPath(c rune) bool {
	return c != '_' && c != '-' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z')
}

func appendIndexStep(path []byte, index int) []byte {
	return append(strconv.AppendInt(append(path, '['), int64(index), 10), ']')
}

// finishPath turns steps into a path, cut short if the nesting is very deep.
func finishPath(steps []byte) string {
	const limit = 1024
	if len(steps) > limit {
		steps = append(bytes.ToValidUTF8(steps[:limit], nil), "..."...)
	}
	return strings.TrimPrefix(string(steps), ".")
}
