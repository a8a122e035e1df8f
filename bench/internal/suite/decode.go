package suite

import (
	"bytes"
	"errors"
	"time"

	"github.com/rtbench/rtbench/bench/internal/contender"
	"github.com/rtbench/rtbench/bench/internal/corpus"
	"github.com/rtbench/rtbench/bench/internal/measure"
	"github.com/rtbench/rtbench/bench/internal/report"
	"github.com/rtbench/rtbench/bench/internal/schema"
	"github.com/rtbench/rtbench/bench/internal/verify"
)

const (
	typesNote   = "Each peer runs on rtbench's types and on prebid/openrtb's, and is shown on whichever is faster."
	columnsNote = "± is half the interquartile range of the rounds. A ratio above 1 means faster. req/s/core is at 50% CPU: 500 ms over the time per operation."
	memoryNote  = "The fastest peer is the fastest of all, zero-copy or not; the copying peer is the fastest whose result outlives its input."
	subsetNote  = "A subset-only contender needs mapping code and reads only 25 fields of a request, so it is never a baseline and sits out responses."
)

// Decode times the decoding of whole documents.
var Decode = &Suite{
	Name:      "decode",
	About:     "Time the decoding of whole requests and responses",
	Corpora:   corpus.Names(),
	time:      40 * time.Second,
	quickTime: 15 * time.Second,
	notes:     fixedNotes(typesNote, memoryNote, subsetNote, columnsNote),
	heats:     perCorpus(decodeRace),
	judge:     oursAgainstPeers,
}

func decodeRace(cfg *Config, c *corpus.Corpus) *Race {
	race := newRace(c)
	for _, con := range cfg.Contenders {
		switch {
		case !con.SubsetOnly():
			race.enterDecoders(con, c.Shape, "")
		case c.Shape == schema.Request:
			race.enterDecoders(con, schema.Subset, report.SubsetOnly)
		}
	}
	return race
}

var errChangedInput = errors.New("it changed its input")

func (r *Race) enterDecoders(c *contender.Contender, shape schema.Shape, scope report.Scope) {
	r.decodes = true
	docs := r.corpus.Docs
	for _, d := range c.DecodersOf(shape) {
		newOp := func() measure.Op {
			decode := d.New()
			return func(i int) { _, _ = decode(docs[i]) }
		}
		r.enter(&Entrant{Contender: c, Types: d.Target.Types, Scope: scope, New: newOp}, func() trial {
			decode, want := d.New(), r.reference(d.Target.Origin)
			return func(i int) (difference, failure error) {
				doc := bytes.Clone(docs[i])
				got, err := decode(doc)
				if err != nil {
					return nil, err
				}
				if !bytes.Equal(doc, docs[i]) {
					return nil, errChangedInput
				}
				return verify.Diff(got, want[i]), nil
			}
		})
	}
}
