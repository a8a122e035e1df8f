package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rtbench/rtbench/bench/internal/chart"
	"github.com/rtbench/rtbench/bench/internal/corpus"
	"github.com/rtbench/rtbench/bench/internal/report"
	"github.com/rtbench/rtbench/bench/internal/suite"
)

func suiteCommand(s *suite.Suite) *cobra.Command {
	var opts options
	var names []string
	cfg := suite.Config{Rate: 50_000, Workers: 1}
	cmd := &cobra.Command{
		Use:   s.Name,
		Short: s.About,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if err := cmp.Or(opts.check(), inRange("rate", cfg.Rate, 1, 5_000_000), inRange("workers", cfg.Workers, 1, 1024)); err != nil {
				return err
			}
			if opts.format == formatBrief && slices.Contains([]*suite.Suite{suite.Parallel, suite.Latency, suite.Conformance}, s) {
				return fmt.Errorf("the %s suite has no brief form: choose table, markdown or json", s.Name)
			}
			if cfg.Time < 0 {
				return errors.New("--time must not be negative")
			}
			if cfg.Contenders, err = s.Select(names); err != nil {
				return err
			}
			var in corpus.Input
			if s.Corpora != nil {
				if in, err = opts.load(cmd, s.Corpora); err != nil {
					return err
				}
			} else if opts.inputs != nil || opts.corpora != nil {
				in.Notes = []string{"This suite makes its own data, and ignores --input and --corpus."}
			}
			cfg.Corpora, cfg.Seed, cfg.Quick, cfg.LiveHeapMiB = in.Corpora, opts.seed, opts.quick, opts.liveHeapMiB

			var erase func()
			cfg.Progress, erase = newProgress(cmd.ErrOrStderr())
			r, err := s.Run(cfg)
			erase()
			if err != nil {
				return err
			}
			r.Notes, r.LeftOut = append(r.Notes, in.Notes...), in.Notes
			return opts.write(cmd, r)
		},
	}
	opts.register(cmd, s.Corpora)
	flags := cmd.Flags()
	flags.StringSliceVar(&names, "impl", nil, "run only these contenders, by `name`; ours and peers stand for those groups")
	flags.DurationVar(&cfg.Time, "time", 0, "how long to measure in all; more time gives more rounds")
	if s == suite.Latency {
		flags.IntVar(&cfg.Rate, "rate", cfg.Rate, "arrivals a second")
		flags.IntVar(&cfg.Workers, "workers", cfg.Workers, "goroutines that serve the arrivals; each keeps a core busy")
	}
	if s.Corpora == nil {
		for _, name := range []string{"input", "corpus", "max-input", "indent"} {
			flags.Lookup(name).Hidden = true
		}
	}
	return cmd
}

func (o *options) write(cmd *cobra.Command, r *report.Report) error {
	switch o.format {
	case formatBrief:
		return r.WriteBrief(cmd.OutOrStdout(), "go -C bench run . "+r.Suite)
	case formatJSON:
		return r.WriteJSON(cmd.OutOrStdout())
	case formatMarkdown:
		// The figures took a while to get, so they are written even if the charts are not.
		images, err := o.saveCharts(r)
		return errors.Join(r.WriteMarkdown(cmd.OutOrStdout(), images), err)
	}
	return r.WriteText(cmd.OutOrStdout())
}

func (o *options) saveCharts(r *report.Report) (map[int][]report.Image, error) {
	images := map[int][]report.Image{}
	for i := range r.Tables {
		table := &r.Tables[i]
		for _, c := range chart.All {
			if !slices.ContainsFunc(table.Rows, c.Shows) {
				continue
			}
			svg, err := c.SVG(table)
			if err != nil {
				return images, fmt.Errorf("drawing %s: %w", c.Title(table), err)
			}
			path, err := o.save(slug(fmt.Sprintf("%s %d %.60s %s", r.Suite, i+1, table.Title, c.Name))+".svg", svg)
			if err != nil {
				return images, err
			}
			link := url.URL{Path: filepath.ToSlash(path)}
			images[i] = append(images[i], report.Image{Title: c.Title(table), URL: link.EscapedPath()})
		}
	}
	return images, nil
}
