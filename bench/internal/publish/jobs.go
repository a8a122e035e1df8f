package publish

import (
	"strings"

	"github.com/rtbench/rtbench/bench/internal/report"
	"github.com/rtbench/rtbench/bench/internal/suite"
)

// A job is the tables of a suite whose titles share a prefix.
type job struct{ prefix, heading string }

// byJob gives each job a summary of its own, which keeps the tables narrow.
func byJob(r *report.Report, jobs ...job) string {
	var text strings.Builder
	for _, job := range jobs {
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
	return text.String()
}

func protobufTables(r *report.Report) string {
	return byJob(r,
		job{suite.DecodeProto, "Decoding the typed fields"},
		job{suite.EncodeProto, "Encoding the typed fields"},
		job{suite.DecodeProtoWithExt, "Decoding with ext"},
		job{suite.EncodeProtoWithExt, "Encoding with ext"},
	) + folded("The contenders", report.ContenderGrid(r.Contenders).Markdown())
}

func dropInTables(r *report.Report) string {
	return byJob(r, job{"unmarshal ", "Unmarshal"}, job{"marshal ", "Marshal"})
}
