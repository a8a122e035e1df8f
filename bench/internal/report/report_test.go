package report

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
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
