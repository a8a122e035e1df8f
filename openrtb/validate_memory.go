package openrtb

import (
	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/openrtb/native"
)

// checkerMemory is what one validation borrows to read native markup and 2.5 values.
type checkerMemory struct {
	decoder native.Decoder
	offers  nativeOffers
	legacy  LegacyReader
}

var checkerMemories mem.Pool[checkerMemory]

func (c *checker) memory() *checkerMemory {
	if c.borrowed == nil {
		c.borrowed = checkerMemories.Take(0)
	}
	return c.borrowed
}

// finish gives back what c borrowed, and returns the findings.
func (c *checker) finish() []Finding {
	if c.borrowed != nil {
		c.borrowed.offers.reset()
		checkerMemories.Put(c.borrowed)
	}
	return c.findings
}
