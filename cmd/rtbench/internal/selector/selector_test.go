package selector

import (
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/rtbench/rtbench/internal/sample"
)

const record = `{"id":"old", "imp":[ {"id":"1","bidfloor":0.50,"w":[1, 2]}, {"id":"2","w":[3]} ], "i\u0064":"r",
	"ext":{"a.b":9007199254740993, "s":"x \" y", "bad":"` + "\xff" + `"}, "nil":null, "none":[]}`

func mustNew(t *testing.T, list string) *Selector {
	t.Helper()
	columns, err := Parse(list)
	if err != nil {
		t.Fatal(err)
	}
	return New(columns, Options{})
}

func jsonOf(s *Selector, record []byte) (rows []byte) {
	s.Rows(record, nil, func() { rows = s.AppendJSON(rows) })
	return rows
}

func csvOf(s *Selector, rows, record []byte) []byte {
	s.Rows(record, nil, func() { rows = s.AppendCSV(rows) })
	return rows
}

func TestJSON(t *testing.T) {
	for list, want := range map[string]string{
		"id":                          `{"id":"r"}`,
		".id, x=.imp[1].id":           `{"id":"r","x":"2"}`,
		"imp[0].bidfloor,imp[2].id":   `{"imp[0].bidfloor":0.50,"imp[2].id":null}`,
		"imp[].bidfloor":              `{"imp[].bidfloor":[0.50,null]}`,
		"a=imp[*].w[],b=imp[].w[1]":   `{"a":[1,2,3],"b":[2,null]}`,
		"imp.id,none.id":              `{"imp.id":["1","2"],"none.id":null}`,
		"none[],gone[].x,id[]":        `{"none[]":[],"gone[].x":[],"id[]":[]}`,
		"imp[0],imp[0].id":            `{"imp[0]":{"id":"1","bidfloor":0.50,"w":[1,2]},"imp[0].id":"1"}`,
		`ext["a.b"]`:                  `{"ext[\"a.b\"]":9007199254740993}`,
		"ext":                         `{"ext":{"a.b":9007199254740993,"s":"x \" y","bad":"` + "\uFFFD" + `"}}`,
		"nil,nil.x,id.x,ID,a=id,b=id": `{"nil":null,"nil.x":null,"id.x":null,"ID":null,"a":"r","b":"r"}`,
	} {
		s := mustNew(t, list)
		jsonOf(s, []byte(`{"gone":[{"x":1}],"ID":1,"none":[{"id":1}]}`)) // must leave no trace
		if got := string(jsonOf(s, []byte(record))); got != want+"\n" {
			t.Errorf("%s: got %s, want %s", list, got, want)
		}
	}
}

func TestLastOfARepeatedKeyCounts(t *testing.T) {
	const record = `{"a":[{"b":1},{"b":2}],"c":[{"d":1},{"d":[2],"e":0,"d":3},{}],"a":{"b":4},"f":{"g":5},"f":{}}`
	const want = `{"a.b":4,"c[].d":[1,3,null],"c[1].d[]":[],"f.g":null,"f":{}}` + "\n"
	if got := string(jsonOf(mustNew(t, "a.b,c[].d,c[1].d[],f.g,f"), []byte(record))); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBadPaths(t *testing.T) {
	for list, want := range map[string]string{
		"":        "byte 1: want a key",
		"a,":      "byte 3: want a key",
		"a..b":    "byte 3: want a key",
		"a[":      `want a closing "]"`,
		`a["b]`:   `want a closing "]"`,
		"a[-1]":   "byte 3: want [], an index",
		"a[0]b":   `byte 5: want "."`,
		"a b":     `want "."`,
		"a=b,a":   `two columns are named "a"`,
		`a["\x"]`: "a quoted",
	} {
		if _, err := Parse(list); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q): got %v, want %q", list, err, want)
		}
	}
}

func TestCSV(t *testing.T) {
	s := mustNew(t, "id,nil,imp[].id,@=ext.s,imp[0].bidfloor")
	const want = `id,nil,imp[].id,"'@",imp[0].bidfloor` + "\n" + `r,,"[""1"",""2""]","x "" y",0.50` + "\n"
	if got := string(csvOf(s, s.AppendCSVHeader(nil), []byte(record))); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCSVCellsStayText(t *testing.T) {
	s := mustNew(t, "v")
	for value, want := range map[any]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@a": "'@a", "\t1": "'\t1", "\r1": "'\r1", " \n=1": "' \n=1", "＝1": "'＝1",
		-1.5: "-1.5", true: "true", "a=1": "a=1", "a;=1": "a;=1", "a,\"b\"\nc": "a,\"b\"\nc", "": "", nil: "",
	} {
		text, _ := json.Marshal(map[string]any{"v": value})
		row := string(csvOf(s, nil, text))
		for _, separator := range ",;" {
			r := csv.NewReader(strings.NewReader(row))
			r.Comma = separator
			if got, err := r.Read(); err != nil || len(got) != 1 || got[0] != want {
				t.Errorf("%q split at %c: got %q, %v; want %q", value, separator, got, err, want)
			}
		}
	}
}

func BenchmarkAppendJSON(b *testing.B) {
	columns, err := Parse("id,site.domain,device.geo.country,imp[0].bidfloor")
	if err != nil {
		b.Fatal(err)
	}
	s, records := New(columns, Options{}), sample.Requests(1, 200)
	b.SetBytes(int64(len(slices.Concat(records...))))
	var line []byte
	for b.Loop() {
		for _, record := range records {
			s.Rows(record, nil, func() { line = s.AppendJSON(line[:0]) })
		}
	}
}
