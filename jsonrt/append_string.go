package jsonrt

import (
	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/internal/rawjson"
	"github.com/rtbench/rtbench/internal/simd"
)

// AppendString appends s as a JSON string. Invalid UTF-8 becomes U+FFFD, and
// '<', '>' and '&' stay as they are.
func AppendString(dst []byte, s string) []byte { return rawjson.AppendString(dst, s) }

// AppendStrings appends an array of strings, or null.
func AppendStrings(dst []byte, values []string) []byte {
	if values == nil {
		return append(dst, "null"...)
	}
	start := len(dst)
	if end := simd.QuoteEach(dst, values); end > 0 {
		return CloseArray(dst[:end], start)
	}
	for _, s := range values {
		dst = AppendString(append(dst, ','), s)
	}
	return CloseArray(dst, start)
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
	dst = AppendString(dst, mem.AsString(dst[start:]))
	return append(dst[:start], dst[end:]...)
}
