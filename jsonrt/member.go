package jsonrt

// Generated code switches on the key of one [Member] after another. For the
// commonest types, one call here reads the value, stores it and reads the next key.
// Each has the usual case in a straight line, and leaves the rest to a slow twin.
// They repeat their last lines because a call there, like a check of the stack, is measurable.

// Member is the place of a member in the object that is being read.
type Member struct {
	Key string
	// Value is the offset of the value, or of the object's last byte if there are no more members.
	Value int
	quote int // the offset of the key; 0 if there are no more members
}

// More reports whether m is a member, and not the end of the object.
func (m Member) More() bool { return m.quote != 0 }

// First opens the object at i, and returns its first member. A null has none.
//
//go:nosplit
func (r *Reader) First(i int) Member {
	r.levels--
	if m, ok := r.in.member(i, '{'); ok && r.levels >= 0 {
		return m
	}
	return r.firstSlow(i)
}

// Stored notes that the value which ends at i is in its field, and returns the next member.
//
//go:nosplit
func (r *Reader) Stored(seen *Seen, i int) Member {
	if in := r.in; *seen == unseen {
		*seen = seenExact
		if in.at(i) == '}' {
			return Member{Value: i}
		}
		if m, ok := in.member(i, ','); ok {
			return m
		}
		return r.memberSlow(i, ',')
	}
	return r.storedAgain(seen, i)
}

// StringMember is [Reader.String] into a field, and then [Reader.Stored].
//
//go:nosplit
func (r *Reader) StringMember(field *string, seen *Seen, i int, flags Flags) Member {
	in := r.in
	if end := in.runEnd(i + 1); in.at(i) == '"' && in.at(end) == '"' && *seen == unseen {
		*seen, *field = seenExact, in.str(i+1, end)
		end++
		if in.at(end) == '}' {
			return Member{Value: end}
		}
		if m, ok := in.member(end, ','); ok {
			return m
		}
		return r.memberSlow(end, ',')
	}
	return r.stringMemberSlow(field, seen, i, flags)
}

func (r *Reader) stringMemberSlow(field *string, seen *Seen, i int, flags Flags) Member {
	*field, i = r.String(i, flags)
	return r.Stored(seen, i)
}

// StringPtrMember is [Reader.StringPtr] into a field, and then [Reader.Stored].
//
//go:nosplit
func (r *Reader) StringPtrMember(field **string, seen *Seen, i int, flags Flags) Member {
	in := r.in
	if end := in.runEnd(i + 1); in.at(i) == '"' && in.at(end) == '"' && *seen == unseen && !r.arena.Strings.Full() {
		p := r.arena.Strings.Next()
		*seen, _ = seenExact, *field // with the nil check done, two stores share one write barrier
		*p, *field = in.str(i+1, end), p
		end++
		if in.at(end) == '}' {
			return Member{Value: end}
		}
		if m, ok := in.member(end, ','); ok {
			return m
		}
		return r.memberSlow(end, ',')
	}
	return r.stringPtrMemberSlow(field, seen, i, flags)
}

func (r *Reader) stringPtrMemberSlow(field **string, seen *Seen, i int, flags Flags) Member {
	*field, i = r.stringPtrSlow(i, flags)
	return r.Stored(seen, i)
}

// IntPtrMember is [IntPtr] into a field, and then [Reader.Stored].
//
//go:nosplit
func (r *Reader) IntPtrMember(field **int, seen *Seen, i int, flags Flags) Member {
	in := r.in
	n, end := uint64(in.at(i))-'0', i+1
	if isDigit(in.at(end)) && n-1 < 9 {
		n, end = in.digits(end, n)
	}
	if isDigit(in.at(i)) && end-i <= maxShortDigits && !inNumber[in.at(end)] && *seen == unseen && !r.arena.Ints.Full() {
		p := r.arena.Ints.Next()
		*p, *seen, *field = int(n), seenExact, p
		if in.at(end) == '}' {
			return Member{Value: end}
		}
		if m, ok := in.member(end, ','); ok {
			return m
		}
		return r.memberSlow(end, ',')
	}
	return r.intPtrMemberSlow(field, seen, i, flags)
}

func (r *Reader) intPtrMemberSlow(field **int, seen *Seen, i int, flags Flags) Member {
	*field, i = IntPtr[int](r, i, flags)
	return r.Stored(seen, i)
}
