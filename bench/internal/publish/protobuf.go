package publish

import (
	"strings"

	"github.com/rtbench/rtbench/bench/internal/report"
	"github.com/rtbench/rtbench/bench/internal/suite"
)

// protobufTables gives each of the suite's four jobs a summary of its own.
func protobufTables(r *report.Report) string {
	var text strings.Builder
	for _, job := range []struct{ prefix, heading string }{
		{suite.DecodeProto, "Decoding the typed fields"},
		{suite.EncodeProto, "Encoding the typed fields"},
		{suite.DecodeProtoWithExt, "Decoding with ext"},
		{suite.EncodeProtoWithExt, "Encoding with ext"},
	} {
		part := *r
		part.Tables = nil
		for _, t := range r.Tables {
			if input, ok := strings.CutPrefix(t.Title, job.prefix); ok {
				t.Title = input
				part.Tables = append(part.Tables, t)
			}
		}
		text.WriteString("\n### " + job.heading + "\n\n" + summaryAndTimes(&part))
	}
	return text.String() + folded("The contenders", report.ContenderGrid(r.Contenders).Markdown())
}
