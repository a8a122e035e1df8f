package jsonrt

import (
	"bytes"
	"encoding"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rtbench/rtbench/internal/mem"
)

// Entry is a member of a map that is being encoded.
type Entry[V any] struct {
	Key   string
	Value V
}

// SortEntries orders the members of a map by key, as encoding/json does.
func SortEntries[V any](entries []Entry[V]) {
	slices.SortFunc(entries, func(a, b Entry[V]) int { return strings.Compare(a.Key, b.Key) })
}

// FormatKey returns the key that stands for an integer.
func FormatKey[T Integer](key T) string {
	if key < 0 {
		return strconv.FormatInt(int64(key), 10)
	}
	return strconv.FormatUint(uint64(key), 10)
}

// MarshalKey returns the key that stands for v.
func MarshalKey(v encoding.TextMarshaler) (string, error) {
	text, err := v.MarshalText()
	if err != nil {
		return "", hookFailed(err)
	}
	return string(text), nil
}

func hookFailed(err error) error {
	return unencodable(hookError{err}, "a value that can be marshaled", "one that cannot")
}

// AppendAny appends v. Types other than those that [Reader.Any] makes, and the
// common integers, go through encoding/json.
func AppendAny(dst []byte, v any) ([]byte, error) { return appendAny(dst, v, 0) }

func appendAny(dst []byte, v any, depth int) ([]byte, error) {
	switch v := v.(type) {
	case nil:
		return append(dst, "null"...), nil
	case string:
		return AppendString(dst, v), nil
	case float64:
		return AppendFloat(dst, v, 64)
	case int:
		return AppendInt(dst, int64(v)), nil
	case int64:
		return AppendInt(dst, v), nil
	case bool:
		return strconv.AppendBool(dst, v), nil
	case []any:
		if v != nil {
			return appendAnyArray(dst, v, depth+1)
		}
	case map[string]any:
		if v != nil {
			return appendAnyObject(dst, v, depth+1)
		}
	}

	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return dst, unencodable(hookError{err}, "a value that JSON can hold", fmt.Sprintf("a %T", v))
	}
	return AppendRaw(dst, text.Bytes())
}

func appendAnyArray(dst []byte, elements []any, depth int) (_ []byte, err error) {
	if err := CheckDepth(depth); err != nil {
		return dst, err
	}
	start := len(dst)
	for i, v := range elements {
		if dst, err = appendAny(append(dst, ','), v, depth); err != nil {
			return dst, InElement(err, i)
		}
	}
	return CloseArray(dst, start), nil
}

func appendAnyObject(dst []byte, m map[string]any, depth int) (_ []byte, err error) {
	if err := CheckDepth(depth); err != nil {
		return dst, err
	}
	entries := make([]Entry[any], 0, 8)
	for key, v := range m {
		entries = append(entries, Entry[any]{key, v})
	}
	SortEntries(entries)

	start := len(dst)
	for _, entry := range entries {
		dst = append(AppendString(append(dst, ','), entry.Key), ':')
		if dst, err = appendAny(dst, entry.Value, depth); err != nil {
			return dst, InMember(err, entry.Key)
		}
	}
	return CloseObject(dst, start), nil
}

// AppendMarshaled appends what v makes of itself, which must be one JSON value.
func AppendMarshaled(dst []byte, v json.Marshaler) ([]byte, error) {
	text, err := v.MarshalJSON()
	switch {
	case err != nil:
		return dst, hookFailed(err)
	case len(text) == 0:
		return dst, unencodable(ErrSyntax, "a value from MarshalJSON", "nothing")
	}
	return AppendRaw(dst, text)
}

// AppendText appends the text of v as a string.
func AppendText(dst []byte, v encoding.TextMarshaler) ([]byte, error) {
	text, err := v.MarshalText()
	if err != nil {
		return dst, hookFailed(err)
	}
	return AppendString(dst, mem.AsString(text)), nil
}

// AppendTime appends t in RFC 3339 form.
func AppendTime(dst []byte, t time.Time) ([]byte, error) {
	out, err := t.AppendText(append(dst, '"'))
	if err != nil {
		return dst, unencodable(ErrRange, "a time that RFC 3339 can express", t.Format(time.RFC3339))
	}
	return append(out, '"'), nil
}

// AppendBytes appends b as a base64 string, or null.
func AppendBytes(dst, b []byte) []byte {
	if b == nil {
		return append(dst, "null"...)
	}
	return append(base64.StdEncoding.AppendEncode(append(dst, '"'), b), '"')
}
