package probe

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/rtbench/rtbench/bench/internal/schema"
	"github.com/rtbench/rtbench/bench/internal/verify"
)

// encoding/json is the second opinion on how the probes are labelled.
func TestLabels(t *testing.T) {
	decode := func(text string) (any, error) { return schema.RtbenchRequest.Reference([]byte(text)) }
	for _, p := range Invalid {
		if _, err := decode(p.Input); err == nil {
			t.Errorf("%s: %s is valid", p.Name, p.Input)
		}
	}
	for _, p := range slices.Concat(Valid, OffSpec) {
		want, err := decode(p.Meaning)
		if err != nil {
			t.Errorf("%s: its meaning: %v", p.Name, err)
		}
		got, err := decode(p.Input)
		if err == nil {
			err = verify.Diff(got, want)
		} else if slices.Contains(OffSpec, p) {
			continue
		}
		if err != nil {
			t.Errorf("%s: %v", p.Name, err)
		}
	}
	for _, p := range RoundTrips {
		if !json.Valid([]byte(p.Input)) {
			t.Errorf("%s: %s is not JSON", p.Name, p.Input)
		}
	}
}
