package suite

import (
	"time"

	"github.com/prebid/openrtb/v20/openrtb2"

	"github.com/rtbench/rtbench/bench/internal/contender"
	"github.com/rtbench/rtbench/bench/internal/corpus"
	"github.com/rtbench/rtbench/bench/internal/measure"
	"github.com/rtbench/rtbench/bench/internal/schema"
	"github.com/rtbench/rtbench/openrtb"
)

// Reencode times the encoding of a request that is still in the CPU's cache.
var Reencode = &Suite{
	Name:         "reencode",
	About:        "Time the encoding of a request that was just decoded and lightly edited",
	Corpora:      []string{corpus.Banner, corpus.Requests},
	requestsOnly: true,
	time:         15 * time.Second,
	quickTime:    4 * time.Second,
	notes: fixedNotes(typesNote, columnsNote,
		"One operation decodes a request, sets tmax and the floors, and encodes it. All contenders get their values from rtbench's decoders.",
		"Decoding and editing are also timed alone, in the same rounds, and that time is taken off."),
	heats: perCorpus(reencodeRace),
	judge: oursAgainstPeers,
}

func reencodeRace(cfg *Config, c *corpus.Corpus) *Race {
	race := newRace(c)
	for _, source := range []string{"Decoder", contender.Generated} {
		d := contender.Named(source).DecodersOf(schema.Request)[0]
		for _, want := range race.reference(d.Target) {
			editLightly(want)
		}
		newSource := func() func(i int) (any, error) {
			decode := d.New()
			return func(i int) (any, error) {
				req, err := decode(c.Docs[i])
				if err == nil {
					editLightly(req)
				}
				return req, err
			}
		}
		setup := &Entrant{New: func() measure.Op {
			next := newSource()
			return func(i int) { _, _ = next(i) }
		}}
		race.setups = append(race.setups, setup)
		for _, con := range cfg.Contenders {
			for _, e := range con.EncodersOf(schema.Request) {
				if e.Target == d.Target {
					race.enterReencoder(con, e, setup, newSource)
				}
			}
		}
	}
	return race
}

func (r *Race) enterReencoder(c *contender.Contender, e contender.Encoder, setup *Entrant, newSource func() func(i int) (any, error)) {
	newJob := func() func(i int) ([]byte, error) {
		next, encode := newSource(), e.New()
		return func(i int) ([]byte, error) {
			req, err := next(i)
			if err != nil {
				return nil, err
			}
			return encode(req)
		}
	}
	newOp := func() measure.Op {
		job := newJob()
		return func(i int) { _, _ = job(i) }
	}
	r.enter(&Entrant{Contender: c, Types: e.Target.Types, New: newOp, setup: setup}, func() trial {
		job, want := newJob(), r.reference(e.Target)
		return func(i int) (difference, failure error) {
			text, err := job(i)
			if err != nil {
				return nil, err
			}
			return diffText(text, e.Target, want[i]), nil
		}
	})
}

// The values of the edit are variables, for the fields that are pointers.
var editedTMax, editedFloor = 80, 1.25

func editLightly(req any) {
	switch req := req.(type) {
	case *openrtb.BidRequest:
		req.TMax = &editedTMax
		for i := range req.Imp {
			req.Imp[i].BidFloor = &editedFloor
		}
	case *openrtb2.BidRequest:
		req.TMax = int64(editedTMax)
		for i := range req.Imp {
			req.Imp[i].BidFloor = editedFloor
		}
	}
}
