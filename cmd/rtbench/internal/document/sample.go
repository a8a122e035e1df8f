package document

import (
	"hash/fnv"
	"math/rand/v2"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/selector"
)

// A Sample is a part of a log. The same seed always picks the same part, and a
// smaller share a part of that. The zero Sample is the whole log.
type Sample struct {
	Share float64
	Seed  uint64
	// By, if set, picks documents by a value instead of records by their place, so
	// that those which share the value stay together, in any log.
	By *selector.Column
}

type sampler struct {
	Sample
	by *selector.Selector
}

func newSampler(s Sample) sampler {
	if s.By == nil || s.Share == 0 {
		return sampler{Sample: s}
	}
	return sampler{s, selector.New([]selector.Column{*s.By}, selector.Options{})}
}

func (s *sampler) takesRecord(serial uint64) bool {
	return s.Share == 0 || s.by != nil || s.takes(serial)
}

func (s *sampler) takesDocument(d *Document) bool {
	if s.by == nil {
		return true
	}
	values := s.by.Values(d.JSON(), d)
	if len(values) == 0 {
		return s.takes(d.Record.Serial)
	}
	hash := fnv.New64a()
	_, _ = hash.Write(values[0]) // it never fails
	return s.takes(hash.Sum64())
}

func (s *sampler) takes(key uint64) bool {
	const spread = 0x9e3779b97f4a7c15 // so that keys in a row differ in all their bits
	var random rand.PCG
	random.Seed(s.Seed*spread, key*spread)
	return float64(random.Uint64()>>11)/(1<<53) < s.Share
}
