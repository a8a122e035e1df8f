package jsonrt

import "github.com/rtbench/rtbench/internal/simd"

// AppendString appends s as a JSON string. Invalid UTF-8 becomes U+FFFD, and
// '<', '>' and '&' stay as they are.
func AppendString(dst []byte, s string) []byte {
	simd.AppendString(&dst, s)
	return dst
}

// AppendStrings appends an array of strings, or null.
func AppendStrings(dst []byte, values []string) []byte {
	if values == nil {
		return append(dst, "null"...)
	}
	simd.AppendStrings(&dst, values)
	return dst
}

// AppendStringInString appends the JSON text of s as a string, for the tag option "string".
func AppendStringInString(dst []byte, s string) []byte {
	start := len(dst)
	dst = AppendString(dst, s)
	return quoteTail(dst, start)
}

// quoteTail replaces dst[start:] by its JSON string.
func quoteTail(dst []byte, start int) []byte {
	end := len(dst)
	dst = AppendString(dst, asString(dst[start:]))
	return append(dst[:start], dst[end:]...)
}
