package jsonrt

import (
	"strings"

	"github.com/rtbench/rtbench/internal/simd"
)

// Separator is what stands around a key: two bytes before it and two after.
type Separator uint32

// The separators of an object's first member, and of the others.
const (
	FirstMember Separator = '{' | '"'<<8 | '"'<<16 | ':'<<24
	NextMember  Separator = ',' | '"'<<8 | '"'<<16 | ':'<<24
)

// Enter opens the object at i.
func (r *Reader) Enter(i int) {
	if r.levels--; r.levels < 0 {
		r.enterSlow(i)
	}
}

// enterSlow fails, unless the value at i is a null or of the wrong type.
//
//go:noinline
func (r *Reader) enterSlow(i int) {
	if i = r.in.space(i); r.in.at(i)|0x20 == '{' {
		panic(r.malformed(i, tooDeep))
	}
}

// Leave closes the object whose last byte is at i.
func (r *Reader) Leave(i int) int {
	r.levels++
	return i + 1
}

// KeySlow is [Reader.Key] for any input. If the object has no more members, ok
// is false and value is the offset of its last byte. A null has no members.
func (r *Reader) KeySlow(i int, sep Separator) (key string, value int, ok bool) {
	// Blanks are plain, so the run after a line break ends at the key's quote.
	if in := r.in; in.at(i) == byte(sep) && (in.at(i+1) == '\n' || in.at(i+1) == ' ') {
		quote := in.runEnd(i + 2)
		end := in.runEnd(quote + 1)
		if in.at(quote) == '"' && in.quad(end)<<8 == '"'<<8|':'<<16|' '<<24 && in.shortIndent(i+2, quote) {
			return in.str(quote+1, end), end + len(`": `), true
		}
	}
	key, value, ok, _ = r.key(i, sep)
	return key, value, ok
}

// key also reports whether the key has invalid Unicode.
func (r *Reader) key(i int, sep Separator) (key string, value int, ok, mended bool) {
	in := r.in
	i = in.space(i)
	switch c := in.at(i); {
	case c == byte(sep):
		if i = in.space(i + 1); sep == FirstMember && in.at(i) == '}' {
			return "", i, false, false
		}
	case sep == FirstMember:
		return "", r.notAnObject(i), false, false
	case c == '}':
		return "", i, false, false
	default:
		panic(r.malformed(i, wantObjectEnd))
	}

	if in.at(i) != '"' {
		panic(r.malformed(i, wantKey))
	}
	if end := in.runEnd(i + 1); in.at(end) == '"' {
		key, i = in.str(i+1, end), end+1
	} else {
		key, i, mended = r.unquote(i + 1)
	}
	if i = in.space(i); in.at(i) != ':' {
		panic(r.malformed(i, wantColon))
	}
	if i++; in.at(i) == ' ' {
		i++
	}
	return key, in.space(i), true, mended
}

// notAnObject returns the last byte of the null or [] at i.
func (r *Reader) notAnObject(i int) int {
	if r.in.quad(i) == nullQuad {
		return i + len("null") - 1
	}
	if r.in.at(i) == '[' {
		if end := r.in.space(i + 1); r.in.at(end) == ']' {
			r.levels++ // the value is described from outside
			r.repair(i, RepairArrayForObject)
			r.levels--
			return end
		}
	}
	r.levels++
	panic(r.mismatch(i, ErrType, "an object"))
}

// Seen records whether, and how, an object has had one of its fields.
type Seen uint8

// [Reader.Mark] adds one to a state, so the states are odd.
const (
	seenExact     Seen = 1
	seenRespelled Seen = 3
	respelling    Seen = 5
)

// Mark notes that the value which ends at i has been stored in a field.
func (r *Reader) Mark(seen *Seen, i int) {
	if *seen++; *seen != seenExact {
		r.markAgain(seen, i)
	}
}

func (r *Reader) markAgain(seen *Seen, i int) {
	before := *seen - 1
	*seen = seenExact
	switch before {
	case respelling:
		*seen = seenRespelled
	case seenExact:
		r.duplicate(i)
	}
}

func (r *Reader) duplicate(end int) {
	r.repairKey(note{offset: end, kind: RepairDuplicateKey}, "a duplicate")
}

// Fields lists the keys of a struct, in the order of its [Seen] array.
type Fields struct {
	names       []string
	keepUnknown bool
	shapes      [256]bool // rules out most keys without comparing them to each name
}

// NewFields describes a struct, which may have a field for unknown members.
func NewFields(keepUnknown bool, names ...string) *Fields {
	f := &Fields{names: names, keepUnknown: keepUnknown}
	for _, name := range names {
		f.shapes[shapeOf(name)] = true
		for i := range len(name) {
			if !simd.Plain(name[i]) { // its other cases may differ in length
				for shape := range f.shapes {
					f.shapes[shape] = true
				}
			}
		}
	}
	return f
}

// shapeOf hashes an ASCII key so that its letter case does not matter.
func shapeOf(key string) byte {
	if key == "" {
		return 0
	}
	return byte(len(key))*59 + (key[0]|0x20)*7 + (key[len(key)-1] | 0x20)
}

// Other handles a key that matches no field exactly. The member follows the
// separator at i, and its value is at value. If the key is a field's in another
// letter case and the value belongs in that field, Other returns the field's
// name. Otherwise it returns "" and the end of this or a later member.
func (r *Reader) Other(f *Fields, seen []Seen, key string, i, value int) (name string, next int) {
	in := r.in
	for i++; in.at(i) != '"'; {
		i++
	}
	if f.shapes[shapeOf(key)] || in.at(in.runEnd(i+1)) != '"' {
		for field, name := range f.names {
			if !strings.EqualFold(name, key) {
				continue
			}
			r.repairKey(note{r.in.space(value), RepairKeyCase, name}, key)
			if seen[field] == seenExact {
				return "", r.Skip(value)
			}
			seen[field] = respelling
			return name, value
		}
	}
	if !f.keepUnknown || r.opts.DiscardUnknown {
		return "", r.skipMembers(f, value)
	}
	next = r.Skip(value)
	r.keepUnknown(i, next)
	return "", next
}

// skipMembers passes over the value at i, and the members after it whose keys are
// surely not among the fields. That is most of the work for a subset of a document.
func (r *Reader) skipMembers(f *Fields, i int) int {
	for in := r.in; ; {
		if end := in.runEnd(i + 1); in.at(i) == '"' && in.at(end) == '"' {
			i = end + 1
		} else if end, v := in.skip(i, r.levels); v.valid() {
			i = end
		} else {
			panic(r.malformed(end, v))
		}
		key, value, ok := r.Key(i, NextMember)
		if !ok || f.shapes[shapeOf(key)] {
			return i
		}
		i = value
	}
}
