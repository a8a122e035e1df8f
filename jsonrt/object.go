package jsonrt

import (
	"strings"

	"github.com/rtbench/rtbench/internal/simd"
)

// Separator is the byte before a member: '{' for the first and ',' for the rest.
type Separator byte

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
	key, value, ok, _ = r.key(i, sep)
	return key, value, ok
}

// key also reports whether the key has invalid Unicode.
func (r *Reader) key(i int, sep Separator) (key string, value int, ok, mended bool) {
	in := r.in
	i = in.space(i)
	switch c := in.at(i); {
	case c == byte(sep):
		if i = in.space(i + 1); sep == '{' && in.at(i) == '}' {
			return "", i, false, false
		}
	case sep == '{':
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
// name. Otherwise it returns "" and the end of the value.
func (r *Reader) Other(f *Fields, seen []Seen, key string, i, value int) (name string, next int) {
	for r.in.at(i) != '"' {
		i++
	}
	if f.shapes[shapeOf(key)] || r.in.at(r.in.runEnd(i+1)) != '"' {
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
	next = r.Skip(value)
	if f.keepUnknown && !r.opts.DiscardUnknown {
		r.keepUnknown(i, next)
	}
	return "", next
}
