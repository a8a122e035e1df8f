package exchange

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/prebid/openrtb/v20/openrtb2"

	"github.com/rtbench/rtbench/bench/internal/schema"
	"github.com/rtbench/rtbench/bench/internal/verify"
	"github.com/rtbench/rtbench/openrtb"
)

const secret = "secret"

// fill sets every field within v, and hides an identifier in each ext.
func fill(v reflect.Value) {
	switch {
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		v.SetBytes([]byte(`{"idfa":"` + secret + `","id":"x","accuracy":5,"kept":1}`))
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			fill(field)
		}
	case v.CanInt():
		v.SetInt(1)
	case v.CanFloat():
		v.SetFloat(12.3456)
	default:
		v.SetString("192.0.2.77")
	}
}

// shared lists the paths at which a and b point to the same memory.
func shared(a, b reflect.Value, path string) (paths []string) {
	switch a.Kind() {
	case reflect.Pointer, reflect.Slice:
		switch {
		case a.IsNil() || b.IsNil():
		case a.Pointer() == b.Pointer():
			return []string{path}
		case a.Kind() == reflect.Pointer:
			return shared(a.Elem(), b.Elem(), path)
		default:
			return shared(a.Index(0), b.Index(0), path)
		}
	case reflect.Struct:
		for field, value := range a.Fields() {
			paths = append(paths, shared(value, b.FieldByIndex(field.Index), path+"."+field.Name)...)
		}
	}
	return paths
}

func fullRequest() *openrtb2.BidRequest {
	req := new(openrtb2.BidRequest)
	fill(reflect.ValueOf(req).Elem())
	return req
}

func TestPrebidCopyIsDeep(t *testing.T) {
	req := fullRequest()
	out := newPrebidTailor()(req, 0)
	if paths := shared(reflect.ValueOf(req), reflect.ValueOf(out), "req"); paths != nil {
		t.Errorf("the copy shares %v", paths)
	}
	if err := verify.Diff(req, fullRequest()); err != nil {
		t.Errorf("the original changed: %v", err)
	}
}

func TestBothTypesGiveTheSameOutput(t *testing.T) {
	doc, err := json.Marshal(fullRequest())
	if err != nil {
		t.Fatal(err)
	}
	req, err := openrtb.Parse(doc)
	if err != nil {
		t.Fatal(err)
	}
	body, err := newRtbenchTailor()(req, 3).(*openrtb.BidRequest).AppendJSON(nil)
	if err != nil {
		t.Fatal(err)
	}
	if text := string(body); strings.Contains(text, secret) || !strings.Contains(text, `"bidfloor":1,`) || !strings.Contains(text, `"ip":"192.0.2.0"`) {
		t.Errorf("the floor or the redaction is missing from %s", body)
	}
	got, err := schema.PrebidRequest.Reference(body)
	if err == nil {
		err = verify.Diff(got, newPrebidTailor()(fullRequest(), 3))
	}
	if err != nil {
		t.Error(err)
	}
}
