package suite

import (
	"fmt"
	"time"

	"github.com/rtbench/rtbench/bench/internal/contender"
	"github.com/rtbench/rtbench/bench/internal/corpus"
	"github.com/rtbench/rtbench/bench/internal/measure"
	"github.com/rtbench/rtbench/bench/internal/schema"
	"github.com/rtbench/rtbench/bench/internal/verify"
)

// Encode times the encoding of whole documents.
var Encode = &Suite{
	Name:      "encode",
	About:     "Time the encoding of whole requests and responses",
	Corpora:   []string{corpus.Banner, corpus.Requests, corpus.Responses, corpus.LargeAdM},
	time:      20 * time.Second,
	quickTime: 7 * time.Second,
	notes: fixedNotes(typesNote, columnsNote,
		"Every contender encodes the values that encoding/json decoded. MB/s counts the bytes of those source documents."),
	heats: perCorpus(encodeRace),
	judge: oursAgainstPeers,
}

func encodeRace(cfg *Config, c *corpus.Corpus) *Race {
	race := newRace(c)
	for _, con := range cfg.Contenders {
		race.enterEncoders(con)
	}
	return race
}

func (r *Race) enterEncoders(c *contender.Contender) {
	for _, e := range c.EncodersOf(r.corpus.Shape) {
		values := r.reference(e.Target)
		newOp := func() measure.Op {
			encode := e.New()
			return func(i int) { _, _ = encode(values[i]) }
		}
		r.enter(&Entrant{Contender: c, Types: e.Target.Types, New: newOp}, func() trial {
			encode, want := e.New(), r.reference(e.Target.Origin)
			return func(i int) (difference, failure error) {
				text, err := encode(values[i])
				if err != nil {
					return nil, err
				}
				return diffText(text, e.Target.Origin, want[i]), nil
			}
		})
	}
}

// diffText reads a contender's output back with the reference decoder.
func diffText(text []byte, target *schema.Target, want any) error {
	got, err := target.Reference(text)
	if err != nil {
		return fmt.Errorf("its output does not decode: %w", err)
	}
	return verify.Diff(got, want)
}
