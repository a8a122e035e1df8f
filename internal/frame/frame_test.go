package frame

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/rtbench/rtbench/internal/sample"
)

var testLimits = Limits{MaxBytes: 200, MaxDepth: 16}

func decodeID(text []byte) (string, error) {
	var v struct{ ID string }
	err := json.Unmarshal(text, &v)
	return v.ID, err
}

// outcomes lists each record as "line:id", "line:bad" or "line:large".
func outcomes(src io.Reader, limits Limits) []string {
	var got []string
	for r := NewReader(src, limits); ; {
		rec, err := r.Next()
		if err != nil {
			if err != io.EOF { //nolint:errorlint // an error that wraps EOF is a failure
				got = append(got, err.Error())
			}
			return got
		}
		Decode(rec, limits, decodeID, func(rec Record, id string, err error) bool {
			if rec.Flaw != nil && rec.Flaw.TooLarge {
				id = "large"
			} else if err != nil {
				id = "bad"
			}
			got = append(got, fmt.Sprintf("%d:%s", rec.Line, id))
			return true
		})
	}
}

// expand turns A, B and C into good records, ' into ", | into a newline, and
// LONG into more than the limit.
var expand = strings.NewReplacer(
	"LONG", strings.Repeat("x", 300), "HALF", strings.Repeat("x", 120),
	"A", `{"id":"a"}`, "B", `{"id":"b"}`, "C", `{"id":"c"}`, "'", `"`, "|", "\n",
).Replace

var cases = []struct{ name, input, want string }{
	{"empty", "", ""},
	{"blank", " |\r|", ""},
	{"lines", "A|B|C|", "1:a 2:b 3:c"},
	{"no last newline", "A|B", "1:a 2:b"},
	{"CRLF and blank lines", "A\r|\r||B\r|C\r|", "1:a 4:b 5:c"},
	{"byte order marks", "\uFEFFA|\uFEFFB|", "1:a 2:b"},
	{"concatenated", "AB C|A|B", "1:a 1:b 1:c 2:a 3:b"},
	{"pretty", "{|  'id': 'a',|  'imp': [|    B|  ]|}|{|  'id': 'c'|}", "1:a 7:c"},
	{"pretty without indent", "A|{'id':'b','imp':[|A,|A|]}|C", "1:a 2:b 6:c"},
	{"comma first", "{'id':'a','x':{}|,'y':1}|B", "1:a 3:b"},
	{"brackets in strings", `{'id':'a','x':'}\'{\\'}B`, "1:a 1:b"},
	{"array", "[A,B,C]", "1:a 1:b 1:c"},
	{"pretty array", "[|  {|    'id': 'a'|  },|  B|]|", "2:a 5:b"},
	{"arrays and lines", "[]|[A]|B|[ C ][A]", "2:a 3:b 4:c 4:a"},

	{"first line cut", "{'id':'x','imp':[|A|B|", "1:bad 2:a 3:b"},
	{"cut before the last line", "A|{'id':|B|", "1:a 2:bad 3:b"},
	{"cut in a string", "A|{'id':'x|B|", "1:a 2:bad 3:b"},
	{"cut in an escape", `{'id':'x\|B|`, "1:bad 2:b"},
	{"cut after a brace", "{'x':{}|A|{|B", "1:bad 2:a 3:bad 4:b"},
	{"cut thrice", "{'x':[|{'x':[|{'x':|A|B", "1:bad 2:bad 3:bad 4:a 5:b"},
	{"cut at the end", "A|{'id'", "1:a 2:bad"},
	{"cut, then garbage", "{'x':|oops|A", "1:bad 2:bad 3:a"},
	{"cut, then an indented line", "{'x':1| A|B", "1:bad 2:a 3:b"},
	{"cut, then glued", "{'id':'x','imA|B|C", "1:bad 2:b 3:c"},
	{"start cut off", "d':1},{'id':'inner'}]}|A|", "1:bad 2:a"},
	{"garbage", "oops|\x00\xff|A|null|42|'s'|}|]|B", "1:bad 2:bad 3:a 4:bad 5:bad 6:bad 7:bad 8:bad 9:b"},
	{"garbage in brackets", "[info] up|A|[1,2,3]|[2026-01-01 10:00:00,123] B|C", "1:bad 2:a 3:bad 4:bad 5:c"},
	{"garbage in braces", "{oops}|{not json|A", "1:bad 2:bad 3:a"},
	{"garbage after a record", "A oops|B}|C", "1:a 1:bad 2:b 2:bad 3:c"},
	{"stray bracket", "A|[|B|C|A", "1:a 3:b 2:bad 4:c 5:a"},
	{"bad among concatenated", "A{'x' 1}B{'x':no}C|A", "1:a 1:bad 1:b 1:bad 1:c 2:a"},
	{"too deep", "{'x':" + strings.Repeat("[", 50) + "|A", "1:bad 2:a"},
	{"depth on one line is the decoder's affair", "{'id':'a','x':" + strings.Repeat("[", 50) + strings.Repeat("]", 50) + "}", "1:a"},

	{"pretty, comma missing", "{|  'imp': [|    A|    B|  ]|}|C", "1:bad 7:c"},
	{"pretty, quote missing", "{|  'id: 1,|  'imp': [|    A|  ]|}|oops|C", "1:bad 7:bad 8:c"},
	{"pretty, bare key", "{|  id: 1,|  'imp': [|    A|  ]|}|C", "1:bad 7:c"},
	{"pretty, cut", "{|  'imp': [|{|  'id': 'a'|}|B", "1:bad 3:a 6:b"},
	{"pretty, closed early", "{|  'id': 'a'|  },|  'imp': [|    B|  ]|}|C", "1:a 3:bad 8:c"},
	{"flat, bad", "{|'x' 1,|'imp': [|A,|B|]|}|C", "1:bad 8:c"},
	{"flat, cut", "{|'x': 1,|{|'id': 'a'|}", "1:bad 3:a"},

	{"array, bad element", "[A,{'x' 1},B,null,C]", "1:a 1:bad 1:b 1:bad 1:c"},
	{"array, bad first element", "[null, A]", "1:bad 1:a"},
	{"array, bad last element", "[A,{'x' 1}]|B", "1:a 1:bad 2:b"},
	{"array, line cut", "[|A,|{'imp':[|B,|C|]", "2:a 3:bad 4:b 5:c"},
	{"array, indented line cut", "[|  A,|  {'id':'x|  B,|  C|]", "2:a 3:bad 4:b 5:c"},
	{"array, comma first", "[A|,{'x':1|,B|]", "1:a 2:bad 3:b"},
	{"array, bad pretty element", "[|  {|    'imp': [|      A|  },|  B|]", "2:bad 6:b"},
	{"array, cuddled", "[{|  'x' 1|}, {|  'id': 'a'|}]", "1:bad 3:a"},
	{"array, comma missing", "[A B,C]", "1:a 1:bad 1:b 1:c"},
	{"array, comma missing at the margin", "[|A,|B|C,|A|]", "2:a 3:b 3:bad 4:c 5:a"},
	{"array, extra commas", "[A,,B,|]", "1:a 1:bad 1:b 1:bad"},
	{"array, unclosed", "[A,|B||", "1:a 2:b 2:bad"},
	{"array, cut", "[A,{'id'", "1:a 1:bad"},
	{"array, cut among lines", "[{'id'|A|B|C", "1:bad 2:a 3:b 4:c"},

	{"large line", "A|{'x':'LONG'}|B|C", "1:a 2:large 3:b 4:c"},
	{"large line, cut", "{'x':'LONG','y':[|A|B", "1:large 2:a 3:b"},
	{"large garbage", "LONG|A", "1:bad 2:a"},
	{"large element", "[A,{'x':'LONG','y':[B,B]},C]", "1:a 1:large 1:c"},
	{"large among concatenated", "A{'x':'LONG'}B|C", "1:a 1:large 1:b 2:c"},
	{"large and pretty", "{|  'x': 'LONG',|  'y': [|    A|  ]|}|B", "1:large 7:b"},
	{"large only with the next line", "{'x':'HALF','y':|{'id':'a','x':'HALF'}|B", "1:bad 2:a 3:b"},
	{"large only as a line", "{'id':'a','x':'HALF'}{'id':'b','x':'HALF'}|C", "1:a 1:b 2:c"},
	{"at the limit", "{'id':'a'" + strings.Repeat(" ", 190) + "}|{'id':'b'" + strings.Repeat(" ", 191) + "}|C", "1:a 2:large 3:c"},
}

func TestRecords(t *testing.T) {
	readers := map[string]func(io.Reader) io.Reader{
		"whole":         func(r io.Reader) io.Reader { return r },
		"byte by byte":  iotest.OneByteReader,
		"data with EOF": iotest.DataErrReader,
	}
	for _, c := range cases {
		for how, wrap := range readers {
			got := strings.Join(outcomes(wrap(strings.NewReader(expand(c.input))), testLimits), " ")
			if got != c.want {
				t.Errorf("%s, read %s: got %q, want %q", c.name, how, got, c.want)
			}
		}
	}
}

const nested = `{"id":"x","imp":[{"id":"1","w":[1,2]},{"id":"2","ext":{"s":"a\"}{\\"}}],"site":{"id":"s"},"t":true}`

func TestEveryTruncationCostsOneRecord(t *testing.T) {
	var pretty bytes.Buffer
	if err := json.Indent(&pretty, []byte(nested), "", "  "); err != nil {
		t.Fatal(err)
	}
	limits := Limits{MaxBytes: 1000, MaxDepth: 16}
	for _, doc := range []string{nested, pretty.String()} {
		for n := 1; n < len(doc); n++ {
			next := 2 + strings.Count(doc[:n], "\n")
			want := []string{"1:bad", fmt.Sprintf("%d:x", next), fmt.Sprintf("%d:x", next+1+strings.Count(doc, "\n"))}
			if got := outcomes(strings.NewReader(doc[:n]+"\n"+doc+"\n"+doc), limits); !slices.Equal(got, want) {
				t.Errorf("cut to %q: got %v, want %v", doc[:n], got, want)
			}
		}
	}
}

func TestDamagedLineSparesItsNeighbours(t *testing.T) {
	const alphabet = `{}[]",:\ x`
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		line := []byte(nested)
		for range 1 + rng.IntN(3) {
			line[rng.IntN(len(line))] = alphabet[rng.IntN(len(alphabet))]
		}
		got := outcomes(strings.NewReader(expand("A|")+string(line)+expand("|B|C|")), testLimits)
		got = slices.DeleteFunc(got, func(s string) bool { return strings.HasPrefix(s, "2:") })
		if want := []string{"1:a", "3:b", "4:c"}; !slices.Equal(got, want) {
			t.Fatalf("around %s: got %v, want %v", line, got, want)
		}
	}
}

func TestReadErrorEndsTheStream(t *testing.T) {
	for input, want := range map[string]string{
		"A|B":       "1:a 2:b broken",
		"A|{'id':":  "1:a broken",
		"[A,B":      "1:a 1:b broken",
		"{'x':|A|{": "1:bad 2:a broken",
	} {
		src := io.MultiReader(strings.NewReader(expand(input)), iotest.ErrReader(errors.New("broken")))
		if got := strings.Join(outcomes(src, testLimits), " "); got != want {
			t.Errorf("%s: got %q, want %q", input, got, want)
		}
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestSourceThatMakesNoProgress(t *testing.T) {
	_, err := NewReader(readerFunc(func([]byte) (int, error) { return 0, nil }), testLimits).Next()
	if !errors.Is(err, io.ErrNoProgress) {
		t.Errorf("got %v", err)
	}
}

func TestDoesNotReadPastARecord(t *testing.T) {
	for _, input := range []string{"A", "A|", "[A", "{|  'id': 'a'|}", "oops|", "[info]|", "{'id':'x|", "{'x':'LONG"} {
		tooFar := readerFunc(func([]byte) (int, error) {
			t.Errorf("%s: waited for more input", input)
			return 0, io.EOF
		})
		if _, err := NewReader(io.MultiReader(strings.NewReader(expand(input)), tooFar), testLimits).Next(); err != nil {
			t.Errorf("%s: %v", input, err)
		}
	}
}

func TestBufferStaysBounded(t *testing.T) {
	limits := Limits{MaxBytes: 300 << 10, MaxDepth: 16}
	for name, c := range map[string]struct {
		input   string
		records int
	}{
		"one array":    {"[" + strings.Repeat(nested+",", 30000) + nested + "]", 30001},
		"one line":     {strings.Repeat(nested, 30000), 30000},
		"huge record":  {`{"x":"` + strings.Repeat("x", 3<<20) + "\"}\n" + nested, 2},
		"long records": {strings.Repeat(`{"x":"`+strings.Repeat("x", 290<<10)+"\"}\n", 10), 10},
		"blank lines":  {strings.Repeat("\n", 3<<20) + nested, 1},
	} {
		r, records := NewReader(strings.NewReader(c.input), limits), 0
		for _, err := r.Next(); err == nil; _, err = r.Next() {
			records++
		}
		if records != c.records || cap(r.buf) > limits.MaxBytes+2*readSize {
			t.Errorf("%s: %d records through a buffer of %d bytes", name, records, cap(r.buf))
		}
	}
}

// FuzzReader holds that any input ends, and that objects which encoding/json
// reads as a stream come out the same.
func FuzzReader(f *testing.F) {
	for _, c := range cases {
		f.Add([]byte(expand(c.input)))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		if got := outcomes(iotest.OneByteReader(bytes.NewReader(input)), testLimits); len(got) > 2*len(input) {
			t.Fatalf("%d records from %d bytes", len(got), len(input))
		}
		var want, got []string
		for dec := json.NewDecoder(bytes.NewReader(input)); ; {
			var raw json.RawMessage
			if err := dec.Decode(&raw); err == io.EOF {
				break
			} else if err != nil || raw[0] != '{' {
				return
			}
			want = append(want, string(raw))
		}
		limits := Limits{MaxBytes: len(input) + 1, MaxDepth: len(input) + 1}
		check := func(text []byte) (raw json.RawMessage, err error) { return raw, json.Unmarshal(text, &raw) }
		r := NewReader(bytes.NewReader(input), limits)
		for rec, err := r.Next(); err == nil; rec, err = r.Next() {
			Decode(rec, limits, check, func(rec Record, _ json.RawMessage, _ error) bool {
				got = append(got, string(rec.Text))
				return true
			})
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func BenchmarkReader(b *testing.B) {
	lines := sample.Requests(1, 1000)
	for name, input := range map[string]string{
		"lines":  string(bytes.Join(lines, newline)),
		"array":  "[" + string(bytes.Join(lines, []byte(","))) + "]",
		"pretty": string(bytes.Join(sample.PrettyRequests(1, 1000), newline)),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(input)))
			for b.Loop() {
				r := NewReader(strings.NewReader(input), Limits{MaxBytes: 4 << 20, MaxDepth: 128})
				for _, err := r.Next(); err == nil; {
					_, err = r.Next()
				}
			}
		})
	}
}
