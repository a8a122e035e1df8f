package openrtb_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/rtbench/rtbench/openrtb"
)

func TestGetExt(t *testing.T) {
	ext := json.RawMessage(` {"big":9007199254740993, "a":{"b":[0,{"c":null}]}, "x.y":{"":1.10}, "k\u0065y":1,"key":2,"Key":3,"a/b":4}`)
	for path, want := range map[string]string{
		`big`:         `9007199254740993`,
		`a.b`:         `[0,{"c":null}]`,
		`a.b[1].c`:    `null`,
		`["x.y"][""]`: `1.10`,
		`key`:         `2`,
		`["\x4bey"]`:  `3`,
		`["a\/b"]`:    `4`,
		`KEY`:         ``,
		`a.b[2]`:      ``,
		`a.b.0`:       ``,
		`a[0]`:        ``,
		`big.x`:       ``,
	} {
		if got, err := openrtb.GetExt(ext, path); err != nil || string(got) != want {
			t.Errorf("%s: got %s, %v; want %s", path, got, err, want)
		}
	}
	if got, err := openrtb.GetExt(nil, "a"); got != nil || err != nil {
		t.Errorf("no ext: got %s, %v", got, err)
	}
	if n := testing.AllocsPerRun(10, func() { _, _ = openrtb.GetExt(ext, "a.b[1].c") }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// guardedExt returns text with spare capacity, and checks at the end of the test
// that nothing wrote to either.
func guardedExt(t *testing.T, text string) json.RawMessage {
	whole := text + strings.Repeat("#", 256)
	buf := []byte(whole)
	t.Cleanup(func() {
		if string(buf) != whole {
			t.Errorf("the input %s became %s", text, buf)
		}
	})
	return buf[:len(text)]
}

func TestSetExt(t *testing.T) {
	for _, tc := range []struct {
		ext, path string
		value     any
		want      string
	}{
		{``, `a.b`, 1, `{"a":{"b":1}}`},
		{`null`, `a[0].b`, "<&>", `{"a":[{"b":"<&>"}]}`},
		{`[]`, `a`, nil, `{"a":null}`},
		{`{ }`, `["q\"\n."]`, true, `{"q\"\n.":true }`},
		{`{"z":9007199254740993,"a":1.10}`, `n`, 0.5, `{"z":9007199254740993,"a":1.10,"n":0.5}`},
		{`{ "z" : 1e2 , "a" : 1 , "y":"\u00e9" } `, `a`, json.RawMessage(`[1.0]`), `{ "z" : 1e2 , "a" : [1.0] , "y":"\u00e9" } `},
		{`{"a":null}`, `a.b`, map[string]string{"k": "<"}, `{"a":{"b":{"k":"<"}}}`},
		{`{"a":[1, 2]}`, `a[0]`, 3, `{"a":[3, 2]}`},
		{`{"a":[1, 2]}`, `a[2]`, 3, `{"a":[1, 2,3]}`},
		{`{"a":1,"b":2,"\u0061":3,"A":4}`, `a`, 5, `{"b":2,"\u0061":5,"A":4}`},
		{`{"a":{"x":1,"y":2},"a":{}}`, `a.x`, 3, `{"a":{"y":2},"a":{"x":3}}`},
	} {
		got, err := openrtb.SetExt(guardedExt(t, tc.ext), tc.path, tc.value)
		if err != nil || string(got) != tc.want {
			t.Errorf("set %s in %s: got %s, %v; want %s", tc.path, tc.ext, got, err, tc.want)
		}
	}
}

func TestSetExtRefuses(t *testing.T) {
	for _, tc := range []struct {
		ext, path string
		value     any
		want      string
	}{
		{`{"a":{"b":"text"}}`, `a.b.c`, 1, `ext.a.b is a string, not an object`},
		{`{"a.b":[1]}`, `["a.b"].c`, 1, `ext["a.b"] is an array, not an object`},
		{`{"a":{}}`, `a[0]`, 1, `ext.a is an object, not an array`},
		{`{"a":[1]}`, `a[2]`, 1, `ext.a has length 1`},
		{`7`, `a`, 1, `ext is a number`},
		{`{}`, `a`, math.NaN(), `NaN`},
		{`{}`, `a`, json.RawMessage(`1,"b":2`), `"a"`},
		{`{}`, `a`, json.RawMessage(nil), `"a"`},
	} {
		got, err := openrtb.SetExt(guardedExt(t, tc.ext), tc.path, tc.value)
		if err == nil || !strings.Contains(err.Error(), tc.want) || string(got) != tc.ext {
			t.Errorf("set %s in %s: got %s, %v; want it unchanged, and %s", tc.path, tc.ext, got, err, tc.want)
		}
	}
}

func TestDeleteExt(t *testing.T) {
	for _, tc := range []struct{ ext, path, want string }{
		{``, `a`, ``},
		{`{"a":1}`, `a`, `{}`},
		{`{"a":1}`, `a.b`, `{"a":1}`},
		{`{ "a": 1, "b": 1.10, "c": 9007199254740993 }`, `a`, `{ "b": 1.10, "c": 9007199254740993 }`},
		{`{ "a": 1, "b": 1.10, "c": 9007199254740993 }`, `b`, `{ "a": 1, "c": 9007199254740993 }`},
		{`{ "a": 1, "b": 1.10, "c": 9007199254740993 }`, `c`, `{ "a": 1, "b": 1.10 }`},
		{`{"a":1,"\u0061":2,"A":3,"a":4}`, `a`, `{"A":3}`},
		{`{"a":{"x":1},"a":{"x":2,"y":3}}`, `a.x`, `{"a":{},"a":{"y":3}}`},
		{`{"a":[0,1,2]}`, `a[1]`, `{"a":[0,2]}`},
		{`{"":1,"a":2}`, `[0]`, `{"":1,"a":2}`},
		{`{"":1,"a":2}`, `[""]`, `{"a":2}`},
	} {
		got, err := openrtb.DeleteExt(guardedExt(t, tc.ext), tc.path)
		if err != nil || string(got) != tc.want {
			t.Errorf("delete %s in %s: got %s, %v; want %s", tc.path, tc.ext, got, err, tc.want)
		}
	}
}

func TestExtEditsRefuseMalformedInput(t *testing.T) {
	cases := [][2]string{{`{"a":1`, `a`}, {`{"a":1,"b":tru}`, `a`}, {`{"a":1}{}`, `a`}, {` `, `a`}}
	for _, path := range []string{``, `.a`, `a.`, `a..b`, `a[`, `a[]`, `a[-1]`, `a[x]`, `a]`, `a[0]b`, `a.[0]`, `["a]`, `["a"`, `a[99999999999999999999]`} {
		cases = append(cases, [2]string{`{"a":1}`, path})
	}
	for _, tc := range cases {
		ext, path := json.RawMessage(tc[0]), tc[1]
		got, getErr := openrtb.GetExt(ext, path)
		set, setErr := openrtb.SetExt(ext, path, 2)
		left, deleteErr := openrtb.DeleteExt(ext, path)
		if getErr == nil || setErr == nil || deleteErr == nil || got != nil || string(set) != tc[0] || string(left) != tc[0] {
			t.Errorf("%q in %s: got %s, %v; set %s, %v; left %s, %v", path, ext, got, getErr, set, setErr, left, deleteErr)
		}
	}
}

// FuzzExtEdits holds that a value which was set can be got, and that deleting it
// again gives back the very text of an ext that needed nothing created.
func FuzzExtEdits(f *testing.F) {
	f.Add(` { "a" : [ 1 , { "b" : 1.0 } ] , "a":{"c":[]} } `, `a.c[0]`)
	f.Add(`{"a":{"b":9007199254740993}, "z":1 }`, `new`)
	f.Fuzz(func(t *testing.T, text, path string) {
		ext := guardedExt(t, text)
		old, _ := openrtb.GetExt(ext, path)
		set, err := openrtb.SetExt(ext, path, 42)
		if err != nil || strings.ContainsRune(path, '\uFFFD') || strings.Contains(path, `\`) {
			return
		}
		if got, err := openrtb.GetExt(set, path); err != nil || string(got) != "42" || !json.Valid(set) {
			t.Fatalf("%s has %s, %v", set, got, err)
		}
		left, err := openrtb.DeleteExt(set, path)
		if err != nil || !json.Valid(left) {
			t.Fatalf("deleting from %s left %s, %v", set, left, err)
		}
		if old == nil && strings.HasPrefix(text, "{") && !strings.ContainsAny(path, ".[") && string(left) != text {
			t.Fatalf("%s became %s", text, left)
		}
	})
}
