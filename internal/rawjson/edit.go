package rawjson

import "bytes"

// Rewrite passes each item of an object or array to edit, and returns the text
// with the value that edit gave in its place, or without the item where it gave
// nil. Everything else keeps its spelling. If nothing changed, the result is
// text itself; otherwise it is new memory. The text must be valid.
func Rewrite(text []byte, edit func(index int, key, value []byte) []byte) []byte {
	it := items(text)
	var out []byte // nil until the first change
	opening, kept := it.End, 0
	var indent []byte // the white space before the first item
	for index, previousEnd := 0, opening; it.Next(); index, previousEnd = index+1, it.End {
		separator := text[previousEnd:it.Start]
		if index == 0 {
			indent = separator
		}
		value := edit(index, it.Key(), it.Value())
		if out == nil && !bytes.Equal(value, it.Value()) {
			out = append(make([]byte, 0, len(text)-len(it.Value())+len(value)), text[:previousEnd]...)
		}
		if value == nil {
			continue
		}
		if kept++; kept == 1 {
			separator = indent
		}
		if out != nil {
			out = append(out, separator...)
			out = append(out, text[it.Start:it.ValueStart]...)
			out = append(out, value...)
		}
	}
	if out == nil {
		return text
	}
	return append(out, text[it.End:]...)
}

// Add returns a copy of a valid object or array with one more item at its end.
// The name is that of the new member, and is ignored for an array.
func Add(text []byte, name string, value []byte) []byte {
	body := Trim(text)
	closer := body[len(body)-1]
	last := len(bytes.TrimRight(text[:bytes.LastIndexByte(text, closer)], " \t\r\n"))
	out := append(make([]byte, 0, len(text)+len(`,"":`)+len(name)+len(value)), text[:last]...)
	if !Empty(text) {
		out = append(out, ',')
	}
	if closer == '}' {
		out = append(AppendString(out, name), ':')
	}
	return append(append(out, value...), text[last:]...)
}

// Without is Rewrite that drops the members with this name, in any letter case.
func Without(object []byte, name string) []byte {
	return Rewrite(object, func(_ int, key, value []byte) []byte {
		if EqualFold(key, name) {
			return nil
		}
		return value
	})
}

// AppendCompact appends valid text without the white space between its tokens.
func AppendCompact(dst, text []byte) []byte {
	start := 0
	for i := 0; i < len(text); i++ {
		if c := text[i]; c == '"' {
			i = StringEnd(text, i) - 1
		} else if c <= ' ' {
			dst, start = append(dst, text[start:i]...), i+1
		}
	}
	return append(dst, text[start:]...)
}

// Empty reports whether text is an object or array without items.
func Empty(text []byte) bool {
	if text = Trim(text); len(text) < 2 || text[0] != '{' && text[0] != '[' {
		return false
	}
	last := len(text) - 1
	return SkipSpace(text, 1) == last && text[last] == text[0]+2 // the closer, in ASCII
}

func items(text []byte) Iter {
	if KindOf(text) == Array {
		return Elements(text)
	}
	return Members(text)
}
