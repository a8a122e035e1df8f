package profile

import (
	"slices"
	"testing"

	"github.com/google/pprof/profile"
)

func TestTopSumsTheInstancesOfAGenericFunction(t *testing.T) {
	sample := func(function string, value int64) *profile.Sample {
		line := profile.Line{Function: &profile.Function{Name: function}}
		return &profile.Sample{Value: []int64{value}, Location: []*profile.Location{{Line: []profile.Line{line}}}}
	}
	got := top(&profile.Profile{
		SampleType: []*profile.ValueType{{Type: "cpu"}},
		Sample: []*profile.Sample{
			sample("runtime.memmove", 4),
			sample("github.com/a/b.(*Batch[go.shape.string]).Take", 3),
			sample("github.com/a/b.(*Batch[go.shape.struct { Cat []string }]).Take", 3),
		},
	}, "cpu")
	if want := []Function{{"a/b.(*Batch[...]).Take", 6, 0.6}, {"runtime.memmove", 4, 0.4}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
