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
	pos   int
	steps []step
}

// A step is an open object or array, and the child that is being read.
type step struct {
	object  bool
	wantKey bool
	openAt  int
	key     string // with its quotes; empty before the first
	keyAt   int
	index   int
	valueAt int // where the child starts
}

func newPathFinder(text string) *pathFinder { return &pathFinder{text: text} }

// inputPath returns the path that the input has for a fault at offset, and the
// offset of the last key on that path.
func (f *pathFinder) inputPath(offset int, notes []note) (path string, keyAt int) {
	path = f.pathTo(offset, notes, false)
	for _, s := range f.steps {
		keyAt = max(keyAt, s.keyAt)
	}
	return path, keyAt
}

// pathTo returns the path of the value at offset: in the document as the notes
// have repaired it, or else as it was written.
func (f *pathFinder) pathTo(offset int, notes []note, repaired bool) string {
	f.advance(min(offset, len(f.text)))
	var b []byte
	for depth, s := range f.steps {
		switch name, respelled := findNote(notes, RepairKeyCase, s.valueAt); {
		case !s.object && f.hasElement(s, notes):
			b = appendIndexStep(b, s.index)
		case s.key != "" && respelled && repaired:
			b = appendKeyStep(b, name)
		case s.key != "":
			b = appendKeyStep(b, s.keyName())
		}
		if !repaired || depth == len(f.steps)-1 && offset != s.valueAt {
			continue // past the value, the repair is the member's and not its element's
		}
		for _, n := range notes {
			if n.kind == RepairValueForArray && n.offset == s.valueAt {
				b = appendIndexStep(b, 0)
			}
		}
	}
	return finishPath(b)
}

// hasElement reports whether an index belongs in a path through the array s. It
// does not where the element is missing, or where the array stands for a scalar.
func (f *pathFinder) hasElement(s step, notes []note) bool {
	_, scalar := findNote(notes, RepairArrayForScalar, s.openAt)
	return !scalar && s.valueAt < len(f.text) && !strings.Contains(",]}", f.text[s.valueAt:s.valueAt+1])
}

func findNote(notes []note, kind RepairKind, offset int) (name string, found bool) {
	for _, n := range notes {
		if n.kind == kind && n.offset == offset {
			return n.name, true
		}
	}
	return "", false
}

func (s step) keyName() string {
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
			f.steps = append(f.steps, step{object: c == '{', wantKey: c == '{', openAt: start, valueAt: f.nextToken()})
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
