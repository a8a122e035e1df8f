package suite

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/rtbench/rtbench/bench/internal/contender"
	"github.com/rtbench/rtbench/bench/internal/corpus"
	"github.com/rtbench/rtbench/bench/internal/exchange"
	"github.com/rtbench/rtbench/bench/internal/measure"
	"github.com/rtbench/rtbench/bench/internal/schema"
)

// Exchange times the whole of what an exchange does with a request.
var Exchange = &Suite{
	Name:         "exchange",
	About:        "Time one decode, then an edited, redacted and encoded request for each of 10 bidders",
	Corpora:      []string{corpus.Banner, corpus.Requests},
	requestsOnly: true,
	time:         20 * time.Second,
	quickTime:    8 * time.Second,
	notes: fixedNotes(
		fmt.Sprintf("One operation decodes a request and encodes it for %d bidders, each with its own floors, impression ext, tmax, buyeruid and supply chain. Four get the default redaction, and three others only some EIDs.", exchange.Bidders),
		"On rtbench's types that is FanOut. On prebid's it is code written for the lab, which redacts once for each request, copies only what it changes, and borrows rtbench's editing of ext.",
		"The output for one bidder of each kind is read back into prebid's types, and must equal that of encoding/json.",
		"A large input is thinned to evenly spaced documents: 512 KiB of them, or 200 KiB in a quick run.",
		columnsNote,
	),
	heats: exchangeHeats,
	judge: oursAgainstPeers,
}

// exchangeHeats thins the inputs, since an operation costs as much as tens of decodes.
func exchangeHeats(cfg *Config) []Heat {
	maxBytes := 512 << 10
	if cfg.Quick {
		maxBytes = 200 << 10
	}
	thin := *cfg
	thin.Corpora = nil
	for _, c := range cfg.Corpora {
		thin.Corpora = append(thin.Corpora, c.Thinned(maxBytes))
	}
	return perCorpus(exchangeRace)(&thin)
}

// An auction decodes doc, and sends each bidder its version.
type auction func(doc []byte, send func(bidder int, body []byte)) error

func newAuction(d contender.Decoder, e contender.Encoder) auction {
	decode, fanOut := d.New(), exchange.FanOuts[d.Target](e.New())
	return func(doc []byte, send func(int, []byte)) error {
		req, err := decode(doc)
		if err != nil {
			return err
		}
		return fanOut(req, send)
	}
}

func exchangeRace(cfg *Config, c *corpus.Corpus) *Race {
	race := newRace(c)
	want := expectedVersions(race.reference(schema.PrebidRequest))
	for _, con := range cfg.Contenders {
		for _, d := range con.DecodersOf(schema.Request) {
			switch {
			case !con.Ours && d.Target.Types != schema.PrebidTypes:
				// The rival is what a team runs without rtbench.
			case exchange.FanOuts[d.Target] == nil:
				race.skip(con, "it works on its own copy of prebid's types, for which the lab has no fan-out")
			default:
				race.enterAuction(con, d, want)
			}
		}
	}
	return race
}

// checkedBidders has one bidder that gets some EIDs, one that gets all, and one that
// gets the redaction. To check the others too would take longer than the measurement.
var checkedBidders = []int{0, 1, exchange.Bidders - 1}

// expectedVersions returns, for each request, what the checked bidders must read.
func expectedVersions(requests []any) []map[int]any {
	fanOut := exchange.FanOuts[schema.PrebidRequest](json.Marshal)
	versions := make([]map[int]any, len(requests))
	for i, req := range requests {
		versions[i] = map[int]any{}
		// encoding/json has decoded the request, so it can encode it and read that back.
		_ = fanOut(req, func(bidder int, body []byte) {
			if slices.Contains(checkedBidders, bidder) {
				versions[i][bidder], _ = schema.PrebidRequest.Reference(body)
			}
		})
	}
	return versions
}

func (r *Race) enterAuction(c *contender.Contender, d contender.Decoder, want []map[int]any) {
	e, ok := c.EncoderFor(d.Target)
	if !ok {
		r.skip(c, "it has no encoder")
		return
	}
	docs := r.corpus.Docs
	newOp := func() measure.Op {
		hold := newAuction(d, e)
		return func(i int) { _ = hold(docs[i], func(int, []byte) {}) }
	}
	r.enter(&Entrant{Contender: c, Types: d.Target.Types, New: newOp}, func() trial {
		hold := newAuction(d, e)
		return func(i int) (difference, failure error) {
			failure = hold(docs[i], func(bidder int, body []byte) {
				if version, checked := want[i][bidder]; checked && difference == nil {
					difference = diffText(body, schema.PrebidRequest, version)
				}
			})
			return difference, failure
		}
	})
}
