package suite

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rtbench/rtbench/bench/internal/contender"
	"github.com/rtbench/rtbench/bench/internal/corpus"
	"github.com/rtbench/rtbench/bench/internal/report"
	"github.com/rtbench/rtbench/bench/internal/schema"
	"github.com/rtbench/rtbench/openrtb"
)

// brief configures the least run that there is, on a few documents of each corpus.
func brief(t *testing.T, contenders []*contender.Contender, corpora ...string) Config {
	t.Helper()
	cfg := Config{Contenders: contenders, Seed: 1, Quick: true, Time: time.Millisecond, Rate: 1000, Workers: 1}
	for _, name := range corpora {
		c, err := corpus.Builtin(name, 1, 12)
		if err != nil {
			t.Fatal(err)
		}
		cfg.Corpora = append(cfg.Corpora, c)
	}
	return cfg
}

func run(t *testing.T, s *Suite, cfg Config) *report.Table {
	t.Helper()
	r, err := s.Run(cfg)
	if err != nil {
		t.Fatal(err)
	}
	return &r.Tables[0]
}

func chosen(t *testing.T, names ...string) []*contender.Contender {
	t.Helper()
	list, err := contender.Select(names)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func TestEveryContenderIsRightOnTheBuiltInData(t *testing.T) {
	for _, s := range []*Suite{Decode, Encode, Reencode, Subset, Stdlib, Exchange} {
		for _, heat := range s.Heats(brief(t, contender.All(), s.Corpora...)) {
			if strings.Contains(heat.Title, "10,000") {
				continue // slow, and like the heat of 100
			}
			race := heat.Prepare()
			if len(race.Entrants) < 10 {
				t.Errorf("%s, %s: only %d entrants", s.Name, heat.Title, len(race.Entrants))
			}
			for _, e := range race.Entrants {
				if e.Status != report.OK && e.Status != report.Skipped {
					t.Errorf("%s, %s: %s on %q types is %s: %s", s.Name, heat.Title, e.Contender.Name, e.Types, e.Status, e.Problem)
				}
			}
		}
	}
}

// fake returns a peer that decodes rightly, and then has its way with the outcome.
func fake(name string, spoil func(doc []byte, req *openrtb.BidRequest) error) *contender.Contender {
	decode := func(doc []byte) (any, error) {
		v, _ := schema.RtbenchRequest.Reference(doc)
		return v, spoil(doc, v.(*openrtb.BidRequest))
	}
	return &contender.Contender{
		Name:     name,
		Memory:   contender.Copying,
		Decoders: []contender.Decoder{{Target: schema.RtbenchRequest, New: func() contender.DecodeFunc { return decode }}},
	}
}

func TestFaultyContendersAreReportedAndNeverBaselines(t *testing.T) {
	absent := fake("absent", nil)
	absent.Unavailable = "no such CPU"
	idle := fake("idle", nil)
	idle.Decoders[0].New = func() contender.DecodeFunc {
		return func([]byte) (any, error) { return new(openrtb.BidRequest), nil }
	}
	table := run(t, Decode, brief(t, append(chosen(t, contender.Std, "jsonparser"), absent, idle,
		fake("lossy", func(_ []byte, req *openrtb.BidRequest) error { req.Imp[0].BidFloor = nil; return nil }),
		fake("refuser", func([]byte, *openrtb.BidRequest) error { return errors.New("no") }),
		fake("panicker", func([]byte, *openrtb.BidRequest) error { panic("oh") }),
		fake("scribbler", func(doc []byte, _ *openrtb.BidRequest) error { doc[0] = ' '; return nil }),
	), corpus.Banner))

	for _, want := range []struct {
		name    string
		status  report.Status
		problem string
		timed   bool
	}{
		{"absent", report.Skipped, "no such CPU", false},
		{"idle", report.Wrong, "12 of 12", true},
		{"lossy", report.Wrong, "document 1: imp[0].bidfloor is absent, want 0.85", true},
		{"refuser", report.Failed, "document 1: no", false},
		{"panicker", report.Failed, "panic: oh", false},
		{"scribbler", report.Failed, "changed its input", false},
	} {
		row := table.Row(want.name)
		if row.Status != want.status || !strings.Contains(row.Problem, want.problem) || (row.Timing != nil) != want.timed {
			t.Errorf("got %+v, want %+v", row, want)
		}
	}
	if row := table.Row(contender.Std); row.VsPeer != 1 || row.VsCopyingPeer != 1 || len(row.NsPerOpByTypes) != 2 {
		t.Errorf("the one right and whole peer is not its own baseline, on both sets of types: %+v", row.Timing)
	}
	if label := table.Row("jsonparser").Label(); label != "jsonparser (subset-only)" {
		t.Errorf("jsonparser is labelled %q", label)
	}
}

func TestEachContenderGetsItsBetterRightFigure(t *testing.T) {
	c := fake("picky", func([]byte, *openrtb.BidRequest) error { return errors.New("no") })
	c.Decoders = append(c.Decoders, contender.Named(contender.Std).DecodersOf(schema.Request)[1])
	table := run(t, Decode, brief(t, []*contender.Contender{c}, corpus.Banner))
	if row := table.Rows[0]; len(table.Rows) != 1 || row.Status != report.OK || row.Types != schema.PrebidTypes || len(table.Notes) != 1 {
		t.Errorf("got %+v, want one row on prebid's types and a note on the failure", table)
	}
}

func TestParallelAndLatencyFillTheirRows(t *testing.T) {
	cfg := brief(t, chosen(t, "goccy"), corpus.Banner)
	if steps := run(t, Parallel, cfg).Rows[0].Scaling; len(steps) != 3 || steps[0].Speedup != 1 || steps[2].Goroutines != 10 || steps[2].PerSecond <= 0 {
		t.Errorf("parallel gave %+v", steps)
	}
	if l := run(t, Latency, cfg).Rows[0].Latency; l.P50 <= 0 || l.P99 < l.P50 || l.P999 < l.P99 {
		t.Errorf("latency gave %+v", l)
	}
}

func TestExchangeFindsAWrongFanOut(t *testing.T) {
	lossy := fake("lossy", func(_ []byte, req *openrtb.BidRequest) error { req.Site = nil; return nil })
	lossy.Ours, lossy.EncodesWith = true, "AppendJSON"
	table := run(t, Exchange, brief(t, append(chosen(t, "Decoder", "goccy", "easyjson"), lossy), corpus.Banner))
	for name, want := range map[string]report.Status{"Decoder": report.OK, "goccy": report.OK, "easyjson": report.Skipped, "lossy": report.Wrong} {
		if row := table.Row(name); row.Status != want {
			t.Errorf("%s is %s (%s), want %s", name, row.Status, row.Problem, want)
		}
	}
	if c := table.Comparisons; len(c) != 1 || c[0].Contender != "Decoder" || c[0].Against != "goccy" || table.Row("goccy").Types != schema.PrebidTypes {
		t.Errorf("got %+v, want Decoder against goccy on prebid's types", table)
	}
}

func TestConformanceFindsKnownTraits(t *testing.T) {
	table := run(t, Conformance, brief(t, contender.All(), corpus.Banner))
	std := table.Row(contender.Std).Conformance
	if len(std.Accepts)+len(std.Refuses)+len(std.Misreads) > 0 || !slices.Contains(std.RefusesOffSpec, "quoted number") {
		t.Errorf("encoding/json gave %+v", std)
	}
	if !slices.Contains(std.Loses[schema.PrebidTypes], "a floor of 0") || slices.Contains(std.Loses[schema.RtbenchTypes], "a floor of 0") {
		t.Errorf("encoding/json loses %v", std.Loses)
	}
	if found := table.Row("jsonparser").Conformance; !slices.Contains(found.Accepts, "text after the document") {
		t.Errorf("jsonparser accepts only %v", found.Accepts)
	}
	if found := table.Row(contender.StdV2).Conformance; !slices.Contains(found.Misreads, "key in another case") {
		t.Errorf("json/v2 misreads only %v", found.Misreads)
	}
}
