package rawjson

import (
	"slices"
	"testing"
)

func TestCursorTokens(t *testing.T) {
	var got []string
	for c := NewCursor([]byte(` { "a\"" : [ 1.5e3,"]" , {} ],"b":null } `)); c.Peek() != 0; {
		token := string(c.Token())
		if separator := c.Separator(); separator != 0 {
			token += string(separator)
		}
		got = append(got, token)
	}
	want := []string{`{`, `"a\"":`, `[`, `1.5e3,`, `"]",`, `{`, `}`, `],`, `"b":`, `null`, `}`}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCursorAgreesWithMembers(t *testing.T) {
	text := []byte(` { "a\"" : [ 1, {"}":2} ] , "":"x","n":-0.5 } `)
	c := NewCursor(text)
	c.Token()
	for it := Members(text); it.Next(); {
		start := c.Pos
		key, value := c.Key(), c.Value()
		if !slices.Equal(key, it.Key()) || !slices.Equal(value, it.Value()) || start != it.Start || c.End != it.End {
			t.Errorf("got %s=%s from %d to %d, want %s=%s", key, value, start, c.End, it.Key(), it.Value())
		}
	}
	if c.More() || c.Peek() != '}' {
		t.Errorf("ended at %q", c.Peek())
	}
}

func TestCursorEndsOnBrokenText(t *testing.T) {
	const whole = `{"a\\":[1,"x\"",{"b":tru}],#` + "\x00" + `"c":}`
	for i := range whole {
		for _, text := range []string{whole[:i], whole[i:]} {
			for _, read := range []func(*Cursor) []byte{(*Cursor).Token, (*Cursor).Key, (*Cursor).Value} {
				c := NewCursor([]byte(text))
				for range len(text) + 1 {
					read(&c)
				}
				if c.Pos != len(text) || c.More() {
					t.Errorf("%q: stuck at %d", text, c.Pos)
				}
			}
		}
	}
}
