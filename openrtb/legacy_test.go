package openrtb_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rtbench/rtbench/internal/corpustest"
	"github.com/rtbench/rtbench/internal/sample"
	"github.com/rtbench/rtbench/openrtb"
)

// parseForEdit decodes without copying, and checks at the end of the test that
// no edit wrote into the input.
func parseForEdit(t *testing.T, text string) *openrtb.BidRequest {
	t.Helper()
	req, err := openrtb.ParseFast(guardedExt(t, text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return req
}

func encodeEdited(t *testing.T, req *openrtb.BidRequest) string {
	t.Helper()
	text, err := req.AppendJSON(nil)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// checkEdited compares JSON values, with numbers by their text.
func checkEdited(t *testing.T, req *openrtb.BidRequest, want string) {
	t.Helper()
	got := encodeEdited(t, req)
	var values [2]any
	for i, text := range []string{got, want} {
		d := json.NewDecoder(strings.NewReader(text))
		d.UseNumber()
		if err := d.Decode(&values[i]); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
	}
	if !reflect.DeepEqual(values[0], values[1]) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestGDPRAccessor(t *testing.T) {
	const absent, no, yes, bad = "false false false", "false true false", "true true false", "true false true"
	for regs, want := range map[string]string{
		`null`:                         absent,
		`{"ext":{}}`:                   absent,
		`{"ext":{"gdpr":null}}`:        absent,
		`{"ext":{"gdpr":""}}`:          absent,
		`{"gdpr":0,"ext":{"gdpr":1}}`:  no,
		`{"ext":{"gdpr":0}}`:           no,
		`{"ext":{"gdpr":false}}`:       no,
		`{"gdpr":1,"ext":{"gdpr":0}}`:  yes,
		`{"gdpr":1,"ext":{"gdpr":[]}}`: yes,
		`{"ext":{"gdpr":1}}`:           yes,
		`{"ext":{"gdpr":"1"}}`:         yes,
		`{"ext":{"gdpr":true}}`:        yes,
		`{"ext":{"gdpr":1.0}}`:         yes,
		`{"ext":{"GDPR":1}}`:           yes,
		`{"ext":{"gdpr":1,"GDPR":0}}`:  yes,
		`{"ext":{"gdpr":0,"gdpr":1}}`:  yes,
		`{"ext":{"gd\u0070r":1}}`:      yes,
		`{"gdpr":2}`:                   bad,
		`{"ext":{"gdpr":-1}}`:          bad,
		`{"ext":{"gdpr":0.5}}`:         bad,
		`{"ext":{"gdpr":"yes"}}`:       bad,
		`{"ext":{"gdpr":{}}}`:          bad,
		`{"ext":{"gdpr":1e30}}`:        bad,
	} {
		applies, known, err := parseForEdit(t, `{"regs":`+regs+`}`).GDPR()
		if got := fmt.Sprint(applies, known, err != nil); got != want {
			t.Errorf("%s: got %s (%v), want %s", regs, got, err, want)
		}
	}
	broken := openrtb.BidRequest{Regs: &openrtb.Regs{Ext: json.RawMessage(`{"gdpr":0,`)}}
	if applies, _, err := broken.GDPR(); !applies || !errors.Is(err, openrtb.ErrSyntax) {
		t.Errorf("malformed ext: got %v, %v", applies, err)
	}
}

// movedValues prints what every accessor says.
func movedValues(req *openrtb.BidRequest) (string, error) {
	applies, known, err1 := req.GDPR()
	consent, err2 := req.Consent()
	usPrivacy, err3 := req.USPrivacy()
	gpp, sections, err4 := req.GPP()
	eids, err5 := req.EIDs()
	chain, err6 := req.SupplyChain()
	values, errs := []any{applies, known, consent, usPrivacy, gpp, sections, eids, chain}, []error{err1, err2, err3, err4, err5, err6}
	for _, imp := range req.GetImp() {
		rewarded, err := imp.Rewarded()
		values, errs = append(values, rewarded), append(errs, err)
	}
	text, err := json.Marshal(values)
	return string(text), errors.Join(append(errs, err)...)
}

const (
	emptyFields = `{"regs":{"us_privacy":"","ext":{"us_privacy":"1YYN"}},"user":{"consent":"","eids":[],"ext":{"consent":"C","eids":[{}]}}}`
	movedEIDs   = `[{"source":"a.example","uids":[{"id":"u","atype":1,"ext":{"n":9007199254740993}}],"novel":1.10}]`
	movedChain  = `{"complete":0,"nodes":[{"asi":"a.example","sid":"1","hp":1}],"ver":"1.0"}`
	requestIn26 = `{"id":"r","imp":[{"id":"1","rwdd":1},{"id":"2","rwdd":0,"ext":{"prebid":{"a":1.0}}},{"id":"3"}],` +
		`"regs":{"gdpr":1,"us_privacy":"1YNN","gpp":"DBA","gpp_sid":[2,6]},"source":{"schain":` + movedChain + `},` +
		`"user":{"consent":"C\"é","eids":` + movedEIDs + `,"ext":{"n":9007199254740993}}}`
	requestIn25 = `{"id":"r","imp":[{"id":"1","ext":{"prebid":{"is_rewarded_inventory":1}}},{"id":"2","ext":{"prebid":{"a":1.0,"is_rewarded_inventory":0}}},{"id":"3"}],` +
		`"regs":{"ext":{"gdpr":1,"us_privacy":"1YNN","gpp":"DBA","gpp_sid":[2,6]}},"source":{"ext":{"schain":` + movedChain + `}},` +
		`"user":{"ext":{"n":9007199254740993,"consent":"C\"é","eids":` + movedEIDs + `}}}`
)

func TestAccessors(t *testing.T) {
	all := `[true,true,"C\"é","1YNN","DBA",[2,6],` + strings.Replace(movedEIDs, `,"novel":1.10`, "", 1) + `,` + movedChain + `,true,false,false]`
	const none = `[false,false,"","","",null,null,null]`
	for text, want := range map[string]string{
		requestIn26:                         all,
		requestIn25:                         all,
		`{}`:                                none,
		`{"regs":{},"user":{},"source":{}}`: none,
		// An empty value never hides a real one, but 0 is a real one.
		`{"regs":{"ext":{"us_privacy":"1YYN","us_privacy":"","GPP":"x","gpp":null}},"source":{"ext":{"schain":{}}},"ext":{"schain":{"nodes":[{"asi":"a","sid":"1"}]}}}`: `[false,false,"","1YYN","x",null,null,{"nodes":[{"asi":"a","sid":"1"}],"ver":""}]`,
		`{"regs":{"us_privacy":"","gpp":" ","gpp_sid":[],"ext":{"us_privacy":"x","gpp":"x","gpp_sid":[1]}},"imp":[{"rwdd":0,"ext":{"is_rewarded_inventory":1}}],` +
			`"user":{"consent":"","eids":[],"ext":{"consent":"x","eids":[{}]}},"source":{"schain":{"ver":"1"},"ext":{"schain":{"ver":"x"}}}}`: `[false,false,"x","x","x",[1],[{}],{"ver":"1"},false]`,
		// The decoder's repairs, and the rarer places.
		`{"regs":{"ext":{"US_Privacy":1,"gpp_sid":"7"}},"user":{"ext":{"eids":{"uids":{"id":12,"atype":"1"}}}},"ext":{"schain":{"ver":1.0}},` +
			`"imp":[{"ext":{"is_rewarded_inventory":true}},{"video":{"ext":{"rewarded":"1"}}}]}`: `[false,false,"","1","",[7],[{"uids":[{"id":"12","atype":1}]}],{"ver":"1.0"},true,true]`,
	} {
		if got, err := movedValues(parseForEdit(t, text)); err != nil || got != want {
			t.Errorf("%s:\ngot  %s, %v\nwant %s", text, got, err, want)
		}
	}
	if got, err := movedValues(nil); err != nil || got != none {
		t.Errorf("nil: got %s, %v", got, err)
	}
}

func TestUnreadableValuesAreNamedAndKept(t *testing.T) {
	for text, path := range map[string]string{
		`{"regs":{"ext":{"gdpr":"yes"}}}`:                                `regs.ext.gdpr`,
		`{"regs":{"ext":{"gpp_sid":[1,"x"]}}}`:                           `regs.ext.gpp_sid[1]`,
		`{"user":{"ext":{"consent":{}}}}`:                                `user.ext.consent`,
		`{"user":{"ext":{"eids":[{"uids":[{"atype":"x"}]}]}}}`:           `user.ext.eids[0].uids[0].atype`,
		`{"ext":{"schain":"1.0,1!a.example,1,1"}}`:                       `ext.schain`,
		`{"imp":[{"ext":{"prebid":{"is_rewarded_inventory":"maybe"}}}]}`: `ext.prebid.is_rewarded_inventory`,
	} {
		req := parseForEdit(t, text)
		_, readErr := movedValues(req)
		for _, err := range []error{readErr, openrtb.ConvertTo26(req)} {
			if e, ok := errors.AsType[*openrtb.Error](err); !ok || e.Path != path || !errors.Is(err, openrtb.ErrType) {
				t.Errorf("%s: got %v, want a type error in %s", text, err, path)
			}
		}
		checkEdited(t, req, text)
	}
}

func TestConvert(t *testing.T) {
	to25, to26 := openrtb.ConvertTo25, openrtb.ConvertTo26
	for _, tc := range []struct {
		name       string
		convert    func(*openrtb.BidRequest) error
		text, want string
	}{
		{"up", to26, requestIn25, requestIn26},
		{"down", to25, requestIn26, strings.Replace(requestIn25, `{"ext":{"gdpr":1,"us_privacy":"1YNN","gpp":"DBA","gpp_sid":[2,6]}}`,
			`{"gpp":"DBA","gpp_sid":[2,6],"ext":{"gdpr":1,"us_privacy":"1YNN"}}`, 1)},
		{"already up", to26, requestIn26, requestIn26},
		{"already down", to25, requestIn25, requestIn25},
		{"repairs", to26, `{"regs":{"ext":{"gdpr":0,"gdpr":"1","GDPR":0,"gpp":null}}}`, `{"regs":{"gdpr":1}}`},
		{"2.4 chain", to26, `{"ext":{"schain":{"ver":"1.0"}}}`, `{"source":{"schain":{"ver":"1.0"}}}`},
		{"video flag", to26, `{"imp":[{"video":{"ext":{"rewarded":1}}}]}`, `{"imp":[{"rwdd":1,"video":{}}]}`},
		{"empty ext stays", to26, `{"regs":{"ext":{}},"imp":[{"ext":{"prebid":{}}}]}`, `{"regs":{"ext":{}},"imp":[{"ext":{"prebid":{}}}]}`},
		{"equal copy goes", to26, `{"regs":{"gdpr":1,"ext":{"gdpr":"1"}}}`, `{"regs":{"gdpr":1}}`},
		{"other copy stays", to26, `{"user":{"consent":"A","ext":{"consent":"B"}}}`, `{"user":{"consent":"A","ext":{"consent":"B"}}}`},
		{"empty field, up", to26, emptyFields, `{"regs":{"us_privacy":"1YYN"},"user":{"consent":"C","eids":[{}]}}`},
		{"empty field, down", to25, emptyFields, `{"regs":{"ext":{"us_privacy":"1YYN"}},"user":{"ext":{"consent":"C","eids":[{}]}}}`},
		{"empty field, unreadable copy", to25, `{"user":{"consent":"","ext":{"consent":{"a":1}}}}`, `{"user":{"ext":{"consent":{"a":1}}}}`},
		{"empty copy goes", to26, `{"regs":{"us_privacy":"1YYN","ext":{"us_privacy":""}}}`, `{"regs":{"us_privacy":"1YYN"}}`},
		{"blank twin", to26, `{"regs":{"ext":{"US_Privacy":"1YYN","us_privacy":" \t"}}}`, `{"regs":{"us_privacy":"1YYN"}}`},
		{"field wins", to25, `{"regs":{"gdpr":1,"ext":{"gdpr":0,"Gdpr":0}}}`, `{"regs":{"ext":{"gdpr":1}}}`},
		{"empty values", to25, `{"user":{"consent":"","eids":[]}}`, `{"user":{"ext":{"consent":"","eids":[]}}}`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			req := parseForEdit(t, tc.text)
			if err := errors.Join(tc.convert(req), tc.convert(nil)); err != nil {
				t.Error(err)
			}
			checkEdited(t, req, tc.want)
		})
	}
}

func TestConvertGoesOnPastAnError(t *testing.T) {
	req := parseForEdit(t, `{"regs":{"gdpr":1},"imp":[{"rwdd":1},{"rwdd":1,"ext":{"prebid":7}}]}`)
	if err := openrtb.ConvertTo25(req); !errors.Is(err, openrtb.ErrType) || !strings.Contains(err.Error(), "imp[1]") {
		t.Errorf("got %v", err)
	}
	checkEdited(t, req, `{"regs":{"ext":{"gdpr":1}},"imp":[{"ext":{"prebid":{"is_rewarded_inventory":1}}},{"rwdd":1,"ext":{"prebid":7}}]}`)
}

func TestConversionKeepsWhatAccessorsSay(t *testing.T) {
	check := func(t *testing.T, documents [][]byte) {
		for _, text := range documents {
			req := parseForEdit(t, string(text))
			want, err := movedValues(req)
			if err != nil {
				continue
			}
			for _, convert := range []func(*openrtb.BidRequest) error{openrtb.ConvertTo26, openrtb.ConvertTo25, openrtb.ConvertTo26} {
				convertErr := convert(req)
				if got, err := movedValues(parseForEdit(t, encodeEdited(t, req))); got != want || err != nil || convertErr != nil {
					t.Fatalf("%s:\ngot  %s, %v, %v\nwant %s", text, got, err, convertErr, want)
				}
			}
		}
	}
	t.Run("sample", func(t *testing.T) { check(t, sample.Requests(1, 100)) })
	t.Run("corpus", func(t *testing.T) { check(t, corpustest.Lines(t, "corpus/requests.jsonl")) })
}

func TestLegacyReader(t *testing.T) {
	var l openrtb.LegacyReader
	req := parseForEdit(t, requestIn25)
	read := func() {
		// All are read before any is used, since each must outlive the others' calls.
		applies, _, err1 := l.GDPR(req)
		consent, err2 := l.Consent(req)
		usPrivacy, err3 := l.USPrivacy(req)
		gpp, sections, err4 := l.GPP(req)
		eids, err5 := l.EIDs(req)
		chain, err6 := l.SupplyChain(req)
		rewarded, err7 := l.Rewarded(&req.Imp[0])
		if err := errors.Join(err1, err2, err3, err4, err5, err6, err7); err != nil {
			t.Fatal(err)
		}
		if !applies || consent != `C"é` || usPrivacy != "1YNN" || gpp != "DBA" || !slices.Equal(sections, []int{2, 6}) ||
			eids[0].UIDs[0].GetID() != "u" || chain.Nodes[0].ASI != "a.example" || !rewarded {
			t.Fatal("a value is wrong")
		}
	}
	read()
	corpustest.NeedsReuse(t)
	if allocs := testing.AllocsPerRun(10, read); allocs != 0 {
		t.Errorf("%v allocations, want 0", allocs)
	}
}

func TestAccessorsOwnTheirResults(t *testing.T) {
	req := parseForEdit(t, requestIn25)
	consent, _ := req.Consent()
	eids, _ := req.EIDs()
	chain, _ := req.SupplyChain()
	if _, err := movedValues(parseForEdit(t, strings.NewReplacer("a.example", "b.example", `"C`, `"D`).Replace(requestIn25))); err != nil {
		t.Fatal(err)
	}
	if consent != `C"é` || eids[0].GetSource() != "a.example" || chain.Nodes[0].ASI != "a.example" {
		t.Errorf("a later call changed %q, %q or %q", consent, eids[0].GetSource(), chain.Nodes[0].ASI)
	}
}

func TestEmptyGPPHidesNothingFrom25Receivers(t *testing.T) {
	const ext = `"ext":{"gpp":"DBA","gpp_sid":[2]}`
	req := parseForEdit(t, `{"regs":{"gpp":"","gpp_sid":[],`+ext+`}}`)
	if err := openrtb.ConvertTo25(req); err != nil {
		t.Fatal(err)
	}
	checkEdited(t, req, `{"regs":{"gpp":"DBA","gpp_sid":[2],`+ext+`}}`)
}
