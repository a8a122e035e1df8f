package openrtb_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/rtbench/rtbench/internal/sample"
	"github.com/rtbench/rtbench/jsonrt"
	"github.com/rtbench/rtbench/openrtb"
)

func FuzzRequest(f *testing.F) {
	for _, seed := range append(sample.Requests(1, 6), sample.Banner(), sample.PrettyRequests(1, 1)[0],
		[]byte(`{"ID":1,"imp":{"secure":"1","bidfloor":"","banner":[],"native":{"request":{}}},"tmax":1.5e1,"tmax":true}`),
		[]byte(`{"user":{"keywords":["\ud83d\ude00",null],"x":[{"y":-0.0}]},"regs":{"gpp_sid":[1,2],"ext":null}}`),
	) {
		f.Add(seed)
	}
	var d openrtb.Decoder
	f.Fuzz(func(t *testing.T, data []byte) {
		checkAgainstEncodingJSON(t, data, &d, (*openrtb.Decoder).Request, openrtb.Parse, openrtb.ParseFast)
	})
}

func FuzzResponse(f *testing.F) {
	for _, seed := range append(sample.Responses(1, 6),
		[]byte(`{"seatbid":{"bid":[{"price":"1e-2","adm":{"a":"\u003c"},"W":300.0,"attr":1},null]},"nbr":false}`),
	) {
		f.Add(seed)
	}
	var d openrtb.Decoder
	f.Fuzz(func(t *testing.T, data []byte) {
		checkAgainstEncodingJSON(t, data, &d, (*openrtb.Decoder).Response, openrtb.ParseResponse)
	})
}

// checkAgainstEncodingJSON allows only the differences that docs/decoding.md lists.
func checkAgainstEncodingJSON[T any, P codecOf[T]](t *testing.T, data []byte, d *openrtb.Decoder,
	decode func(*openrtb.Decoder, []byte) (*T, error), others ...func([]byte) (*T, error),
) {
	got, err := decode(d, data)
	for _, parse := range others {
		if other, otherErr := parse(data); !P(got).Equal(other) || !reflect.DeepEqual(err, otherErr) {
			t.Fatalf("the entry points disagree: %v and %v", err, otherErr)
		}
	}
	strict := openrtb.Decoder{Options: openrtb.Options{Strict: true}}
	if _, strictErr := decode(&strict, data); (strictErr == nil) != (err == nil && d.Repairs() == nil) {
		t.Fatalf("Strict gives %v; the default gives %v and %v", strictErr, err, d.Repairs())
	}

	text := bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	var want *T
	wantErr := json.Unmarshal(text, &want)
	if err != nil {
		e, ok := errors.AsType[*openrtb.Error](err)
		switch {
		case !ok || e.Offset < 0 || e.Offset > len(data):
			t.Fatalf("malformed error %#v", err)
		case errors.Is(err, openrtb.ErrSyntax) && json.Valid(text):
			t.Fatalf("refused valid JSON: %v", err)
		case wantErr == nil && want != nil && !errors.Is(err, openrtb.ErrTooDeep) && !errors.Is(err, openrtb.ErrMemory):
			t.Fatalf("refused what encoding/json takes: %v", err)
		}
		return
	}
	if !json.Valid(text) {
		t.Fatal("accepted invalid JSON")
	}

	out := mustEncode(t, P(got))
	if again, err := decode(&strict, out); err != nil || !P(got).Equal(again) || !json.Valid(out) || bytes.ContainsAny(out, "\r\n") {
		t.Fatalf("does not read back (%v): %s", err, out)
	}

	repairs := d.Repairs()
	if len(repairs) == jsonrt.MaxRepairs || slices.ContainsFunc(repairs, func(r openrtb.Repair) bool { return r.Kind != jsonrt.RepairInvalidUnicode }) {
		return
	}
	eachStruct(reflect.ValueOf(got), func(v reflect.Value) { v.FieldByName("Unknown").SetZero() })
	eachStruct(reflect.ValueOf(want), func(v reflect.Value) {
		if ext := v.FieldByName("Ext"); string(ext.Bytes()) == "null" {
			ext.SetZero()
		}
	})
	if wantErr != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("differs from encoding/json (error %v)", wantErr)
	}
}
