package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/spf13/cobra"

	"github.com/rtbench/rtbench/bench/internal/contender"
	"github.com/rtbench/rtbench/bench/internal/corpus"
	"github.com/rtbench/rtbench/bench/internal/measure"
	"github.com/rtbench/rtbench/bench/internal/profile"
	"github.com/rtbench/rtbench/bench/internal/report"
	"github.com/rtbench/rtbench/bench/internal/suite"
)

var profileCorpora = []string{corpus.Requests}

func profileCommand() *cobra.Command {
	var opts options
	var name string
	var count int
	cmd := &cobra.Command{
		Use:   "profile --impl NAME",
		Short: "Take CPU and heap profiles of one contender's decoding",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := cmp.Or(opts.check(), inRange("count", count, 1, math.MaxInt32/2)); err != nil {
				return err
			}
			chosen, err := contender.Select([]string{name})
			if err != nil {
				return err
			}
			in, err := opts.load(cmd, profileCorpora)
			if err != nil {
				return err
			}
			warn(cmd, in.Notes)
			if len(chosen) != 1 || len(in.Corpora) != 1 {
				return errors.New("a profile takes one contender, and one input that holds either requests or responses")
			}
			summary, err := opts.profile(cmd, chosen[0], in.Corpora[0], count)
			if err != nil {
				return err
			}
			return summary.write(cmd.OutOrStdout(), opts.format)
		},
	}
	opts.register(cmd, profileCorpora)
	cmd.Flags().StringVar(&name, "impl", "ParseFastArena", "the contender, by `name`")
	cmd.Flags().IntVar(&count, "count", 200_000, "how many documents to decode")
	return cmd
}

type profileSummary struct {
	Environment report.Environment `json:"environment"`
	Contender   string             `json:"contender"`
	Types       string             `json:"types,omitempty"`
	Scope       report.Scope       `json:"scope,omitempty"`
	Input       string             `json:"input"`
	Parses      int                `json:"parses"`
	NsPerOp     float64            `json:"ns_per_op"`
	CPUFile     string             `json:"cpu_profile"`
	HeapFile    string             `json:"heap_profile"`
	TopCPU      []profile.Function `json:"top_cpu"`
	TopHeap     []profile.Function `json:"top_heap"`
}

func (o *options) profile(cmd *cobra.Command, c *contender.Contender, docs *corpus.Corpus, count int) (*profileSummary, error) {
	defer measure.FlatHeap(o.liveHeapMiB).Release()
	entrant, err := suite.BestDecoder(c, docs)
	if err != nil {
		return nil, err
	}
	var limit time.Duration
	if o.quick {
		limit = 15 * time.Second
	}
	show, erase := newProgress(cmd.ErrOrStderr())
	result, err := profile.Run(entrant.New(), len(docs.Docs), count, limit, func(done float64) { show(c.Name, done) })
	erase()
	if err != nil {
		return nil, err
	}
	s := &profileSummary{
		Environment: report.ThisEnvironment(o.liveHeapMiB, o.quick),
		Contender:   c.Name,
		Types:       entrant.Types,
		Scope:       entrant.Scope,
		Input:       docs.Name,
		Parses:      result.Count,
		NsPerOp:     float64(result.Elapsed) / float64(result.Count),
		TopCPU:      result.TopCPU,
		TopHeap:     result.TopHeap,
	}
	if s.CPUFile, err = o.save(slug(c.Name)+".cpu.pprof", result.CPU); err != nil {
		return nil, err
	}
	s.HeapFile, err = o.save(slug(c.Name)+".heap.pprof", result.Heap)
	return s, err
}

func (s *profileSummary) write(w io.Writer, format string) error {
	if format == formatJSON {
		enc := json.NewEncoder(w)
		enc.SetIndent("", "  ")
		return enc.Encode(s)
	}
	layOut, escape := report.Grid.Text, report.Printable
	if format == formatMarkdown {
		layOut, escape = report.Grid.Markdown, report.EscapeMarkdown
	}
	ranking := func(functions []profile.Function, unit string, perUnit float64) string {
		if len(functions) == 0 {
			return "The profile has no samples.\n"
		}
		g := report.Grid{Header: []string{"function", unit, "share"}, Words: 1}
		for _, f := range functions {
			g.Rows = append(g.Rows, []string{f.Name, report.Count(float64(f.Value) / perUnit), fmt.Sprintf("%.1f%%", 100*f.Share)})
		}
		return layOut(g)
	}
	variant := cmp.Or(string(s.Scope), "on "+s.Types+"'s types")
	_, err := fmt.Fprintf(w, "%s\n\n%s\n\nCPU: go tool pprof %s\n\n%s\nHeap: go tool pprof %s\n\n%s",
		escape(s.Environment.String()),
		escape(fmt.Sprintf("%s, %s: %s parses of %s, %s ns each under the profiler.",
			s.Contender, variant, report.Whole(float64(s.Parses)), s.Input, report.Whole(s.NsPerOp))),
		escape(s.CPUFile), ranking(s.TopCPU, "ms", 1e6),
		escape(s.HeapFile), ranking(s.TopHeap, "MiB allocated", 1<<20))
	return err
}
