package openrtb_test

import (
	"encoding/json"
	"maps"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/rtbench/rtbench/internal/jsontest"
	"github.com/rtbench/rtbench/openrtb"
)

type codecOf[T any] interface {
	*T
	document
	Clone() *T
	Equal(*T) bool
}

// checkProperties runs over random values of T, and fails if they miss a field.
func checkProperties[T any, P codecOf[T]](t *testing.T, parsers map[string]func([]byte) (*T, error)) {
	reached := map[string]bool{}
	jsontest.Check(t, func(t *rapid.T) {
		draw := jsontest.Value[T]
		if rapid.IntRange(0, 9).Draw(t, "fullness") == 9 {
			draw = jsontest.FullValue[T]
		}
		v := P(draw(t))
		eachStruct(reflect.ValueOf(v), func(s reflect.Value) {
			for field, value := range s.Fields() {
				if name := s.Type().Name() + "." + field.Name; field.IsExported() && field.Name != "UnknownProto" {
					reached[name] = reached[name] || !value.IsZero()
				}
			}
		})
		text, err := v.AppendJSON(nil)
		if err != nil {
			t.Fatal(err)
		}
		if clone := v.Clone(); !reflect.DeepEqual(clone, (*T)(v)) || !v.Equal(clone) {
			t.Fatalf("the clone of %s differs", text)
		}

		respelled := jsontest.Respell(t, text)
		for name, parse := range parsers {
			got, err := parse(text)
			if err != nil || !v.Equal(got) || !reflect.DeepEqual(P(got).Clone(), (*T)(v)) {
				t.Fatalf("%s changed %s (error %v)", name, text, err)
			}
			if got, err = parse(respelled); err != nil {
				t.Fatalf("%s: %v\n%s", name, err, respelled)
			}
			if again, _ := P(got).AppendJSON(nil); !v.Equal(got) || !jsontest.Equivalent(again, text) {
				t.Fatalf("%s read\n%s\nas\n%s", name, respelled, again)
			}
		}

		eachStruct(reflect.ValueOf(v), func(s reflect.Value) { s.FieldByName("Unknown").SetZero() })
		ours, _ := v.AppendJSON(nil)
		if theirs, err := json.Marshal(v); err != nil || !jsontest.Equivalent(ours, theirs) {
			t.Fatalf("wrote\n%s\nand encoding/json\n%s", ours, theirs)
		}
	})
	for name, set := range reached {
		if !set && !t.Failed() {
			t.Errorf("no value set %s", name)
		}
	}
}

func TestRequestProperties(t *testing.T) {
	strict := openrtb.Decoder{Options: openrtb.Options{Strict: true}}
	parsers := map[string]func([]byte) (*openrtb.BidRequest, error){"a warm, strict Decoder": strict.Request}
	maps.Copy(parsers, entryPoints)
	checkProperties(t, parsers)
}

func TestResponseProperties(t *testing.T) {
	strict := openrtb.Decoder{Options: openrtb.Options{Strict: true}}
	checkProperties(t, map[string]func([]byte) (*openrtb.BidResponse, error){"ParseResponse": openrtb.ParseResponse, "Decoder": strict.Response})
}

func TestEqualSeesEveryField(t *testing.T) {
	for _, site := range allFieldSites() {
		values := []string{`null`, `0`, `1`}
		if kind := site.Type.Kind(); kind != reflect.String && site.Type.Elem().Kind() == reflect.Struct {
			values = []string{`null`, `{}`, `{"x":1}`}
		} else if kind == reflect.String {
			values = []string{`""`, `"a"`}
		}
		for _, a := range values {
			for _, b := range values {
				x, _ := decodeDocument(new(openrtb.Decoder), site.response, []byte(site.with(a)))
				y, _ := decodeDocument(new(openrtb.Decoder), site.response, []byte(site.with(b)))
				if equalDocuments(x, y) != (a == b) {
					t.Errorf("%s: Equal is wrong about %s and %s", site.path, a, b)
				}
			}
		}
	}
}

func TestEqualTellsCloseNumbersInRawJSONApart(t *testing.T) {
	for _, key := range []string{`"ext"`, `"vendor"`} {
		if mustParse(t, `{`+key+`:[9007199254740993]}`).Equal(mustParse(t, `{`+key+`:[9007199254740992]}`)) {
			t.Errorf("under %s they count as equal", key)
		}
	}
}

func equalDocuments(a, b document) bool {
	if br, ok := a.(*openrtb.BidRequest); ok {
		return br.Equal(b.(*openrtb.BidRequest))
	}
	return a.(*openrtb.BidResponse).Equal(b.(*openrtb.BidResponse))
}
