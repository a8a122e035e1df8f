package native

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/rtbench/rtbench/internal/jsonpath"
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

// document is a Request or a Response.
type document interface {
	// isBare is true if the markup can't be a wrapper.
	isBare() bool
}

func (r *Request) isBare() bool  { return len(r.Assets) > 0 || r.Unknown == nil }
func (r *Response) isBare() bool { return len(r.Assets) > 0 || r.Unknown == nil }

// decodeMarkup decodes text in any of its forms. It also returns
// the value for the field Wrapper.
func decodeMarkup[T document](text []byte, decode func([]byte) (T, error)) (markup T, wrapper string, err error) {
	text = unquote(text)
	// Most markup is bare, and takes this one pass.
	if !bytes.HasPrefix(text, []byte(`{"`+wrapperKey+`"`)) {
		if markup, err = decode(text); err == nil && markup.isBare() {
			return markup, "", nil
		}
	}
	outer := bytes.TrimPrefix(text, []byte("\uFEFF"))
	inner, offset := wrapped(outer)
	if inner == nil || len(text) > jsonrt.DefaultMaxBytes || jsonrt.Check(outer) != nil {
		markup, err = decode(text)
		return markup, "", err
	}
	wrapper = emptiedWrapper(outer)
	inner = unquote(inner)
	if markup, err = decode(inner); err != nil || !markup.isBare() {
		if nested, nestedOffset := wrapped(inner); nested != nil {
			err = &jsonrt.Error{Offset: nestedOffset, Path: wrapperKey, Want: "assets", Found: "a second wrapper", Err: jsonrt.ErrType}
		}
	}
	if e, ok := errors.AsType[*jsonrt.Error](err); ok {
		e.Offset += len(text) - len(outer) + offset
		e.Path = jsonpath.Join(wrapperKey, e.Path)
	}
	return markup, wrapper, err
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

// emptiedWrapper returns a wrapper without its markup.
func emptiedWrapper(outer []byte) string {
	if it := rawjson.Members(outer); it.Next() && !it.Next() {
		return "{}"
	}
	rest := rawjson.Without(outer, wrapperKey)
	if rawjson.Empty(rest) {
		return "{}"
	}
	return string(rawjson.Trim(rest))
}
