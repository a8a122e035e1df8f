package jsonrt

import "strconv"

// powersOfTen holds powers that a float64 represents exactly.
var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// shortDecimal reads a number of at most 15 digits and no exponent. Its digits
// and its power of ten are both exact in a float64, so their quotient is rounded
// once, to the value that strconv.ParseFloat gives.
func (in input) shortDecimal(i int) (f float64, end int, ok bool) {
	const maxLength = 15
	sign := 1.0
	if in.at(i) == '-' {
		sign = -1
		i++
	}
	n, point := in.digits(i, 0)
	if point == i || (in.at(i) == '0' && point > i+1) {
		return 0, 0, false
	}
	end, places := point, 0
	if in.at(point) == '.' {
		n, end = in.digits(point+1, n)
		if places = end - point - 1; places == 0 {
			return 0, 0, false
		}
	}
	if point-i+places > maxLength || in.at(end)|0x20 == 'e' {
		return 0, 0, false
	}
	return sign * float64(int64(n)) / powersOfTen[places&maxLength], end, true
}

// Float64 reads a number. Null is 0.
func (r *Reader) Float64(i int, flags Flags) (float64, int) {
	if f, end, ok := r.in.shortDecimal(i); ok && flags&Quoted == 0 {
		return f, end
	}
	f, next, _ := r.floatSlow(i, flags, 64)
	return f, next
}

// Float32 reads a number. Null is 0.
func (r *Reader) Float32(i int, flags Flags) (float32, int) {
	f, next, _ := r.floatSlow(i, flags, 32)
	return float32(f), next
}

// FloatPtr reads an optional number. It does not take the flag [Quoted].
func (r *Reader) FloatPtr(i int) (*float64, int) {
	f, next, present := r.in.shortDecimal(i)
	if !present {
		if f, next, present = r.floatSlow(i, 0, 64); !present {
			return nil, next
		}
	}
	if r.arena.Floats.Full() {
		reserve(r, i, &r.arena.Floats, 1, 1)
	}
	p := r.arena.Floats.Next()
	*p = f
	return p, next
}

func (r *Reader) floatSlow(i int, flags Flags, bits int) (f float64, next int, present bool) {
	i, absent := r.Absent(i, Numeric)
	if absent {
		return 0, i, false
	}
	text, next := r.number(i, flags, "a number")
	f, err := strconv.ParseFloat(text, bits)
	if err != nil {
		panic(r.mismatch(i, ErrRange, "a float of "+strconv.Itoa(bits)+" bits"))
	}
	return f, next, true
}

// Number reads the text of a number, as for a json.Number. Null is "".
func (r *Reader) Number(i int, flags Flags) (string, int) {
	i, absent := r.Absent(i, Numeric)
	if absent {
		return "", i
	}
	return r.number(i, flags, "a number")
}

// number returns the text of the bare or quoted number at i.
func (r *Reader) number(i int, flags Flags, want string) (text string, next int) {
	switch c := r.in.at(i); {
	case c == '"':
		if text, next, _ = r.unquote(i + 1); isNumber(text) {
			if flags&Quoted == 0 {
				r.repair(i, RepairQuotedNumber)
			}
			return text, next
		}
	case flags&Quoted != 0:
		want += " in a string"
	case c == '[':
		element, next := r.onlyElement(i, Numeric, want)
		text, _ = r.number(element, flags, want)
		return text, next
	case c == '-' || isDigit(c):
		next = r.Skip(i)
		return r.in.str(i, next), next
	}
	panic(r.mismatch(i, ErrType, want))
}
