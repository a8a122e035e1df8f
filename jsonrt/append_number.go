package jsonrt

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// AppendInt appends an integer.
func AppendInt(dst []byte, n int64) []byte {
	if uint64(n) < 10 {
		return append(dst, '0'+byte(n))
	}
	return appendInt(dst, n)
}

// AppendUint appends an unsigned integer.
func AppendUint(dst []byte, n uint64) []byte {
	if n > math.MaxInt64 {
		return strconv.AppendUint(dst, n, 10)
	}
	return AppendInt(dst, int64(n))
}

const zeroDigits = 0x3030303030303030

// appendInt has no branch on the count of digits, which is hard to predict. Zero is not its job.
func appendInt(dst []byte, n int64) []byte {
	spare := dst[len(dst):cap(dst)]
	if uint64(n) >= 1e8 || len(spare) < 8 {
		return strconv.AppendInt(dst, n, 10)
	}
	digits := eightDigits(uint32(n))
	zeros := bits.TrailingZeros64(digits) & 56
	binary.LittleEndian.PutUint64(spare, (digits|zeroDigits)>>zeros)
	return dst[:len(dst)+8-zeros>>3]
}

// eightDigits spreads the decimal digits of n over a word, the first in the lowest
// byte. Each step halves all groups at once, dividing by a multiplication.
func eightDigits(n uint32) uint64 {
	groups := uint64(n/1e4) | uint64(n%1e4)<<32
	high := groups * 10486 >> 20 & 0x7f_0000_007f // each / 100
	groups = high | (groups-100*high)<<16
	high = groups * 103 >> 10 & 0x000f_000f_000f_000f // each / 10
	return high | (groups-10*high)<<8
}

// AppendInts appends an array of integers, or null.
func AppendInts[T Integer](dst []byte, values []T) []byte {
	if values == nil {
		return append(dst, "null"...)
	}
	start := len(dst)
	for _, n := range values {
		if dst = append(dst, ','); ^T(0) < 0 {
			dst = AppendInt(dst, int64(n))
		} else {
			dst = AppendUint(dst, uint64(n))
		}
	}
	return CloseArray(dst, start)
}

// AppendFloat appends the shortest number that reads back as f in a float of
// size bits. It has an exponent only below 1e-21 and from 1e21.
func AppendFloat(dst []byte, f float64, size int) ([]byte, error) {
	abs := math.Abs(f)
	if size == 64 && abs < 1e9 {
		// Prices and positions have at most six places. No other decimal of 15
		// digits reads back as the same float64, so this one is the shortest.
		if micros := int64(abs*1e6 + 0.5); float64(micros)/1e6 == abs {
			if math.Signbit(f) {
				dst = append(dst, '-')
			}
			return appendMicros(dst, micros), nil
		}
	}
	switch {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return dst, unencodable(ErrRange, "a finite number", strconv.FormatFloat(f, 'g', -1, size))
	case abs >= 1e21 || (abs < 1e-21 && abs != 0):
		return strconv.AppendFloat(dst, f, 'e', -1, size), nil
	default:
		return strconv.AppendFloat(dst, f, 'f', -1, size), nil
	}
}

func appendMicros(dst []byte, micros int64) []byte {
	dst = AppendInt(dst, micros/1e6)
	fraction := eightDigits(uint32(micros%1e6)) >> 8 // a zero, then the six places
	if fraction == 0 {
		return dst
	}
	var text [8]byte
	binary.LittleEndian.PutUint64(text[:], fraction+zeroDigits-('0'-'.'))
	length := (bits.Len64(fraction) + 7) >> 3
	if spare := dst[len(dst):cap(dst)]; len(spare) >= len(text) {
		*(*[8]byte)(spare) = text
		return dst[:len(dst)+length]
	}
	return append(dst, text[:length]...)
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
