package native_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/rtbench/rtbench/internal/corpustest"
	"github.com/rtbench/rtbench/internal/sample"
	"github.com/rtbench/rtbench/jsonrt"
	"github.com/rtbench/rtbench/openrtb/native"
)

// These two hold every attribute of the spec.
const (
	fullRequest = `{"ver":"1.2","context":1,"contextsubtype":11,"plcmttype":501,"plcmtcnt":2,"seq":0,"assets":[` +
		`{"id":0,"required":1,"title":{"len":90,"ext":{}},"ext":{"n":9007199254740993}},` +
		`{"id":1,"img":{"type":3,"w":4,"wmin":3,"h":2,"hmin":1,"mimes":[],"ext":{}}},` +
		`{"id":2,"video":{"mimes":["video/mp4"],"minduration":0,"maxduration":30,"protocols":[2,3],"ext":{}}},` +
		`{"id":3,"data":{"type":2,"len":140,"ext":{}}}],"aurlsupport":0,"durlsupport":1,` +
		`"eventtrackers":[{"event":1,"methods":[1,2],"ext":{}}],"privacy":1,"ext":{}}`
	fullResponse = `{"ver":"1.2","assets":[` +
		`{"id":0,"required":0,"title":{"text":"Tea & <cake>","len":12,"ext":{}},"link":{"url":"app://x"},"ext":{}},` +
		`{"id":1,"img":{"type":1,"url":"https://a.example/i","w":50,"h":50,"ext":{}}},` +
		`{"id":2,"video":{"vasttag":"<VAST/>"}},{"id":3,"data":{"type":6,"len":0,"value":"","ext":{}}}],` +
		`"assetsurl":"https://a.example/a","dcourl":"https://a.example/d",` +
		`"link":{"url":"https://a.example/","clicktrackers":["https://a.example/c"],"fallback":"https://a.example/f","ext":{}},` +
		`"imptrackers":[],"jstracker":"","eventtrackers":[{"event":2,"method":500,"url":"u","customdata":{"account":"1"},"ext":{}}],` +
		`"privacy":"https://a.example/p","ext":{}}`
)

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func TestEveryAttributeHasAField(t *testing.T) {
	// encoding/json knows nothing of Unknown, so it refuses a key without a field.
	for text, v := range map[string]any{fullRequest: new(native.Request), fullResponse: new(native.Response)} {
		d := json.NewDecoder(strings.NewReader(text))
		d.DisallowUnknownFields()
		if err := d.Decode(v); err != nil {
			t.Error(err)
		}
	}
}

func TestForms(t *testing.T) {
	for _, tc := range []struct{ name, text, want string }{
		{"object", `%`, `%`},
		{"string", ` " `, `%`},
		{"wrapper", `{"native":%}`, `{"native":%}`},
		{"spaced wrapper after a BOM", "\uFEFF {\n\"native\" : %\n}\n", `{"native":%}`},
		{"wrapper in another spelling", `{"N\u0061tive":%}`, `{"native":%}`},
		{"wrapper twice", `{"native":{},"native":%,"NATIVE":{}}`, `{"native":%}`},
		{"wrapper with other members", `{"native":%,"assets":[],"n":1.10}`, `{"assets":[],"n":1.10,"native":%}`},
		{"string in a wrapper", `{"native":~}`, `{"native":%}`},
	} {
		fill := func(form, markup string) string {
			if form == ` " ` {
				return " " + quote(markup) + "\n"
			}
			return strings.NewReplacer("%", markup, "~", quote(markup)).Replace(form)
		}
		t.Run(tc.name, func(t *testing.T) {
			if err := native.CheckRequest(fill(tc.text, fullRequest)); err != nil {
				t.Error(err)
			}
			req, err := native.ParseRequest(fill(tc.text, fullRequest))
			if err != nil {
				t.Fatal(err)
			}
			if got, err := req.Clone().Text(); err != nil || got != fill(tc.want, fullRequest) || len(req.Assets) != 4 {
				t.Errorf("request with %d assets: got %s, %v", len(req.Assets), got, err)
			}
			resp, err := native.ParseResponse(json.RawMessage(fill(tc.text, fullResponse)))
			if err != nil {
				t.Fatal(err)
			}
			if got, err := resp.Clone().Text(); err != nil || got != fill(tc.want, fullResponse) || len(resp.Assets) != 4 {
				t.Errorf("response with %d assets: got %s, %v", len(resp.Assets), got, err)
			}
		})
	}
}

func TestRepairsAndUnknownKeys(t *testing.T) {
	for text, want := range map[string]string{
		quote(`{"native":{"assets":[{"id":1}]}}`):                         `{"native":{"assets":[{"id":1}]}}`,
		`{"ver":1.1,"Assets":{"id":"1","required":true,"img":{"w":9.5}}}`: `{"ver":"1.1","assets":[{"id":1,"required":1,"img":{"w":9}}]}`,
		`{"layout":3,"assets":[{"video":{"linearity":1}}]}`:               `{"assets":[{"video":{"linearity":1}}],"layout":3}`,
		`{"native":{"assets":[]},"assets":[{"id":1}]}`:                    `{"assets":[{"id":1}],"native":{"assets":[]}}`,
	} {
		req, err := native.ParseRequest(text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got, err := req.Text(); err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	for _, tc := range []struct {
		text, path, at string
		kind           error
	}{
		{``, ``, ``, jsonrt.ErrSyntax},
		{`{"assets":[{"id":"x"}]}`, `assets[0].id`, `"x"`, jsonrt.ErrType},
		{`{"native": {"assets":[{"id":"x"}]}}`, `native.assets[0].id`, `"x"`, jsonrt.ErrType},
		{`{"native":7}`, `native`, `7`, jsonrt.ErrType},
		{`{"native":{"native":{"assets":[{}]}}}`, `native.native`, `{"assets"`, jsonrt.ErrType},
		{`{"native":{}}x`, ``, `x`, jsonrt.ErrSyntax},
		{`7`, ``, `7`, jsonrt.ErrType},
	} {
		req, err := native.ParseRequest(tc.text)
		e, ok := errors.AsType[*jsonrt.Error](err)
		if req != nil || !ok || !errors.Is(err, tc.kind) || e.Path != tc.path || !strings.HasPrefix(tc.text[e.Offset:], tc.at) {
			t.Errorf("%s: got %#v; want %v in %q at %s", tc.text, err, tc.kind, tc.path, tc.at)
		}
		if checkErr := native.CheckRequest(tc.text); !reflect.DeepEqual(checkErr, err) {
			t.Errorf("%s: CheckRequest gave %v, ParseRequest %v", tc.text, checkErr, err)
		}
	}
	for _, wrapper := range []string{`[]`, `{`} {
		if text, err := (&native.Request{Wrapper: wrapper}).Text(); err == nil {
			t.Errorf("Wrapper %s gave %s", wrapper, text)
		}
	}
}

func TestResultIsTheCallers(t *testing.T) {
	text := []byte(fullResponse)
	resp, err := native.ParseResponse(text)
	if err != nil {
		t.Fatal(err)
	}
	clear(text)
	if _, err := native.ParseResponse(strings.ReplaceAll(fullResponse, "a.example", "b.example")); err != nil {
		t.Fatal(err)
	}
	if got, err := resp.Text(); err != nil || got != fullResponse {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestCheckRequestDoesNotAllocate(t *testing.T) {
	corpustest.NeedsReuse(t)
	for _, text := range []string{fullRequest, `{"native":` + fullRequest + `}`} {
		if n := testing.AllocsPerRun(100, func() { _ = native.CheckRequest(text) }); n != 0 {
			t.Errorf("%v allocations for %s", n, text)
		}
	}
}

func TestMarkupOfRequestsSurvives(t *testing.T) {
	t.Run("sample", func(t *testing.T) { checkRoundTrips(t, sample.Requests(1, 200)) })
	for _, name := range []string{"requests", "synthetic-large"} {
		t.Run(name, func(t *testing.T) { checkRoundTrips(t, corpustest.Lines(t, "corpus/"+name+".jsonl")) })
	}
}

func checkRoundTrips(t *testing.T, requests [][]byte) {
	checked := 0
	for _, request := range requests {
		var doc struct {
			Imp []struct{ Native struct{ Request string } }
		}
		if err := json.Unmarshal(request, &doc); err != nil {
			t.Fatal(err)
		}
		for _, imp := range doc.Imp {
			var got, want any
			repaired := strings.Replace(imp.Native.Request, `"ver":1.1`, `"ver":"1.1"`, 1)
			req, err := native.ParseRequest(imp.Native.Request)
			if valid := json.Unmarshal([]byte(repaired), &want) == nil; valid != (err == nil) {
				t.Fatalf("%s: %v", imp.Native.Request, err)
			}
			if err != nil {
				continue
			}
			text, err := req.Text()
			if err != nil || json.Unmarshal([]byte(text), &got) != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s became %s, %v", imp.Native.Request, text, err)
			}
			checked++
		}
	}
	if checked == 0 {
		t.Error("no native markup")
	}
}

func TestListedValues(t *testing.T) {
	if got := native.DataCTAText.String() + ", " + native.DataType(501).String(); got != "call to action, DataType(501)" {
		t.Error(got)
	}
}

// FuzzParseRequest holds that checking agrees with parsing, and that Text can be read back.
func FuzzParseRequest(f *testing.F) {
	f.Add(fullRequest)
	f.Add(quote(`{"x":1,"native":{"assets":[{"id":1}]}}`))
	f.Fuzz(func(t *testing.T, text string) {
		req, err := native.ParseRequest(text)
		if checkErr := native.CheckRequest(text); (err == nil) != (checkErr == nil) {
			t.Fatalf("ParseRequest gave %v, CheckRequest %v", err, checkErr)
		}
		if err != nil {
			return
		}
		if out, err := req.Text(); err != nil || !json.Valid([]byte(out)) {
			t.Fatalf("got %s, %v", out, err)
		}
	})
}

func BenchmarkCheckRequest(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		if err := native.CheckRequest(fullRequest); err != nil {
			b.Fatal(err)
		}
	}
}
