package native

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/rtbench/rtbench/internal/rawjson"
	"github.com/rtbench/rtbench/jsonrt"
)

const wrapperKey = "native"

// Text returns the markup for an impression's native.request, inside Wrapper if
// that is set. AppendJSON never wraps.
func (r *Request) Text() (string, error) {
	markup, err := r.AppendJSON(nil)
	if err != nil || r == nil {
		return string(markup), err
	}
	return wrap(markup, r.Wrapper)
}

// Text returns the markup for a bid's adm, inside Wrapper if that is set.
// AppendJSON never wraps.
func (r *Response) Text() (string, error) {
	markup, err := r.AppendJSON(nil)
	if err != nil || r == nil {
		return string(markup), err
	}
	return wrap(markup, r.Wrapper)
}

func wrap(markup []byte, wrapper string) (string, error) {
	if wrapper == "" {
		return string(markup), nil
	}
	outer := []byte(wrapper)
	if rawjson.KindOf(outer) != rawjson.Object || jsonrt.Check(outer) != nil {
		return "", fmt.Errorf("native: Wrapper is not a JSON object: %.32q", wrapper)
	}
	return string(rawjson.Add(outer, wrapperKey, markup)), nil
}

// decodeMarkup decodes text in any of its forms. If it is wrapped, outer is the whole wrapper.
func decodeMarkup[T any](text []byte, decode func([]byte) (*T, error)) (markup *T, outer []byte, err error) {
	text = unquote(text)
	outer = bytes.TrimPrefix(text, []byte("\uFEFF"))
	inner, offset := wrapped(outer)
	if inner == nil || len(text) > jsonrt.DefaultMaxBytes || jsonrt.Check(outer) != nil {
		markup, err = decode(text)
		return markup, nil, err
	}
	inner = unquote(inner)
	if nested, nestedOffset := wrapped(inner); nested != nil {
		err = &jsonrt.Error{Offset: nestedOffset, Path: wrapperKey, Want: "assets", Found: "a second wrapper", Err: jsonrt.ErrType}
	} else {
		markup, err = decode(inner)
	}
	if e, ok := errors.AsType[*jsonrt.Error](err); ok {
		e.Offset += len(text) - len(outer) + offset
		e.Path = strings.TrimSuffix(wrapperKey+"."+e.Path, ".")
	}
	return markup, outer, err
}

// unquote returns what a JSON string says, and any other text as it is.
func unquote(text []byte) []byte {
	if inside, ok := rawjson.Inside(rawjson.Trim(text)); ok && jsonrt.Check(text) == nil {
		return rawjson.Unescape(inside)
	}
	return text
}

// wrapped returns the markup inside a wrapper and its offset, or nil. Beside
// assets, a member named native is only an unknown key.
func wrapped(text []byte) (inner []byte, offset int) {
	foundExact := false
	for it := rawjson.Members(text); it.Next(); {
		key, value := it.Key(), it.Value()
		switch kind := rawjson.KindOf(value); {
		case kind == rawjson.Null:
		case rawjson.EqualFold(key, wrapperKey):
			if exact := rawjson.Equal(key, wrapperKey); exact || !foundExact {
				inner, offset, foundExact = value, it.ValueStart, exact
			}
		case rawjson.EqualFold(key, "assets") && (kind != rawjson.Array || !rawjson.Empty(value)),
			rawjson.EqualFold(key, "assetsurl"), rawjson.EqualFold(key, "dcourl"):
			return nil, 0
		}
	}
	return inner, offset
}

// emptiedWrapper returns a wrapper without its markup, or "" for none.
func emptiedWrapper(outer []byte) string {
	rest := rawjson.Without(outer, wrapperKey)
	if rawjson.Empty(rest) {
		return "{}"
	}
	return string(rawjson.Trim(rest))
}
