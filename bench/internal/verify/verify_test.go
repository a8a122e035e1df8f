package verify

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"
)

type item struct {
	N *int `json:"n"`
}

type document struct {
	Text   string          `json:"text"`
	Items  []item          `json:"items"`
	Tags   map[string]any  `json:"tags"`
	When   time.Time       `json:"when"`
	Ext    json.RawMessage `json:"ext"`
	Hidden int             `json:"-"`
}

func TestDiff(t *testing.T) {
	moment := time.Unix(1e9, 0)
	for _, test := range []struct {
		got, want document
		message   string
	}{
		{document{Items: []item{}, Hidden: 1}, document{Tags: map[string]any{}}, "<nil>"},
		{document{When: moment}, document{When: moment.UTC()}, "<nil>"},
		{document{Ext: []byte(`{"a": "\u003c"}`)}, document{Ext: []byte(`{"a":"<"}`)}, "<nil>"},
		{document{Ext: []byte(`null`)}, document{}, "<nil>"},
		{document{Text: "a"}, document{Text: "b"}, `text is "a", want "b"`},
		{document{Items: []item{{}, {}}}, document{Items: []item{{}, {new(0)}}}, "items[1].n is absent, want 0"},
		{document{}, document{Items: []item{{}}}, "items is of length 0, want of length 1"},
		{document{Tags: map[string]any{"k": 1.0}}, document{Tags: map[string]any{"k": "1"}}, `tags.k is 1, want "1"`},
		{document{Ext: []byte(`[1]`)}, document{Ext: []byte(`[2]`)}, `ext is "[1]", want "[2]"`},
	} {
		if message := fmt.Sprint(Diff(&test.got, &test.want)); message != test.message {
			t.Errorf("got %s, want %s", message, test.message)
		}
	}
}

func TestDiffAcrossCopiedTypes(t *testing.T) {
	type level int
	type itemCopy struct {
		N *level `json:"n"`
	}
	if err := Diff(itemCopy{new(level(3))}, item{new(3)}); err != nil {
		t.Error(err)
	}
	if Diff(itemCopy{new(level(4))}, item{new(3)}) == nil || Diff(struct{}{}, item{}) == nil {
		t.Error("a copy with another value or other fields passed")
	}
}

func TestEquivalent(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want bool
	}{
		{`{"a":1,"b":[2.50]}`, `{"b":[25e-1], "a":1.0, "c":null}`, true},
		{`9007199254740993`, `9007199254740992`, false},
		{`{"a":0}`, `{}`, false},
		{`{"a":[]}`, `{"a":{}}`, false},
		{`[1,2]`, `[2,1]`, false},
		{`1`, `{}`, false},
		{`{}`, `{} x`, false},
	} {
		if Equivalent([]byte(test.a), []byte(test.b)) != test.want || Equivalent([]byte(test.b), []byte(test.a)) != test.want {
			t.Errorf("Equivalent(%s, %s) is not %v", test.a, test.b, test.want)
		}
	}
}
