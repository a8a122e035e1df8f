package publish

import (
	"slices"
	"strings"

	"github.com/rtbench/rtbench/bench/internal/contender"
	"github.com/rtbench/rtbench/bench/internal/corpus"
	"github.com/rtbench/rtbench/bench/internal/protobuf"
	"github.com/rtbench/rtbench/bench/internal/report"
	"github.com/rtbench/rtbench/bench/internal/suite"
)

// A headline is a row of the table that opens the page: one comparison of one run.
type headline struct {
	job              string
	run              string
	contender, basis string
	titlePrefix      string // if set, only the tables whose titles start with it count
}

var headlines = []headline{
	{job: "Decode into reused memory", run: "decode", contender: "Decoder", basis: "fastest peer"},
	{job: "Decode into pooled memory", run: "decode", contender: "ParseFastArena", basis: "fastest peer"},
	{job: "Decode a request to keep", run: "decode", contender: "Parse", basis: "copying peer"},
	{job: "Decode a response to keep", run: "decode", contender: "ParseResponse", basis: "copying peer"},
	{job: "Decode, sharing the input", run: "decode", contender: "ParseFast", basis: "fastest peer"},
	{job: "Decode 25 fields", run: "subset", contender: contender.Generated, basis: "fastest peer"},
	{job: "Encode", run: "encode", contender: "AppendJSON", basis: "fastest peer"},
	{job: "Encode what was just decoded", run: "reencode", contender: "AppendJSON", basis: "fastest peer"},
	{job: "Unmarshal into your own structs", run: "dropin", contender: contender.DropIn, basis: "copying peer", titlePrefix: "unmarshal "},
	{job: "Marshal your own structs", run: "dropin", contender: contender.DropIn, basis: "same-output peer", titlePrefix: "marshal "},
	{job: "Decode protobuf", run: "protobuf", contender: protobuf.Decoder, basis: "fastest peer", titlePrefix: suite.DecodeProto},
	{job: "Encode protobuf", run: "protobuf", contender: protobuf.Encoder, basis: "fastest peer", titlePrefix: suite.EncodeProto},
	{job: "Decode, and serve ten bidders", run: "exchange", contender: "Decoder", basis: "fastest peer"},
}

// overview tabulates the headlines whose runs have a report.
func overview(all results) string {
	g := report.Grid{Header: []string{"job", "with", "against the", "on mixed requests", "on all inputs", "allocations"}, Words: 3}
	for _, h := range headlines {
		if all[h.run] == nil {
			continue
		}
		tables := slices.DeleteFunc(slices.Clone(all[h.run].Tables), func(t report.Table) bool { return !strings.HasPrefix(t.Title, h.titlePrefix) })
		span := report.SpanOf(tables, h.contender, h.basis)
		if span.Ratios.Count == 0 {
			continue
		}
		mixed := slices.DeleteFunc(tables, func(t report.Table) bool { return t.Title != h.titlePrefix+corpus.Requests })
		g.Rows = append(g.Rows, []string{
			h.job, h.contender, h.basis, report.SpanOf(mixed, h.contender, h.basis).Ratios.Format(report.Ratio),
			span.Ratios.Format(report.Ratio), span.Allocations.Format(report.Count),
		})
	}
	return g.Markdown()
}
