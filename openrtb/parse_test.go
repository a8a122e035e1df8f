package openrtb_test

import (
	"encoding/json"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/rtbench/rtbench/internal/corpustest"
	"github.com/rtbench/rtbench/internal/jsontest"
	"github.com/rtbench/rtbench/openrtb"
)

func TestCorpusAgreesWithEncodingJSONAndRoundTrips(t *testing.T) {
	for _, corpus := range cleanCorpora {
		t.Run(corpus.name, func(t *testing.T) {
			d := openrtb.Decoder{Options: openrtb.Options{Strict: true}}
			for _, data := range corpus.docs(t) {
				got, err := decodeDocument(&d, corpus.response, data)
				if err != nil {
					t.Fatalf("%v\n%s", err, data)
				}
				if out := mustEncode(t, got); !jsontest.Equivalent(out, data) {
					t.Fatalf("round trip changed\n%s\ninto\n%s", data, out)
				}

				want := reflect.New(reflect.TypeOf(got).Elem()).Interface()
				if err := json.Unmarshal(data, want); err != nil {
					t.Fatal(err)
				}
				eachStruct(reflect.ValueOf(got), func(v reflect.Value) { v.FieldByName("Unknown").SetZero() })
				if !reflect.DeepEqual(got, want) {
					t.Fatalf("differs from encoding/json on\n%s", data)
				}
			}
		})
	}
}

func TestWarmPathsDoNotAllocate(t *testing.T) {
	corpustest.NeedsReuse(t)
	for _, corpus := range cleanCorpora {
		t.Run(corpus.name, func(t *testing.T) {
			var d openrtb.Decoder
			var out []byte
			docs := corpus.docs(t)
			// One run covers every document, so a single allocation anywhere counts.
			allocs := testing.AllocsPerRun(1, func() {
				for _, data := range docs {
					doc, err := decodeDocument(&d, corpus.response, data)
					if err != nil {
						t.Fatal(err)
					}
					if out, err = doc.AppendJSON(out[:0]); err != nil {
						t.Fatal(err)
					}
					if !corpus.response {
						br, _ := openrtb.ParseFastArena(data)
						openrtb.ReleaseArena(br)
					}
				}
			})
			if allocs != 0 {
				t.Errorf("%v allocations over %d documents, want 0", allocs, len(docs))
			}
		})
	}
}

func TestNoCapOnImpressions(t *testing.T) {
	const n = 10000
	br, err := openrtb.Parse([]byte(`{"imp":[` + strings.Repeat(`{"id":"1","banner":{"w":1}},`, n-1) + `{"id":"last"}]}`))
	if err != nil || len(br.Imp) != n || br.Imp[n-1].ID != "last" || br.Imp[n-2].Banner.GetW() != 1 {
		t.Fatalf("got %d impressions, %v", len(br.GetImp()), err)
	}
}

func TestGetters(t *testing.T) {
	var none *openrtb.BidRequest
	if none.GetSite().GetPublisher().GetID() != "" || none.GetAT() != 2 || none.GetImp() != nil {
		t.Error("getters on nil do not give the defaults")
	}
	br, err := openrtb.Parse([]byte(`{"at":0,"imp":[{},{"bidfloorcur":"","video":{}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	if br.GetAT() != 0 || br.Imp[0].GetBidFloorCur() != "USD" || br.Imp[1].GetBidFloorCur() != "" || br.Imp[1].Video.GetBoxingAllowed() != 1 {
		t.Error("getters confuse absent with zero")
	}
}

func TestLibraryDependsOnLittle(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", "./...", "../jsonrt").Output()
	if err != nil {
		t.Skipf("needs the go command: %v", err)
	}
	for _, path := range strings.Fields(string(out)) {
		if path != "golang.org/x/sys/cpu" && !strings.HasPrefix(path, "github.com/rtbench/rtbench/") {
			t.Errorf("the library imports %s", path)
		}
	}
}
