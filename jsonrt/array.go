package jsonrt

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
func (r *Reader) Array(i int) (List, int) {
	if c := r.in.at(i + 1); r.in.at(i) == '[' && c > ' ' && c != ']' && r.levels > 0 {
		r.levels--
		return listOpen, i + 1
	}
	return r.arraySlow(i)
}

func (r *Reader) arraySlow(i int) (List, int) {
	i, absent := r.Absent(i, 0)
	if absent {
		return listNull, i
	}
	if r.levels <= 0 {
		panic(r.malformed(i, tooDeep))
	}
	if r.in.at(i) != '[' {
		r.repair(i, RepairValueForArray)
		r.levels--
		return listSingle, i
	}
	if i = r.in.space(i + 1); r.in.at(i) == ']' {
		return listClosed, i + 1
	}
	r.levels--
	return listOpen, i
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
