package openrtb_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rtbench/rtbench/internal/corpustest"
	"github.com/rtbench/rtbench/internal/jsontest"
	"github.com/rtbench/rtbench/jsonrt"
	"github.com/rtbench/rtbench/openrtb"
)

func listRepairs(d *openrtb.Decoder) string {
	var lines []string
	for _, r := range d.Repairs() {
		lines = append(lines, r.String())
	}
	return strings.Join(lines, ", ")
}

// checkRepair holds a document to its repaired form and its repairs, and Strict to
// refusing it at the first of them.
func checkRepair(t *testing.T, response bool, in, want, repairs string) {
	t.Helper()
	var d openrtb.Decoder
	doc, err := decodeDocument(&d, response, []byte(in))
	if err != nil {
		t.Errorf("%s: %v", in, err)
		return
	}
	if got := string(mustEncode(t, doc)); got != want || listRepairs(&d) != repairs {
		t.Errorf("%s\n got %s (%s)\nwant %s (%s)", in, got, listRepairs(&d), want, repairs)
	}

	d.Options.Strict = true
	_, err = decodeDocument(&d, response, []byte(in))
	if path, _, repaired := strings.Cut(repairs, ": "); repaired {
		wantError(t, err, openrtb.ErrStrict, path)
	} else if err != nil {
		t.Errorf("%s: Strict: %v", in, err)
	}
}

func TestRepairs(t *testing.T) {
	for _, c := range []struct{ in, want, repairs string }{
		{`{"id":null,"imp":null,"site":null,"tmax":null,"cur":null,"ext":null}`, `{}`, ""},
		{`{"id":"","imp":[],"site":{},"tmax":0,"cur":[],"ext":{}}`, `{"id":"","imp":[],"site":{},"tmax":0,"cur":[],"ext":{}}`, ""},
		{`{"cur":[null,"USD"],"imp":[{},null]}`, `{"imp":[{}],"cur":["USD"]}`, "cur[0]: null-element, imp[1]: null-element"},
		{`{"cur":[null]}`, `{"cur":[]}`, "cur[0]: null-element"},

		{`{"tmax":"-120"}`, `{"tmax":-120}`, "tmax: quoted-number"},
		{`{"tmax":"\u0031"}`, `{"tmax":1}`, "tmax: quoted-number"},
		{`{"tmax":"1.5"}`, `{"tmax":1}`, "tmax: quoted-number, tmax: fraction"},
		{`{"imp":[{"bidfloor":"2.5e-1"}]}`, `{"imp":[{"bidfloor":0.25}]}`, "imp[0].bidfloor: quoted-number"},
		{`{"imp":[{"bidfloor":""}]}`, `{"imp":[{}]}`, "imp[0].bidfloor: empty-number"},
		{`{"regs":{"gdpr":""}}`, `{"regs":{}}`, "regs.gdpr: empty-number"},
		{`{"regs":{"gpp_sid":["",7]}}`, `{"regs":{"gpp_sid":[7]}}`, "regs.gpp_sid[0]: empty-number"},
		{`{"regs":{"gdpr":true,"coppa":false}}`, `{"regs":{"coppa":0,"gdpr":1}}`, "regs.gdpr: bool-for-integer, regs.coppa: bool-for-integer"},

		{`{"tmax":300.0,"at":3e2,"test":10E-1}`, `{"test":1,"at":300,"tmax":300}`, "tmax: whole-float, at: whole-float, test: whole-float"},
		{`{"tmax":-0.0}`, `{"tmax":0}`, "tmax: whole-float"},
		{`{"tmax":-0}`, `{"tmax":0}`, ""},
		{`{"tmax":99.99999999999999999999}`, `{"tmax":99}`, "tmax: fraction"},
		{`{"tmax":-7.9}`, `{"tmax":-7}`, "tmax: fraction"},

		{`{"id":25000000000000000000}`, `{"id":"25000000000000000000"}`, "id: number-for-string"},
		{`{"site":{"id":-1.10E+2}}`, `{"site":{"id":"-1.10E+2"}}`, "site.id: number-for-string"},

		{`{"cur":"USD"}`, `{"cur":["USD"]}`, "cur: value-for-array"},
		{`{"bcat":7}`, `{"bcat":["7"]}`, "bcat: value-for-array, bcat[0]: number-for-string"},
		{`{"regs":{"gpp_sid":"7"}}`, `{"regs":{"gpp_sid":[7]}}`, "regs.gpp_sid: value-for-array, regs.gpp_sid[0]: quoted-number"},
		{`{"imp":{"secure":"1"}}`, `{"imp":[{"secure":1}]}`, "imp: value-for-array, imp[0].secure: quoted-number"},

		{`{"site":[ ]}`, `{"site":{}}`, "site: array-for-object"},
		{`{"imp":[[]]}`, `{"imp":[{}]}`, "imp[0]: array-for-object"},

		{`{"user":{"keywords":[ "a\n" , "b" ]}}`, `{"user":{"keywords":"a\n,b"}}`, "user.keywords: array-for-string"},
		{`{"user":{"keywords":[]}}`, `{"user":{"keywords":""}}`, "user.keywords: array-for-string"},
		{`{"imp":[{"native":{"request":{"a":"\""}}}]}`, `{"imp":[{"native":{"request":"{\"a\":\"\\\"\"}"}}]}`, "imp[0].native.request: object-for-string"},

		{`{"ID":"a"}`, `{"id":"a"}`, "id: key-case"},
		{`{"ID":"a","id":"b"}`, `{"id":"b"}`, "id: key-case"},
		{`{"id":"b","Id":"a"}`, `{"id":"b"}`, "id: key-case"},
		{`{"ID":"a","id":"b","iD":"c"}`, `{"id":"b"}`, "id: key-case, id: key-case"},
		{`{"Site":{"PAGE":1}}`, `{"site":{"page":"1"}}`, "site: key-case, site.page: key-case, site.page: number-for-string"},
		{`{"\u0069d":"a"}`, `{"id":"a"}`, ""},
		{`{"\u0049d":"a"}`, `{"id":"a"}`, "id: key-case"},

		{`{"tmax":1,"tmax":2}`, `{"tmax":2}`, "tmax: duplicate-key"},
		{`{"tmax":1,"tmax":null}`, `{}`, "tmax: duplicate-key"},
		{`{"site":{"id":"a","x":1},"site":{"page":"b"}}`, `{"site":{"page":"b"}}`, "site: duplicate-key"},
		{`{"imp":[{"id":"a"},{"id":"b"}],"imp":[{"tagid":"c"}]}`, `{"imp":[{"tagid":"c"}]}`, "imp: duplicate-key"},

		{"{\"id\":\"a\xffb\xe2\x82\"}", "{\"id\":\"a\ufffdb\ufffd\ufffd\"}", "id: invalid-unicode"},
		{`{"id":"\ud83d!\ude00"}`, "{\"id\":\"\ufffd!\ufffd\"}", "id: invalid-unicode"},
		{`{"id":"\ud83d\ude00\ufffd"}`, "{\"id\":\"😀\ufffd\"}", ""},
		{`{"ext":{"a":"\ud83d"},"x":"\ude00"}`, `{"ext":{"a":"\ud83d"},"x":"\ude00"}`, ""},

		{"\xef\xbb\xbf\r\n {\t\"id\" : \"a\" , \"x\" : [ 1 ] }\n", `{"id":"a","x":[1]}`, ""},
		{`{"x":1,"site":{"y":2},"x":3}`, `{"site":{"y":2},"x":1,"x":3}`, ""},
	} {
		checkRepair(t, false, c.in, c.want, c.repairs)
	}
	checkRepair(t, true, `{"seatbid":{"bid":{"price":"1.5","adm":{}}}}`, `{"seatbid":[{"bid":[{"price":1.5,"adm":"{}"}]}]}`,
		"seatbid: value-for-array, seatbid[0].bid: value-for-array, seatbid[0].bid[0].price: quoted-number, seatbid[0].bid[0].adm: object-for-string")
}

// A fieldSite is a field of the model, with a document that reaches it.
type fieldSite struct {
	reflect.StructField
	response            bool
	path, before, after string
}

func (s fieldSite) with(value string) string { return s.before + value + s.after }

// allFieldSites visits each struct of the model once.
func allFieldSites() (sites []fieldSite) {
	seen := map[reflect.Type]bool{}
	var visit func(reflect.Type, fieldSite)
	visit = func(t reflect.Type, parent fieldSite) {
		if seen[t] {
			return
		}
		seen[t] = true
		for field := range t.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if !field.IsExported() || key == "-" {
				continue
			}
			site := fieldSite{field, parent.response, strings.TrimPrefix(parent.path+"."+key, "."), parent.before + `{"` + key + `":`, "}" + parent.after}
			sites = append(sites, site)
			if field.Type.Kind() == reflect.Slice {
				site.path, site.before, site.after = site.path+"[0]", site.before+"[", "]"+site.after
			}
			if field.Type.Kind() != reflect.String && field.Type.Elem().Kind() == reflect.Struct {
				visit(field.Type.Elem(), site)
			}
		}
	}
	visit(reflect.TypeFor[openrtb.BidRequest](), fieldSite{})
	visit(reflect.TypeFor[openrtb.BidResponse](), fieldSite{response: true})
	return sites
}

func TestEveryFieldHasTheRepairsOfItsKind(t *testing.T) {
	type outcome struct{ in, want, repair string } // no want: refused
	byKind := map[reflect.Kind][]outcome{
		reflect.Int:     {{`0`, `0`, ""}, {`"7"`, `7`, "quoted-number"}, {`true`, `1`, "bool-for-integer"}, {`3e2`, `300`, "whole-float"}, {`[7]`, `7`, "array-for-scalar"}, {in: `"yes"`}, {in: `{}`}},
		reflect.Float64: {{`0`, `0`, ""}, {`"0.5"`, `0.5`, "quoted-number"}, {`[0.5]`, `0.5`, "array-for-scalar"}, {in: `true`}, {in: `"1,5"`}, {in: `{}`}},
		reflect.String:  {{`""`, `""`, ""}, {`1.0`, `"1.0"`, "number-for-string"}, {`"\ud800"`, "\"\ufffd\"", "invalid-unicode"}, {in: `false`}},
		reflect.Struct:  {{`{}`, `{}`, ""}, {`[]`, `{}`, "array-for-object"}, {in: `1`}, {in: `""`}, {in: `[{}]`}},
	}
	sites := allFieldSites()
	if len(sites) < 417 {
		t.Errorf("reached %d fields, want at least 417", len(sites))
	}
	for _, site := range sites {
		absent := site.before[:strings.LastIndexByte(site.before, '{')+1] + site.after
		checkRepair(t, site.response, site.with(`null`), absent, "")

		kind := site.Type.Kind()
		if kind != reflect.String {
			kind = site.Type.Elem().Kind()
		}
		outcomes := slices.Clone(byKind[kind])
		if kind == reflect.Int && strings.Contains(site.Tag.Get("rtb"), "measure") {
			outcomes = append(outcomes, outcome{`2.9`, `2`, "fraction"})
		} else if kind == reflect.Int {
			outcomes = append(outcomes, outcome{in: `0.5`})
		}
		if site.Type.Kind() == reflect.Pointer && (kind == reflect.Int || kind == reflect.Float64) {
			checkRepair(t, site.response, site.with(`""`), absent, site.path+": empty-number")
		}
		if len(outcomes) > 0 && site.Type.Kind() == reflect.Slice {
			one := map[reflect.Kind]string{reflect.Int: `0`, reflect.Float64: `0`, reflect.String: `"a"`, reflect.Struct: `{"ext":1}`}[kind]
			checkRepair(t, site.response, site.with(`""`), absent, site.path+": empty-for-array")
			checkRepair(t, site.response, site.with(`{}`), site.with(`[]`), site.path+": object-for-array")
			checkRepair(t, site.response, site.with(`[]`), site.with(`[]`), "")
			checkRepair(t, site.response, site.with(one), site.with("["+one+"]"), site.path+": value-for-array")
			site.path, site.before, site.after = site.path+"[0]", site.before+"[", "]"+site.after
			checkRepair(t, site.response, site.with(`null`), site.with(``), site.path+": null-element")
		}

		for _, o := range outcomes {
			switch {
			case o.want == "":
				_, err := decodeDocument(new(openrtb.Decoder), site.response, []byte(site.with(o.in)))
				wantError(t, err, openrtb.ErrType, site.path)
			case o.repair == "":
				checkRepair(t, site.response, site.with(o.in), site.with(o.want), "")
			default:
				checkRepair(t, site.response, site.with(o.in), site.with(o.want), site.path+": "+o.repair)
			}
		}
	}
}

func TestEveryKeyIsKnownInAnotherCaseAndTwice(t *testing.T) {
	for _, site := range allFieldSites() {
		opener := strings.LastIndexByte(site.before, '{') + 1
		outer, key := site.before[:opener], site.before[opener:]
		checkRepair(t, site.response, outer+strings.ToUpper(key)+"null"+site.after, outer+site.after, site.path+": key-case")
		checkRepair(t, site.response, site.with("null,"+key+"null"), outer+site.after, site.path+": duplicate-key")

		// A key that only starts or ends like it is another key.
		for _, near := range []string{`"_` + key[1:], key[:len(key)-2] + `_":`, key[:len(key)-3] + `_":`} {
			doc := outer + near + "1" + site.after
			checkRepair(t, site.response, doc, doc, "")
		}
	}
}

func TestRepairsAreBounded(t *testing.T) {
	var d openrtb.Decoder
	br, err := d.Request([]byte(`{"bcat":[` + strings.Repeat("1,", 999) + `2]}`))
	if err != nil || len(br.BCat) != 1000 || br.BCat[999] != "2" {
		t.Fatalf("got %v, %v", br, err)
	}
	repairs := d.Repairs()
	if last := fmt.Sprintf("bcat[%d]", jsonrt.MaxRepairs-1); len(repairs) != jsonrt.MaxRepairs || repairs[len(repairs)-1].Path != last {
		t.Errorf("got %d repairs, want them to end at %s", len(repairs), last)
	}
	for _, next := range []string{`{}`, `{"tmax":"1",`} {
		if _, _ = d.Request([]byte(next)); d.Repairs() != nil || repairs[0].Path != "bcat[0]" {
			t.Errorf("after %s the repairs are %v, and the earlier ones start with %v", next, d.Repairs(), repairs[0])
		}
	}
}

func TestRepairPathsSurviveAnEditOfExt(t *testing.T) {
	var d openrtb.Decoder
	br, err := d.Request([]byte(`{"ext":{"aaaaaaaaaa":1},"imp":[{"secure":"1"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	br.Ext = append(br.Ext[:0], `{"b":"x"}`...)
	if got := listRepairs(&d); got != "imp[0].secure: quoted-number" {
		t.Errorf("got %s", got)
	}
}

func TestDiscardUnknown(t *testing.T) {
	d := openrtb.Decoder{Options: openrtb.Options{DiscardUnknown: true}}
	br, err := d.Request([]byte(`{"x":1,"ID":"a","site":{"y":{"z":[]}},"ext":{"x":1}}`))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := string(mustEncode(t, br)), `{"id":"a","site":{},"ext":{"x":1}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	_, err = d.Request([]byte(`{"x":[1,]}`))
	wantError(t, err, openrtb.ErrSyntax, "x")
}

func TestQuirks(t *testing.T) {
	for _, line := range slices.Concat(corpustest.Lines(t, "corpus/quirks.jsonl"), corpustest.Lines(t, "cases/repairs.jsonl")) {
		var c struct{ Name, Kind, Input, Want, Path, Verbatim string }
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		doc, err := decodeDocument(new(openrtb.Decoder), c.Kind == "response", []byte(c.Input))
		if e, refused := errors.AsType[*openrtb.Error](err); refused || c.Want == "" {
			if !refused || c.Want != "" || e.Path != c.Path {
				t.Errorf("%s: got error %v, want %s", c.Name, err, cmp.Or(c.Want, "one at "+c.Path))
			}
		} else if out := mustEncode(t, doc); !jsontest.Equivalent(out, []byte(c.Want)) || !bytes.Contains(out, []byte(c.Verbatim)) {
			t.Errorf("%s: got %s, want %s", c.Name, out, c.Want)
		}
	}
}

func TestQuirkyDocumentsAreRepaired(t *testing.T) {
	for name, response := range map[string]bool{"requests": false, "responses": true} {
		for _, data := range corpustest.Lines(t, "corpus/"+name+"-quirky.jsonl") {
			doc, err := decodeDocument(new(openrtb.Decoder), response, data)
			if err == nil {
				_, err = decodeDocument(&openrtb.Decoder{Options: openrtb.Options{Strict: true}}, response, mustEncode(t, doc))
			}
			if err != nil {
				t.Errorf("%v\n%s", err, data)
			}
		}
	}
}
