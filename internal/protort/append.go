package protort

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unicode/utf8"

	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/jsonrt"
)

func appendTag(dst []byte, number int, t wireType) []byte {
	return binary.AppendUvarint(dst, uint64(number)<<3|uint64(t))
}

// Open starts a field whose length is not known yet. Pass the length of the result
// to [Close], once the value has been appended.
func Open(dst []byte, number int) []byte { return append(appendTag(dst, number, wireBytes), 0) }

// Close writes the length of the field whose value begins at start. Open left one
// byte for it, so a longer value moves. That costs less than a pass to measure it.
func Close(dst []byte, start int) []byte {
	if n := len(dst) - start; n < 0x80 {
		dst[start-1] = byte(n)
		return dst
	}
	return closeLong(dst, start)
}

func closeLong(dst []byte, start int) []byte {
	n := len(dst) - start
	extra := (bits.Len(uint(n)) - 1) / 7
	dst = append(dst, make([]byte, extra)...)
	copy(dst[start+extra:], dst[start:])
	binary.PutUvarint(dst[start-1:], uint64(n))
	return dst
}

// IsInt32 reports whether the schema's integers can hold n.
func IsInt32[T ~int](n T) bool { return T(int32(n)) == n }

// IsFlag reports whether a bool can hold n.
func IsFlag[T ~int](n T) bool { return uint(n) <= 1 }

// AreInt32 is [IsInt32] for a list.
func AreInt32[T ~int](list []T) bool {
	for _, n := range list {
		if !IsInt32(n) {
			return false
		}
	}
	return true
}

// AppendInt appends an integer or a bool.
func AppendInt(dst []byte, number, n int) []byte {
	return binary.AppendUvarint(appendTag(dst, number, wireVarint), uint64(n))
}

// AppendInts appends a packed list, which must not be empty.
func AppendInts[T ~int](dst []byte, number int, list []T) []byte {
	dst = Open(dst, number)
	start := len(dst)
	for _, n := range list {
		dst = binary.AppendUvarint(dst, uint64(n))
	}
	return Close(dst, start)
}

// AppendDouble appends f, or fails if the decoder would refuse it.
func AppendDouble(dst []byte, number int, f float64) ([]byte, error) {
	if math.IsNaN(f - f) {
		return dst, notFinite(f).unencodable()
	}
	return binary.LittleEndian.AppendUint64(appendTag(dst, number, wireFixed64), math.Float64bits(f)), nil
}

func (bad *fault) unencodable() error {
	return &jsonrt.Error{Offset: -1, Want: bad.want, Found: bad.found, Err: bad.cause}
}

// AppendString appends s. Invalid UTF-8, for which other readers would refuse the
// whole message, becomes U+FFFD.
func AppendString(dst []byte, number int, s string) []byte {
	if utf8.ValidString(s) {
		return appendBytes(dst, number, mem.AsBytes(s))
	}
	dst = Open(dst, number)
	return Close(appendRepaired(dst, s), len(dst))
}

// AppendStrings appends a list of strings.
func AppendStrings(dst []byte, number int, list []string) []byte {
	for _, s := range list {
		dst = AppendString(dst, number, s)
	}
	return dst
}

func appendBytes(dst []byte, number int, value []byte) []byte {
	return append(binary.AppendUvarint(appendTag(dst, number, wireBytes), uint64(len(value))), value...)
}
