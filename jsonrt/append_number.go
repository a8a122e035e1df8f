package jsonrt

import (
	"math"
	"strconv"
)

// AppendInt appends an integer.
func AppendInt[T Integer](dst []byte, value T) []byte {
	switch n := uint64(value); {
	case n < 10:
		return append(dst, '0'+byte(n))
	case n < 100:
		return append(dst, '0'+byte(n/10), '0'+byte(n%10))
	case n < 1000:
		return append(dst, '0'+byte(n/100), '0'+byte(n/10%10), '0'+byte(n%10))
	case n < 10000:
		return append(dst, '0'+byte(n/1000), '0'+byte(n/100%10), '0'+byte(n/10%10), '0'+byte(n%10))
	case value < 0:
		return strconv.AppendInt(dst, int64(value), 10)
	default:
		return strconv.AppendUint(dst, n, 10)
	}
}

// AppendInts appends an array of integers, or null.
func AppendInts[T Integer](dst []byte, values []T) []byte {
	if values == nil {
		return append(dst, "null"...)
	}
	start := len(dst)
	for _, n := range values {
		dst = AppendInt(append(dst, ','), n)
	}
	return CloseArray(dst, start)
}

// AppendFloat appends the shortest number that reads back as f in a float of
// the given bits. It has an exponent only below 1e-21 and from 1e21.
func AppendFloat(dst []byte, f float64, bits int) ([]byte, error) {
	abs := math.Abs(f)
	if bits == 64 && abs < 1e9 {
		// Prices and positions have at most six places. No other decimal of 15
		// digits reads back as the same float64, so this one is the shortest.
		if micros := int64(abs*1e6 + 0.5); float64(micros)/1e6 == abs {
			if math.Signbit(f) {
				dst = append(dst, '-')
			}
			return appendMicros(dst, uint64(micros)), nil
		}
	}
	switch {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return dst, unencodable(ErrRange, "a finite number", strconv.FormatFloat(f, 'g', -1, bits))
	case abs >= 1e21 || (abs < 1e-21 && abs != 0):
		return strconv.AppendFloat(dst, f, 'e', -1, bits), nil
	default:
		return strconv.AppendFloat(dst, f, 'f', -1, bits), nil
	}
}

func appendMicros(dst []byte, micros uint64) []byte {
	dst = AppendInt(dst, micros/1e6)
	if rest := uint32(micros % 1e6); rest != 0 {
		dst = append(dst, '.')
		for ; rest != 0; rest = rest % 1e5 * 10 {
			dst = append(dst, '0'+byte(rest/1e5))
		}
	}
	return dst
}

// AppendNumber appends the text of a json.Number. Empty text is 0.
func AppendNumber(dst []byte, text string) ([]byte, error) {
	if text == "" {
		return append(dst, '0'), nil
	}
	if !isNumber(text) {
		return dst, unencodable(ErrSyntax, "a number", strconv.Quote(shorten(text)))
	}
	return append(dst, text...), nil
}
