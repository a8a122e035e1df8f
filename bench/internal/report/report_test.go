package report

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func example() *Report {
	const name = "<b>a|b\x1b[2J.jsonl"
	return &Report{Suite: "decode", Notes: []string{name}, Tables: []Table{{
		Title: name, Documents: 2, MeanBytes: 800, Rounds: 5,
		Rows: []Row{
			{Contender: "fast", Status: OK, Timing: &Timing{NsPerOp: 1234.5, AllocsPerOp: 0.01, VsPeer: 4}},
			{Contender: "broken", Status: Failed, Problem: "line 3: " + name},
		},
		Comparisons: []Comparison{{"fast", "fastest peer", "slow", 4}},
	}}}
}

func TestTextAndMarkdown(t *testing.T) {
	var text, markdown bytes.Buffer
	if err := example().WriteText(&text); err != nil {
		t.Fatal(err)
	}
	if err := example().WriteMarkdown(&markdown, nil); err != nil {
		t.Fatal(err)
	}
	for _, out := range []string{text.String(), markdown.String()} {
		for _, want := range []string{"1,235", "0.1", "4.00x", "broken (failed): line 3", "fast vs fastest peer", "slow"} {
			if !strings.Contains(out, want) {
				t.Errorf("no %q in\n%s", want, out)
			}
		}
		if strings.Contains(out, "\x1b") || strings.Contains(out, "vs encoding/json") {
			t.Errorf("a control character or an empty column is in %q", out)
		}
	}
	if out := markdown.String(); strings.Contains(out, "<b>") || strings.Contains(out, "a|b") {
		t.Errorf("a file's name became markup in\n%s", out)
	}
}

func TestBriefFitsAScreenAndOpensWithTheVerdict(t *testing.T) {
	r := example()
	for i := range 60 {
		r.Tables[0].Rows = append(r.Tables[0].Rows, Row{Contender: "peer " + Whole(float64(i)), Status: OK, Timing: &Timing{NsPerOp: 1e7}})
	}
	r.Tables[0].Title += strings.Repeat("long", 50)
	r.Tables, r.LeftOut = slices.Repeat(r.Tables, 12), []string{r.Tables[0].Title}
	var out strings.Builder
	if err := r.WriteBrief(&out, "the command"); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
	tooWide := slices.ContainsFunc(lines, func(line string) bool { return utf8.RuneCountInString(line) > 100 })
	if len(lines) > 40 || tooWide || strings.Contains(out.String(), "\x1b") {
		t.Errorf("this does not fit a terminal:\n%s", &out)
	}
	if !strings.Contains(lines[2], "4.00x") || !strings.HasSuffix(lines[len(lines)-1], "the command") || !strings.Contains(out.String(), "of the 12 inputs") {
		t.Errorf("the verdict, the way to the rest or what is left out is missing from\n%s", &out)
	}
}

func TestBriefShowsEachLibraryAtItsBest(t *testing.T) {
	r := &Report{
		Contenders: []Contender{{Name: "acme", Module: "m"}, {Name: "acme-fast", Module: "m"}, {Name: "acme-reckless", Module: "m"}},
		Tables: []Table{{Title: "input", Rows: []Row{
			{Contender: "acme-fast", Status: OK, Timing: &Timing{NsPerOp: 20}},
			{Contender: "acme", Status: OK, Timing: &Timing{NsPerOp: 30}},
			{Contender: "acme-reckless", Status: Wrong, Timing: &Timing{NsPerOp: 10}},
		}}},
	}
	if g, _ := r.bestOfEach(); !reflect.DeepEqual(g.Rows, [][]string{{"acme", "20"}}) {
		t.Errorf("got %q", g.Rows)
	}
}

func TestJSONRoundTrip(t *testing.T) {
	var buf bytes.Buffer
	if err := example().WriteJSON(&buf); err != nil {
		t.Fatal(err)
	}
	got := new(Report)
	if err := json.Unmarshal(buf.Bytes(), got); err != nil || !reflect.DeepEqual(got, example()) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestNumbers(t *testing.T) {
	for got, want := range map[string]string{
		Whole(999.5): "1,000", Whole(1234567): "1,234,567", Count(0): "0", Count(0.001): "<0.1", Count(55.66): "55.7", Ratio(12.34): "12.3x",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
