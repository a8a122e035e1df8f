package jsonrt

import "strings"

// List is the state of an array that is being read.
type List uint8

const (
	listNull   List = iota // there was a null instead
	listClosed             // there are no more elements
	listSingle             // one value stands for the array
	listOpen
)

// More reports whether the cursor is at an element.
func (l List) More() bool { return l >= listSingle }

// Array opens the array at i, and moves to its first element.
func (r *Reader) Array(i int) (List, int) { return r.ArrayWith(i, 0) }

// ArrayWith is [Reader.Array] for a field that may have the flag [Whole].
func (r *Reader) ArrayWith(i int, flags Flags) (List, int) {
	if c := r.in.at(i + 1); r.in.at(i) == '[' && c > ' ' && c != ']' && r.levels > 0 {
		r.levels--
		return listOpen, i + 1
	}
	return r.arraySlow(i, flags)
}

func (r *Reader) arraySlow(i int, flags Flags) (List, int) {
	i, absent := r.Absent(i, 0)
	if absent {
		return listNull, i
	}
	if r.levels <= 0 {
		panic(r.malformed(i, tooDeep))
	}
	if r.in.at(i) != '[' {
		return r.notAnArray(i, flags)
	}
	if i = r.in.space(i + 1); r.in.at(i) == ']' {
		return listClosed, i + 1
	}
	r.levels--
	return listOpen, i
}

// notAnArray opens the value at i, which stands where an array should.
func (r *Reader) notAnArray(i int, flags Flags) (List, int) {
	switch r.in.at(i) {
	case '{':
		if end := r.in.space(i + 1); r.in.at(end) == '}' {
			r.repair(i, RepairObjectForArray)
			return listClosed, end + 1
		}
	case '"':
		text, next := r.peekString(i)
		if text == "" {
			r.repair(i, RepairEmptyForArray)
			return listNull, next
		}
		// Nothing says whether this is one element or a list of them.
		if flags&Whole == 0 && (strings.Contains(text, ",") || isBracketed(text)) {
			panic(r.mismatch(i, ErrType, "an array"))
		}
	}
	r.repair(i, RepairValueForArray)
	r.levels--
	return listSingle, i
}

// onlyElement returns the offset of the one scalar in the array at i, which stands
// where want should, and the end of the array.
func (r *Reader) onlyElement(i int, flags Flags, want string) (element, next int) {
	next, element = r.Skip(i), r.in.space(i+1)
	c := r.in.at(element)
	absent := c == 'n' || flags&Numeric != 0 && r.in.pair(element) == emptyStringPair
	if absent || c == ']' || c == '[' || c == '{' || r.in.space(r.Skip(element)) != next-1 {
		panic(r.mismatch(i, ErrType, want))
	}
	r.repair(i, RepairArrayForScalar)
	return element, next
}

// Next moves from the end of an element to the next, or past the array.
func (r *Reader) Next(list List, i int) (List, int) {
	if list == listOpen {
		switch r.in.at(i) {
		case ',':
			return listOpen, r.in.space(i + 1)
		case ']':
			r.levels++
			return listClosed, i + 1
		}
	}
	return r.nextSlow(list, i)
}

func (r *Reader) nextSlow(list List, i int) (List, int) {
	if list == listSingle {
		r.levels++
		return listClosed, i
	}
	if i = r.in.space(i); r.in.at(i) != ',' && r.in.at(i) != ']' {
		panic(r.malformed(i, wantArrayEnd))
	}
	return r.Next(list, i)
}

// TooMany fails at an element for which an array of fixed length has no room.
func (r *Reader) TooMany(i int) {
	panic(r.mismatch(r.in.space(i), ErrType, "the end of the array"))
}
