package openrtb_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/big"
	"reflect"
	"testing"

	"github.com/rtbench/rtbench/internal/corpustest"
	"github.com/rtbench/rtbench/internal/sample"
	"github.com/rtbench/rtbench/openrtb"
)

// A document is a request or a response.
type document interface {
	AppendJSON(dst []byte) ([]byte, error)
}

func decodeDocument(d *openrtb.Decoder, response bool, data []byte) (document, error) {
	if response {
		return d.Response(data)
	}
	return d.Request(data)
}

// A cleanCorpus holds documents that need no repair.
type cleanCorpus struct {
	name     string
	response bool
	docs     func(testing.TB) [][]byte
}

func sharedCorpus(name string, response bool) cleanCorpus {
	return cleanCorpus{name, response, func(tb testing.TB) [][]byte { return corpustest.Lines(tb, "corpus/"+name+".jsonl") }}
}

var cleanCorpora = []cleanCorpus{
	{"sample-requests", false, func(testing.TB) [][]byte { return sample.Requests(1, 200) }},
	{"sample-pretty", false, func(testing.TB) [][]byte { return sample.PrettyRequests(2, 200) }},
	{"sample-responses", true, func(testing.TB) [][]byte { return sample.Responses(3, 200) }},
	{"sample-large-adm", true, func(testing.TB) [][]byte { return sample.LargeResponses(4, 30) }},
	sharedCorpus("banner-804", false),
	sharedCorpus("requests", false),
	sharedCorpus("synthetic-large", false),
	sharedCorpus("responses", true),
}

func mustEncode(tb testing.TB, doc document) []byte {
	tb.Helper()
	out, err := doc.AppendJSON(nil)
	if err != nil {
		tb.Fatal(err)
	}
	return out
}

// equivalentJSON ignores key order, white space and the spelling of numbers and strings.
func equivalentJSON(a, b []byte) bool {
	var normalise func(v any) any
	normalise = func(v any) any {
		switch v := v.(type) {
		case json.Number:
			if n, ok := new(big.Rat).SetString(string(v)); ok {
				return json.Number(n.RatString())
			}
		case []any:
			for i := range v {
				v[i] = normalise(v[i])
			}
		case map[string]any:
			for key := range v {
				v[key] = normalise(v[key])
			}
		}
		return v
	}
	var values [2]any
	for i, text := range [][]byte{a, b} {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if !json.Valid(text) || decoder.Decode(&values[i]) != nil {
			return false
		}
	}
	return reflect.DeepEqual(normalise(values[0]), normalise(values[1]))
}

// eachStruct calls visit on every model struct within v.
func eachStruct(v reflect.Value, visit func(reflect.Value)) {
	switch v.Kind() {
	case reflect.Pointer:
		eachStruct(v.Elem(), visit)
	case reflect.Slice:
		for i := 0; i < v.Len() && v.Type().Elem().Kind() == reflect.Struct; i++ {
			eachStruct(v.Index(i), visit)
		}
	case reflect.Struct:
		visit(v)
		for field, value := range v.Fields() {
			if field.IsExported() {
				eachStruct(value, visit)
			}
		}
	}
}

// wantError checks that err is an *Error with this cause and path, and returns it.
func wantError(tb testing.TB, err, sentinel error, path string) *openrtb.Error {
	tb.Helper()
	e, ok := errors.AsType[*openrtb.Error](err)
	if !ok || !errors.Is(err, sentinel) || e.Path != path || e.Want == "" || e.Found == "" {
		tb.Fatalf("got error %v, want %q at %q", err, sentinel, path)
	}
	return e
}
