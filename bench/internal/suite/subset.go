package suite

import (
	"time"

	"github.com/rtbench/rtbench/bench/internal/contender"
	"github.com/rtbench/rtbench/bench/internal/corpus"
	"github.com/rtbench/rtbench/bench/internal/report"
	"github.com/rtbench/rtbench/bench/internal/schema"
)

// Subset times the reading of a few fields from each request.
var Subset = &Suite{
	Name:         "subset",
	About:        "Time the reading of the 25 fields that a validation tier needs",
	Corpora:      []string{corpus.Banner, corpus.Requests},
	requestsOnly: true,
	time:         12 * time.Second,
	quickTime:    4 * time.Second,
	notes: fixedNotes("Each contender fills one struct of 25 fields. rtbench's OpenRTB decoders cannot, and decode the whole request.",
		memoryNote, columnsNote),
	heats: perCorpus(subsetRace),
	judge: func(r *Race, s stint) report.Table {
		table := throughput(r, s)
		fastestPeer.compare(&table, contender.Generated)
		basis{"our full decode", func(r report.Row) bool { return r.Scope == report.FullDecode }}.compare(&table, contender.Generated)
		return table
	},
}

func subsetRace(cfg *Config, c *corpus.Corpus) *Race {
	race := newRace(c)
	for _, con := range cfg.Contenders {
		if len(con.DecodersOf(schema.Subset)) > 0 {
			race.enterDecoders(con, schema.Subset, "")
		} else {
			race.enterDecoders(con, schema.Request, report.FullDecode)
		}
	}
	return race
}
