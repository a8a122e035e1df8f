package jsonrt

import (
	"bytes"
	"strings"

	"github.com/rtbench/rtbench/internal/jsonpath"
	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/internal/rawjson"
)

// A pathFinder turns offsets into paths by reading the input again, so that
// decoding need not keep track of where it is. The text before an offset is
// known to be well formed. Offsets must not decrease, which makes all the
// paths of a document cost one pass.
type pathFinder struct {
	text      string
	cursor    rawjson.Cursor
	separated bool // the separator before the cursor has been counted
	open      []container
}

// A container is an open object or array, and the child that is being read.
type container struct {
	object  bool
	wantKey bool
	openAt  int
	key     []byte // as written; nil before the first
	keyAt   int
	index   int
	valueAt int // where the child starts
}

func newPathFinder(text string) *pathFinder {
	return &pathFinder{text: text, cursor: rawjson.NewCursor(mem.AsBytes(text))}
}

// inputPath returns the path that the input has for a fault at offset, and the
// offset of the last key on that path.
func (f *pathFinder) inputPath(offset int, notes []note) (path string, keyAt int) {
	path = f.pathTo(offset, notes, false)
	for _, s := range f.open {
		keyAt = max(keyAt, s.keyAt)
	}
	return path, keyAt
}

// pathTo returns the path of the value at offset: in the document as the notes
// have repaired it, or else as it was written.
func (f *pathFinder) pathTo(offset int, notes []note, repaired bool) string {
	f.advance(min(offset, len(f.text)))
	var b []byte
	for depth, s := range f.open {
		switch name, respelled := findNote(notes, RepairKeyCase, s.valueAt); {
		case !s.object && f.hasElement(s, notes):
			b = jsonpath.AppendIndex(b, s.index)
		case s.key != nil && respelled && repaired:
			b = appendKeyStep(b, name)
		case s.key != nil:
			b = appendKeyStep(b, s.keyName())
		}
		if !repaired || depth == len(f.open)-1 && offset != s.valueAt {
			continue // past the value, the repair is the member's and not its element's
		}
		for _, n := range notes {
			if n.kind == RepairValueForArray && n.offset == s.valueAt {
				b = jsonpath.AppendIndex(b, 0)
			}
		}
	}
	return finishPath(b)
}

// hasElement reports whether an index belongs in a path through the array s. It
// does not where the element is missing, or where the array stands for a scalar.
func (f *pathFinder) hasElement(s container, notes []note) bool {
	_, scalar := findNote(notes, RepairArrayForScalar, s.openAt)
	return !scalar && s.valueAt < len(f.text) && strings.IndexByte(",]}", f.text[s.valueAt]) < 0
}

func findNote(notes []note, kind RepairKind, offset int) (name string, found bool) {
	for _, n := range notes {
		if n.kind == kind && n.offset == offset {
			return n.name, true
		}
	}
	return "", false
}

func (s container) keyName() string {
	const longest = 6 * (shortText + 1) // enough to be shortened, even if every byte is escaped
	return string(rawjson.Unescape(s.key[:min(len(s.key), longest)]))
}

// advance reads every token and separator that starts before offset.
func (f *pathFinder) advance(offset int) {
	for c := &f.cursor; ; {
		if at := f.nextToken(c.End); at < c.Pos && at < offset && !f.separated && len(f.open) > 0 {
			f.open[len(f.open)-1].separate(f.text[at], f.nextToken(at+1))
			f.separated = true
		}
		if c.Pos >= offset {
			return
		}
		f.separated = false
		start := c.Pos
		switch token, last := c.Token(), len(f.open)-1; {
		case token[0] == '{' || token[0] == '[':
			object := token[0] == '{'
			f.open = append(f.open, container{object: object, wantKey: object, openAt: start, valueAt: f.nextToken(c.End)})
		case last < 0:
		case token[0] == '}' || token[0] == ']':
			f.open = f.open[:last]
		case f.open[last].wantKey && c.End <= offset:
			s := &f.open[last]
			if key, whole := rawjson.Inside(token); whole && rawjson.StringEnd(token, 0) > 0 {
				s.wantKey, s.key, s.keyAt = false, key, start
			}
		}
	}
}

// separate moves past a comma or colon, to what starts at next.
func (s *container) separate(separator byte, next int) {
	if separator == ',' && s.object {
		s.wantKey = true
	} else {
		s.index, s.valueAt = s.index+1, next
	}
}

func (f *pathFinder) nextToken(i int) int { return rawjson.SkipSpace(mem.AsBytes(f.text), i) }

// appendKeyStep is [jsonpath.AppendKey] for a key from the input, which may be long.
func appendKeyStep(path []byte, key string) []byte { return jsonpath.AppendKey(path, shorten(key)) }

// finishPath turns containers into a path, cut short if the nesting is very deep.
func finishPath(steps []byte) string {
	const limit = 1024
	if len(steps) > limit {
		steps = append(bytes.ToValidUTF8(steps[:limit], nil), "..."...)
	}
	return string(steps)
}
