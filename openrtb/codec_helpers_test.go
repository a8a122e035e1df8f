package openrtb_test

import (
	"errors"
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

// wantError checks that err is an *Error with this cause and path, and returns its offset.
func wantError(tb testing.TB, err, sentinel error, path string) int {
	tb.Helper()
	e, ok := errors.AsType[*openrtb.Error](err)
	if !ok || !errors.Is(err, sentinel) || e.Path != path || e.Want == "" || e.Found == "" {
		tb.Fatalf("got error %v, want %q at %q", err, sentinel, path)
	}
	return e.Offset
}

func mustParse(tb testing.TB, text string) *openrtb.BidRequest {
	tb.Helper()
	br, err := openrtb.Parse([]byte(text))
	if err != nil {
		tb.Fatal(err)
	}
	return br
}

// entryPoints lists every way to decode a request. Each result is left to the collector.
var entryPoints = map[string]func([]byte) (*openrtb.BidRequest, error){
	"Parse":          openrtb.Parse,
	"ParseFast":      openrtb.ParseFast,
	"ParseFastArena": openrtb.ParseFastArena,
	"Decoder":        func(data []byte) (*openrtb.BidRequest, error) { return new(openrtb.Decoder).Request(data) },
}
