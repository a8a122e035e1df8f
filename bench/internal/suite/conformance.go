package suite

import (
	"fmt"
	"time"

	"github.com/rtbench/rtbench/bench/internal/contender"
	"github.com/rtbench/rtbench/bench/internal/corpus"
	"github.com/rtbench/rtbench/bench/internal/probe"
	"github.com/rtbench/rtbench/bench/internal/report"
	"github.com/rtbench/rtbench/bench/internal/schema"
	"github.com/rtbench/rtbench/bench/internal/verify"
)

// Conformance shows each contender's speed beside what it checks and keeps.
var Conformance = &Suite{
	Name:         "conformance",
	About:        "Show what each contender accepts, refuses or loses, beside its speed",
	Corpora:      []string{corpus.Requests},
	requestsOnly: true,
	time:         8 * time.Second,
	quickTime:    3 * time.Second,
	notes: fixedNotes(
		fmt.Sprintf("Lower is better. The probes are %d invalid requests, %d valid ones, %d off-spec ones with one plain meaning, and %d round trips.",
			len(probe.Invalid), len(probe.Valid), len(probe.OffSpec), len(probe.RoundTrips)),
		"To misread is to return a wrong value, and no error, for a valid or off-spec probe. To refuse off-spec input is legitimate, but loses the auction.",
		"\"loses\" counts the round-trip probes, and \"docs changed\" the corpus's documents, that come out with another meaning: on rtbench's types / on prebid's.",
		typesNote, subsetNote,
	),
	heats: perCorpus(decodeRace),
	judge: examine,
}

func examine(r *Race, s stint) report.Table {
	best, table := r.rank(s)
	for i, e := range best {
		if e.Status == report.Skipped {
			continue
		}
		shape := schema.Request
		if e.Contender.SubsetOnly() {
			shape = schema.Subset
		}
		found := &report.Conformance{Loses: map[string][]string{}, Changed: map[string]int{}}
		for _, d := range e.Contender.DecodersOf(shape) {
			if d.Target.Types == e.Types {
				probeDecoder(d, found)
			}
			if encoder, ok := e.Contender.EncoderFor(d.Target); ok && shape == schema.Request {
				probeRoundTrips(d, encoder, r.corpus, found)
			}
		}
		table.Rows[i].Conformance = found
	}
	return table
}

func probeDecoder(d contender.Decoder, found *report.Conformance) {
	// A new decoder for each probe keeps one failure from causing the next.
	decode := func(p probe.Probe) (v any, err error) {
		err = survive(func() error {
			v, err = d.New()([]byte(p.Input))
			return err
		})
		return v, err
	}
	found.Accepts, found.Misreads = []string{}, []string{}
	for _, p := range probe.Invalid {
		if _, err := decode(p); err == nil {
			found.Accepts = append(found.Accepts, p.Name)
		}
	}
	refusals := func(probes []probe.Probe) []string {
		refused := []string{}
		for _, p := range probes {
			if got, err := decode(p); err != nil {
				refused = append(refused, p.Name)
			} else if diffText([]byte(p.Meaning), d.Target.Origin, got) != nil {
				found.Misreads = append(found.Misreads, p.Name)
			}
		}
		return refused
	}
	found.Refuses = refusals(probe.Valid)
	found.RefusesOffSpec = refusals(probe.OffSpec)
}

func probeRoundTrips(d contender.Decoder, e contender.Encoder, c *corpus.Corpus, found *report.Conformance) {
	decode, encode := d.New(), e.New()
	survives := func(doc []byte) bool {
		var text []byte
		err := survive(func() error {
			v, err := decode(doc)
			if err == nil {
				text, err = encode(v)
			}
			return err
		})
		return err == nil && verify.Equivalent(doc, text)
	}
	lost, changed := []string{}, 0
	for _, p := range probe.RoundTrips {
		if !survives([]byte(p.Input)) {
			lost = append(lost, p.Name)
		}
	}
	for _, doc := range c.Docs {
		if !survives(doc) {
			changed++
		}
	}
	found.Loses[d.Target.Types], found.Changed[d.Target.Types] = lost, changed
}
