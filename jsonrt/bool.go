package jsonrt

// Bool reads true or false. Null is false.
func (r *Reader) Bool(i int, flags Flags) (bool, int) {
	if value, next, ok := r.in.boolean(i); ok && flags&Quoted == 0 {
		return value, next
	}
	return r.boolSlow(i, flags)
}

func (r *Reader) boolSlow(i int, flags Flags) (bool, int) {
	const want = "true or false"
	i, absent := r.Absent(i, 0)
	if absent {
		return false, i
	}
	if value, next, ok := r.quotedBool(i); ok {
		if flags&Quoted == 0 {
			r.repair(i, RepairQuotedBool)
		}
		return value, next
	}
	if flags&Quoted != 0 {
		panic(r.mismatch(i, ErrType, `"true" or "false"`))
	}
	if r.in.at(i) == '[' {
		element, next := r.onlyElement(i, 0, want)
		value, _ := r.Bool(element, flags)
		return value, next
	}
	value, next, ok := r.in.boolean(i)
	if !ok {
		panic(r.mismatch(i, ErrType, want))
	}
	return value, next
}

// quotedBool reads the "true" or "false" at i, if there is one.
func (r *Reader) quotedBool(i int) (value bool, next int, ok bool) {
	if r.in.at(i) != '"' {
		return false, i, false
	}
	text, next := r.peekString(i)
	return text == "true", next, text == "true" || text == "false"
}
