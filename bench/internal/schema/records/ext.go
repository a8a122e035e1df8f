package records

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
)

// Ext is what a bidder's adapter reads from an imp.ext.
type Ext struct {
	PlacementID int64           `json:"placementId"`
	Zone        string          `json:"zone,omitempty"`
	Floor       float64         `json:"floor,omitempty"`
	Test        *bool           `json:"test,omitempty"`
	GPID        string          `json:"gpid,omitempty"`
	Keywords    []string        `json:"keywords,omitempty"`
	Video       *ExtVideo       `json:"video,omitempty"`
	Data        json.RawMessage `json:"data,omitempty"`
}

// ExtVideo is the part of an Ext for video.
type ExtVideo struct {
	Skip     int    `json:"skip"`
	Language string `json:"language"`
}

// ExtSizes lists the sizes, in bytes and roughly, that SampleExts can make.
var ExtSizes = []int{20, 70, 200}

// SampleExts makes up n values whose JSON has about size bytes.
func SampleExts(seed uint64, n, size int) []Ext {
	rng := rand.New(rand.NewPCG(seed, uint64(size)))
	exts := make([]Ext, n)
	for i := range exts {
		e := &exts[i]
		e.PlacementID = rng.Int64N(1e5)
		if size >= 70 {
			e.Zone, e.Floor, e.Test = fmt.Sprintf("zone-%x", rng.Uint32()>>rng.IntN(16)), float64(rng.IntN(900))/100, new(rng.IntN(2) == 0)
		}
		if size >= 200 {
			e.GPID = fmt.Sprintf("/%d/news.example/top", rng.IntN(1e7))
			e.Keywords = []string{"sport", "travel", "cars"}[rng.IntN(3):]
			e.Video = &ExtVideo{Skip: rng.IntN(2), Language: "en"}
			e.Data = fmt.Appendf(nil, `{"slot":%d}`, rng.IntN(100))
		}
	}
	return exts
}
