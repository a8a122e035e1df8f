package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/pipeline"
	"github.com/rtbench/rtbench/cmd/rtbench/internal/selector"
	"github.com/rtbench/rtbench/internal/frame"
	"github.com/rtbench/rtbench/jsonrt"
)

type selectFlags struct {
	logFlags
	format   string
	noHeader bool
}

func newSelectCommand() *cobra.Command {
	f := selectFlags{format: "jsonl"}
	cmd := &cobra.Command{
		Use:   "select PATH[,PATH...] [FILE...]",
		Short: "Print chosen paths of each record as JSON Lines or CSV",
		Long: `Select prints one line for each record, with the values at the given paths as
they are written: nothing is repaired, and a missing value is null.

  site.publisher.id    a member
  imp[0].banner.w      an element
  imp[].bidfloor       every element, as an array
  ext["a.b"]           a key with punctuation in it
  pub=site.domain      a name for the column

In CSV, text that a spreadsheet would run as a formula gets a ' before it.` + inputHelp + statusHelp,
		Example: `  rtbench select id,site.domain,device.geo.country requests.jsonl
  rtbench select --format csv 'id,floor=imp[0].bidfloor' requests.jsonl.gz > floors.csv
  tail -f responses.jsonl | rtbench select 'id,seatbid[].bid[].price'`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return fmt.Errorf("no paths to select (see %q)", cmd.CommandPath()+" --help")
			}
			return nil
		},
		ValidArgsFunction: completePaths,
		RunE:              func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0], args[1:]) },
	}
	addChoice(cmd, &f.format, "format", "form of the output", "jsonl", "csv")
	cmd.Flags().BoolVar(&f.noHeader, "no-header", false, "leave out the CSV header")
	f.addTo(cmd)
	return cmd
}

func (f *selectFlags) run(cmd *cobra.Command, list string, paths []string) error {
	if f.noHeader && f.format != "csv" {
		return errors.New("--no-header needs --format csv")
	}
	columns, err := selector.Parse(list)
	if err != nil {
		return err
	}
	j, err := f.newJob(cmd)
	if err != nil {
		return err
	}
	if f.format == "csv" && !f.noHeader {
		if err := j.write(selector.New(columns).AppendCSVHeader(nil)); err != nil {
			return j.outcome(err)
		}
	}
	return j.outcome(j.read(paths, func(file string) pipeline.Worker {
		s := selector.New(columns)
		w := &selectWorker{job: j, file: file, appendLine: s.AppendJSON}
		if f.format == "csv" {
			w.appendLine = s.AppendCSV
		}
		return w
	}))
}

type selectWorker struct {
	*job
	file       string
	appendLine func(dst, record []byte) []byte
}

func (w *selectWorker) Work(rec frame.Record, out *pipeline.Output) {
	check := func(text []byte) (struct{}, error) { return struct{}{}, jsonrt.Check(text) }
	frame.Decode(rec, w.limits, check, func(rec frame.Record, _ struct{}, err error) bool {
		if err != nil {
			w.reject(out, w.file, rec, err)
		} else {
			out.Data = w.appendLine(out.Data, rec.Text)
		}
		out.Spill()
		return true
	})
}

func (*selectWorker) Commit() {}
