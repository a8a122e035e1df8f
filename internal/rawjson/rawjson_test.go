package rawjson

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestIter(t *testing.T) {
	for _, tc := range []struct {
		text     string
		open     func([]byte) Iter
		want     []string
		complete bool
	}{
		{`{}`, Members, nil, true},
		{` { "a" : 1 , "b\"":[{"}":"]"}],"":null } `, Members, []string{`a=1`, `b\"=[{"}":"]"}]`, `=null`}, true},
		{`[-1.5E+3, "a\\", {} ,true]`, Elements, []string{`=-1.5E+3`, `="a\\"`, `={}`, `=true`}, true},
		{`[1]`, Members, nil, false},
		{``, Elements, nil, false},
		{`{"a":1,}`, Members, []string{`a=1`}, false},
		{`{"a":1 "b":2}`, Members, []string{`a=1`}, false},
		{`{"a":1}x`, Members, []string{`a=1`}, false},
		{`{"a":}`, Members, nil, false},
		{`["a\"]`, Elements, nil, false},
	} {
		var got []string
		it := tc.open([]byte(tc.text))
		for it.Next() {
			got = append(got, string(it.Key())+"="+string(it.Value()))
		}
		if !slices.Equal(got, tc.want) || it.Complete() != tc.complete {
			t.Errorf("%s: got %q, complete %v; want %q, %v", tc.text, got, it.Complete(), tc.want, tc.complete)
		}
	}
}

// lookup holds Members and Equal to the exact name, as LookupFold does to any case.
func lookup(object []byte, name string) []byte {
	var value []byte
	it := Members(object)
	for it.Next() {
		if Equal(it.Key(), name) {
			value = it.Value()
		}
	}
	if !it.Complete() {
		return nil
	}
	return value
}

func TestLookup(t *testing.T) {
	for _, tc := range []struct{ object, exact, folded string }{
		{`{"eids":1,"eids":2}`, `2`, `2`},
		{`{"e\u0069ds":1}`, `1`, `1`},
		{`{"eids":1,"EIDS":2}`, `1`, `1`},
		{`{"Eids":1,"EIDS":2}`, ``, `2`},
		{`{"eid\u017f":1}`, ``, `1`},
		{`{"eid":1,"eidss":2,"x":{"eids":3}}`, ``, ``},
		{`{"eids":1,`, ``, ``},
	} {
		exact, folded := lookup([]byte(tc.object), "eids"), LookupFold([]byte(tc.object), "eids")
		if string(exact) != tc.exact || string(folded) != tc.folded {
			t.Errorf("%s: got %s and %s, want %s and %s", tc.object, exact, folded, tc.exact, tc.folded)
		}
	}
}

func TestStringEndAtEveryOffset(t *testing.T) {
	for n := range 40 {
		for _, escape := range []string{``, `\"`, `\\`, `\\\"`} {
			s := `"` + strings.Repeat("x", n) + escape + `"`
			if got := StringEnd([]byte(s+`,"another string"`), 0); got != len(s) {
				t.Errorf("%s ends at %d, want %d", s, got, len(s))
			}
			if got := StringEnd([]byte(s[:len(s)-1]), 0); got != -1 {
				t.Errorf("%s without its last quote ends at %d", s, got)
			}
		}
	}
}

func TestContainerEndAgreesWithABytewiseWalk(t *testing.T) {
	bytewise := func(text []byte) int {
		depth, quoted := 0, false
		for i := 0; i < len(text); i++ {
			switch c := text[i]; {
			case c == '"':
				quoted = !quoted
			case quoted && c == '\\':
				i++
			case quoted:
			case c == '{' || c == '[':
				depth++
			case c == '}' || c == ']':
				if depth--; depth == 0 {
					return i + 1
				}
			}
		}
		return -1
	}
	const alphabet = `""\\{}[]]aZz|;` + "\x00\xa2\xdc\xfb\xfd"
	random := rand.New(rand.NewPCG(1, 0))
	for range 100_000 {
		text := []byte("[{")
		for range random.IntN(48) {
			text = append(text, alphabet[random.IntN(len(alphabet))])
		}
		if got, want := ValueEnd(text, 0), bytewise(text); got != want {
			t.Fatalf("%q ends at %d, want %d", text, got, want)
		}
	}
}

func TestWalkingDoesNotAllocate(t *testing.T) {
	text := []byte(`{"a":[1,{"b":"c"}],"G\u0044PR":"1"}`)
	if n := testing.AllocsPerRun(10, func() { LookupFold(text, "gdpr") }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// FuzzAgainstEncodingJSON walks every input, and compares those that are valid.
func FuzzAgainstEncodingJSON(f *testing.F) {
	const seed = `{"a\ud83d\ude00\ud83dx":[1,"\\",{"b":null}], "\u212a\n\/":-1e3,"é` + "\xff" + `":"\"","a":1,"a":2}`
	for i := range len(seed) + 1 {
		f.Add([]byte(seed[:i]))
		f.Add([]byte(seed[i:]))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		Unescape(text)
		got := map[string][]byte{}
		it := Members(text)
		for it.Next() {
			got[string(Unescape(it.Key()))] = it.Value()
		}
		var want map[string]json.RawMessage
		if json.Unmarshal(text, &want) != nil || want == nil {
			return
		}
		if !it.Complete() || len(got) != len(want) {
			t.Fatalf("got %q, want %q", got, want)
		}
		for name, value := range want {
			if !bytes.Equal(got[name], value) || !bytes.Equal(lookup(text, name), value) {
				t.Errorf("%q: walked %s, looked up %s, want %s", name, got[name], lookup(text, name), value)
			}
			var back string
			if err := json.Unmarshal(AppendString(nil, name), &back); err != nil || back != name {
				t.Errorf("%q came back as %q, %v", name, back, err)
			}
		}
	})
}

func TestEmpty(t *testing.T) {
	for text, want := range map[string]bool{
		"{}": true, "[]": true, " {\n} ": true, "[ ]\t": true,
		"": false, "{": false, "{]": false, "[}": false, "{}}": false, "[[]]": false, `""`: false, `{"a":1}`: false,
	} {
		if got := Empty([]byte(text)); got != want {
			t.Errorf("Empty(%q) = %t", text, got)
		}
	}
}
