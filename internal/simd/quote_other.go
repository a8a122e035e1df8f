//go:build purego || !amd64

package simd

// AppendString has the contract that escape_amd64.go states.
func AppendString(dst *[]byte, s string) { appendString(dst, s) }

// AppendStrings has the contract that escape_amd64.go states.
func AppendStrings(dst *[]byte, values []string) { appendStrings(dst, values) }

func escapesUnicode() bool { return false }
