package openrtb_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/rtbench/rtbench/internal/corpustest"
	"github.com/rtbench/rtbench/internal/sample"
	"github.com/rtbench/rtbench/openrtb"
)

func ExampleDecoder_Requests() {
	file := strings.NewReader(`{"id":"a","imp":[{"id":"1","bidfloor":0.5}]}
{"id":"b","imp":[{"id":"1","bidfl
{"id":"c","imp":[{"id":"1","bidfloor":"1.25"}]}
`)
	var d openrtb.Decoder
	for rec, err := range d.Requests(file) {
		if bad, ok := errors.AsType[*openrtb.RecordError](err); ok {
			fmt.Println("skipping line", bad.Line)
			continue
		} else if err != nil {
			log.Fatal(err)
		}
		fmt.Println(rec.Value.ID, rec.Value.Imp[0].GetBidFloor(), len(d.Repairs()))
	}
	// Output:
	// a 0.5 0
	// skipping line 2
	// c 1.25 1
}

func ExampleReadResponses() {
	var kept []*openrtb.BidResponse
	for rec, err := range openrtb.ReadResponses(strings.NewReader(`[{"id":"a","nbr":2}, {"id":"b","cur":"EUR"}]`)) {
		if err != nil {
			log.Print(err)
			continue
		}
		kept = append(kept, rec.Value)
	}
	fmt.Println(kept[0].ID, kept[1].GetCur())
	// Output: a EUR
}

func TestStreamLayoutsAgree(t *testing.T) {
	lines, pretty := sample.Requests(1, 100), sample.PrettyRequests(1, 100)
	for layout, input := range map[string][]byte{
		"lines":        bytes.Join(lines, []byte("\n")),
		"concatenated": bytes.Join(lines, nil),
		"array":        slices.Concat([]byte("["), bytes.Join(lines, []byte(",")), []byte("]")),
		"pretty":       bytes.Join(pretty, []byte("\r\n")),
	} {
		var kept []*openrtb.BidRequest
		for rec, err := range openrtb.ReadRequests(bytes.NewReader(input)) {
			if err != nil {
				t.Fatalf("%s: %v", layout, err)
			}
			kept = append(kept, rec.Value)
		}
		if len(kept) != len(lines) {
			t.Fatalf("%s: %d requests", layout, len(kept))
		}
		documents := lines
		if layout == "pretty" {
			documents = pretty
		}
		for i, document := range documents {
			if want, err := openrtb.Parse(document); err != nil || !kept[i].Equal(want) {
				t.Errorf("%s: request %d differs (%v)", layout, i, err)
			}
		}
	}
}

func TestStreamUsesTheDecodersOptions(t *testing.T) {
	d := openrtb.Decoder{Options: openrtb.Options{Strict: true, MaxBytes: 2 * openrtb.DefaultMaxBytes}}
	long := func(n int) string { return `{"id":"` + strings.Repeat("x", n) + "\"}\n" }
	input := long(openrtb.DefaultMaxBytes) + long(2*openrtb.DefaultMaxBytes) + `{"id":1}` + "\n" + long(1)
	want := []error{nil, openrtb.ErrTooLarge, openrtb.ErrStrict, nil}
	for rec, err := range d.Responses(strings.NewReader(input)) {
		if len(want) == 0 || !errors.Is(err, want[0]) {
			t.Fatalf("line %d: got %v, want the first of %v", rec.Line, err, want)
		}
		want = want[1:]
	}
	if len(want) > 0 {
		t.Errorf("%d records are missing", len(want))
	}
}

func TestStreamDoesNotAllocateForEachRecord(t *testing.T) {
	corpustest.NeedsReuse(t)
	const records = 500
	input := bytes.Join(sample.Requests(1, records), []byte("\n"))
	var d openrtb.Decoder
	allocs := testing.AllocsPerRun(2, func() {
		for _, err := range d.Requests(bytes.NewReader(input)) {
			if err != nil {
				t.Fatal(err)
			}
		}
	})
	if allocs > 20 {
		t.Errorf("%v allocations for %d records", allocs, records)
	}
}

func BenchmarkStream(b *testing.B) {
	lines := sample.Requests(1, 2000)
	for _, c := range []struct {
		layout string
		input  []byte
	}{
		{"lines", bytes.Join(lines, []byte("\n"))},
		{"array", slices.Concat([]byte("["), bytes.Join(lines, []byte(",")), []byte("]"))},
		{"pretty", bytes.Join(sample.PrettyRequests(1, 2000), []byte("\n"))},
	} {
		b.Run(c.layout, func(b *testing.B) {
			var d openrtb.Decoder
			b.SetBytes(int64(len(c.input)))
			for b.Loop() {
				for _, err := range d.Requests(bytes.NewReader(c.input)) {
					if err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
