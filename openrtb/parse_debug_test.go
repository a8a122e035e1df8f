//go:build rtbdebug

package openrtb_test

import (
	"math"
	"testing"

	"github.com/rtbench/rtbench/openrtb"
)

func TestDebugBuildPoisonsReleasedMemory(t *testing.T) {
	data := []byte(`{"id":"abc","tmax":120,"imp":[{"id":"\n","bidfloor":1.5}]}`)
	var d openrtb.Decoder
	decoded, _ := d.Request(data)
	pooled, _ := openrtb.ParseFastArena(data)
	openrtb.ReleaseArena(pooled)

	// The memory is not reused, so these leave the poison in place.
	_, _ = d.Request(data)
	_, _ = openrtb.ParseFastArena(data)
	for _, br := range []*openrtb.BidRequest{decoded, pooled} {
		if br.ID != "###" || br.Imp[0].ID != "#" || *br.TMax != -0xDEAD || !math.IsNaN(*br.Imp[0].BidFloor) {
			t.Errorf("not poisoned: %q %q %d %g", br.ID, br.Imp[0].ID, *br.TMax, *br.Imp[0].BidFloor)
		}
	}
}
