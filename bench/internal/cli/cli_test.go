package cli

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/rtbench/rtbench/bench/internal/report"
)

func lab(stdin string, args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = Run(args, strings.NewReader(stdin), &out, &errs)
	return out.String(), errs.String(), status
}

func mustRun(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	stdout, stderr, status := lab(stdin, args...)
	if status != 0 || stderr != "" {
		t.Fatalf("%v: status %d, %s", args, status, stderr)
	}
	return stdout
}

func TestDecodeOnUsersInputs(t *testing.T) {
	// The file lies where the user stands, which go -C has left.
	t.Setenv("PWD", t.TempDir())
	traffic := mustRun(t, "", "corpus", "requests", "--count", "3") + "oops\n"
	if err := os.WriteFile(filepath.Join(os.Getenv("PWD"), "traffic.jsonl"), []byte(traffic), 0o644); err != nil {
		t.Fatal(err)
	}
	out := mustRun(t, mustRun(t, "", "corpus", "responses", "--count", "2"),
		"decode", "--input", "traffic.jsonl", "--input", "-", "--impl", "json/v2,goccy", "--time", "1ms", "--format", "json")
	var r report.Report
	if err := json.Unmarshal([]byte(out), &r); err != nil {
		t.Fatal(err)
	}
	if len(r.Tables) != 2 || r.Tables[0].Documents != 3 || r.Tables[1].Documents != 2 || len(r.Tables[0].Rows) != 2 {
		t.Errorf("got %s", out)
	}
	if !strings.Contains(out, "traffic.jsonl: line 4 is left out") || r.Environment.Go == "" {
		t.Errorf("the bad line or the Go version is not named in %s", out)
	}
}

func TestMarkdownLinksToCharts(t *testing.T) {
	for name, want := range map[string]int{"decode": 2, "parallel": 1} {
		out := mustRun(t, "", name, "--corpus", "banner", "--impl", "goccy", "--time", "1ms", "--format", "markdown", "--out", t.TempDir())
		links := regexp.MustCompile(`\]\((.*\.svg)\)`).FindAllStringSubmatch(out, -1)
		if len(links) != want {
			t.Errorf("%d charts, want %d, in\n%s", len(links), want, out)
		}
		for _, link := range links {
			svg, err := os.ReadFile(link[1])
			if err != nil || xml.Unmarshal(svg, new(struct{})) != nil || !strings.Contains(string(svg), `text-anchor="end">goccy<`) {
				t.Errorf("%s is not a chart of goccy: %v", link[1], err)
			}
		}
	}
}

func TestProfile(t *testing.T) {
	dir := t.TempDir()
	out := mustRun(t, "", "profile", "--impl", "encoding/json", "--corpus", "banner", "--count", "5000", "--out", dir)
	if _, heap, _ := strings.Cut(out, "Heap:"); !strings.Contains(out, "5,000 parses") || !strings.Contains(heap, "reflect.") {
		t.Errorf("got\n%s", out)
	}
	for _, name := range []string{"encoding-json.cpu.pprof", "encoding-json.heap.pprof"} {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err == nil {
			_, err = profile.ParseData(data)
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestMisuse(t *testing.T) {
	for args, want := range map[string]string{
		"decod":                          `unknown command "decod"`,
		"decode --format xml":            `no format "xml"`,
		"decode --impl nobody":           `no contender "nobody"`,
		"decode --corpus nothing":        `no built-in corpus "nothing"`,
		"decode --input absent.jsonl":    "absent.jsonl",
		"decode --input -":               "no usable request",
		"decode --live-heap -1":          "--live-heap is -1",
		"latency --format brief":         "no brief form",
		"latency --rate 0":               "--rate is 0",
		"subset --corpus responses":      "needs bid requests",
		"encode --impl jsonparser":       "none of the chosen",
		"profile --impl peers":           "one contender",
		"corpus requests --count -1":     "--count is -1",
		"publish --docs absent --redraw": "benchmarks.md",
	} {
		if stdout, stderr, status := lab("", strings.Fields(args)...); status == 0 || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, %q, %q; want an error with %q", args, status, stdout, stderr, want)
		}
	}
}
