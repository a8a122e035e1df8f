package cli

import (
	"encoding/json"
	"errors"

	"github.com/spf13/cobra"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/document"
	"github.com/rtbench/rtbench/cmd/rtbench/internal/pipeline"
	"github.com/rtbench/rtbench/cmd/rtbench/internal/stats"
)

type statsFlags struct {
	logFlags
	format string
	top    int
}

func newStatsCommand() *cobra.Command {
	f := statsFlags{format: "text"}
	cmd := &cobra.Command{
		Use:   "stats [FILE...]",
		Short: "Summarise what the traffic holds",
		Long: `Stats reports field coverage, media types, floors, top publishers, unknown keys,
keys in ext and repairs; for responses, also prices, seats and no-bid reasons.

Its memory is bounded. Each list is exact up to 10,000 distinct names; past that,
the report says by how much a count may be too low.` + inputHelp + statusHelp,
		Example: `  rtbench stats requests.jsonl.zst
  rtbench stats --top 50 logs/*.gz
  rtbench stats --format json requests.jsonl | jq .requests.floors`,
		RunE: f.run,
	}
	addChoice(cmd, &f.format, "format", "form of the output", "text", "json", "jsonl")
	cmd.Flags().IntVar(&f.top, "top", 10, "names to show in each list; 0 for all")
	f.addDecodingTo(cmd)
	return cmd
}

func (f *statsFlags) run(cmd *cobra.Command, paths []string) error {
	if f.top < 0 {
		return errors.New("--top can't be negative")
	}
	j, err := f.newJob(cmd)
	if err != nil {
		return err
	}
	totals := stats.NewTotals()
	err = j.read(paths, func() handler { return &statsHandler{job: j, batch: stats.NewBatch(), totals: totals} })
	if err != nil {
		return j.outcome(err)
	}
	report := totals.Report(f.top)
	report.BadRecords = j.badRecords.Load()
	if j.unreadable && report == (stats.Report{}) {
		return j.outcome(nil)
	}
	if f.format == "text" {
		return j.outcome(j.write(report.Text()))
	}
	encoder := json.NewEncoder(j.data)
	encoder.SetEscapeHTML(false)
	return j.outcome(encoder.Encode(report))
}

type statsHandler struct {
	*job
	batch  *stats.Batch
	totals *stats.Totals
}

func (h *statsHandler) handle(d *document.Document, out *pipeline.Output) {
	switch {
	case d.Err != nil:
		h.reject(out, d, d.Err)
	case d.Request != nil:
		h.batch.AddRequest(d.Request, d.Repairs)
	default:
		h.batch.AddResponse(d.Response, d.Repairs)
	}
}

func (h *statsHandler) commit() { h.totals.Drain(h.batch) }
