package jsonrt_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// The fast paths count on these being inlined, and a small edit can end that.
func TestFastPathsInline(t *testing.T) {
	cmd := exec.Command("go", "build", "-gcflags=-m", ".")
	cmd.Env = append(os.Environ(), "GOARCH=amd64")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, name := range []string{
		"input.member", "input.space", "input.indent", "input.digits", "input.isShortInteger", "input.runEnd", "input.str",
		"(*Reader).At", "(*Reader).Leave", "(*Reader).HasUnknown",
		"(*Slab[string]).Next", "(*Slab[string]).Full", "mem.(*Slab[string]).Next", "mem.(*Slab[string]).Full", "mem.(*Batch[string]).Next",
		"shapeOf", "AppendInt", "CloseObject", "(*Cloner).relocate",
	} {
		if !strings.Contains(string(out), "can inline "+name+"\n") {
			t.Errorf("%s does not inline", name)
		}
	}
}
