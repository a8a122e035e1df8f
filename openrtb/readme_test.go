package openrtb_test

import (
	"os"
	"strings"
	"testing"
)

func TestREADMEShowsTheExample(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return strings.NewReplacer("\t", "", "\r", "", "// Output:\n", "").Replace(string(text))
	}
	_, rest, _ := strings.Cut(read("../README.md"), "```go\n")
	snippet, _, _ := strings.Cut(rest, "```")
	if !strings.Contains(read("example_test.go"), "func Example() {\n"+snippet+"}") {
		t.Errorf("the README's example is not the package's:\n%s", snippet)
	}
}
