package gen_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rtbench/rtbench/internal/gen"
)

const rtbench = "github.com/rtbench/rtbench"

// A module is a user's module, outside the checkout, that depends on it.
type module struct {
	*testing.T
	dir string
}

func newModule(t *testing.T) module {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	m := module{t, t.TempDir()}
	// With our own requirements and sums, the go command has nothing to look up.
	requirements := strings.Replace(module{t, root}.read("go.mod"), "module "+rtbench, "module example.com/user", 1)
	m.write("go.mod", requirements+"\nrequire "+rtbench+" v0.0.0\nreplace "+rtbench+" => \""+filepath.ToSlash(root)+"\"\n")
	m.write("go.sum", module{t, root}.read("go.sum"))
	return m
}

func (m module) write(name, text string) {
	path := filepath.Join(m.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		m.Fatal(err)
	}
}

func (m module) read(name string) string {
	text, err := os.ReadFile(filepath.Join(m.dir, name))
	if err != nil {
		m.Fatal(err)
	}
	return string(text)
}

func (m module) tryGo(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir = m.dir
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (m module) mustGo(args ...string) string {
	m.Helper()
	out, err := m.tryGo(args...)
	if err != nil {
		m.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return out
}

func TestEndToEnd(t *testing.T) {
	const directive = "//go:generate go tool rtbgen" // not at the start of a line, where it would run
	const program = `package main

import (
	"fmt"

	"` + rtbench + `/openrtb"
)

` + directive + ` --type Visit,key
` + directive + ` --type data

type Visit struct {
	Count int          ` + "`json:\"count\"`" + `
	Geo   *openrtb.Geo ` + "`json:\"geo\"`" + `
}

// These are also the names of variables in generated code.
type key []data
type data struct{ V map[string]key }

func main() {
	var d VisitDecoder
	v, err := d.Decode([]byte(` + "`" + `{"count":"2","geo":{"lat":1.5,"x":1}}` + "`" + `))
	out, _ := v.Clone().AppendJSON(nil)
	fmt.Println(string(out), d.Repairs(), err, v.Equal(v))
}
`
	m := newModule(t)
	check := func(when, want string) {
		m.mustGo("generate", ".")
		if got := m.mustGo("run", "."); !strings.HasSuffix(got, want) {
			t.Fatalf("%s: got %q, want %q", when, got, want)
		}
	}
	const want = `{"count":2,"geo":{"lat":1.5,"x":1}} [count: quoted-number] <nil> true` + "\n"
	m.write("main.go", program)
	check("at first", want)
	m.mustGo("vet", ".")

	m.write("main.go", strings.Replace(program, "Count int ", "Times string", 1))
	check("with stale output", strings.NewReplacer(`:2`, `:"2"`, "[count: quoted-number]", "[]").Replace(want))

	m.write("main.go", program)
	generated := m.read("visit_gen.go")
	for _, broken := range []string{"", "<<<<<<< conflict\n" + generated, generated[:len(generated)/2], "package main\nvar _ = undefined"} {
		m.write("data_gen.go", m.read("data_gen.go")+"garbage {")
		m.write("visit_gen.go", broken)
		if err := gen.Run(gen.Config{Dir: m.dir, Types: []string{"Visit", "key"}}); err != nil {
			t.Fatalf("with broken output: %v", err)
		}
	}
	check("after broken output", want)

	m.write("visit_gen.go", strings.Replace(m.read("visit_gen.go"), "CodeV2", "CodeV99", 1))
	if out, err := m.tryGo("build", "."); err == nil || !strings.Contains(out, "undefined: jsonrt.SupportsGeneratedCodeV99") {
		t.Errorf("code for another runtime gives %v\n%s", err, out)
	}
}

func TestRefusalsNameFileLineAndReason(t *testing.T) {
	fields := []struct{ field, reason string }{
		{"A chan int", "JSON has no form for chan int"},
		{"B []func()", "JSON has no form for func()"},
		{"C complex128", "JSON has no form for complex128"},
		{"D error", "interface error has methods"},
		{"E map[float64]int", "a map key must be"},
		{"F int `json:\",omitEmpty\"`", `unknown option "omitEmpty"`},
		{"G int `json:\"a\\\\b\"`", "encoding/json would ignore the key"},
		{"H string `rtb:\"measure\"`", `the option "measure" needs an integer`},
		{"I *int `rtb:\"default=x\"`", "the default x does not fit"},
		{"J Undeclared", "its type does not compile: undefined: Undeclared"},
		{"K chan int", "JSON has no form for chan int"},
		{"Clone int", "T needs that name for a generated method"},
	}
	source := "package user\ntype T struct {\n"
	for _, f := range fields {
		source += f.field + "\n"
	}
	m := newModule(t)
	m.write("types.go", source+"}\n")
	err := gen.Run(gen.Config{Dir: m.dir, Types: []string{"T"}})
	if err == nil {
		t.Fatal("no error")
	}
	for i, f := range fields {
		if want := fmt.Sprintf("types.go:%d:1: %s: %s", i+3, strings.Fields(f.field)[0], f.reason); !strings.Contains(err.Error(), want) {
			t.Errorf("no %q in\n%v", want, err)
		}
	}
	if _, err := os.Stat(filepath.Join(m.dir, "t_gen.go")); err == nil {
		t.Error("a file was written all the same")
	}
}

func TestMisuse(t *testing.T) {
	m := newModule(t)
	m.write("types.go", "package user\ntype T struct{}\ntype G[E any] struct{}\ntype U int\ntype UDecoder int\n")
	m.write("mine_gen.go", "package user\nvar Mine int\n")
	m.write("other/other.go", "package other\ntype base struct{ ID string `json:\"base\"` }\n"+
		"type Hiding struct {\nbase\nID string\n}\ntype Inline struct{ List []struct{ A, b int } }\n")
	for want, cfg := range map[string]gen.Config{
		"no type named":               {},
		`has no type "Absent"`:        {Types: []string{"Absent"}},
		"another field hides it":      {Types: []string{"example.com/user/other.Hiding"}},
		"cannot be spelled":           {Types: []string{"example.com/user/other.Inline"}},
		"mine_gen.go was not written": {Types: []string{"T"}, Output: "mine_gen.go"},
		"it is generic":               {Types: []string{"G"}},
		"already declares UDecoder":   {Types: []string{"U"}},
		"not written by this":         {Types: []string{"T"}, Output: "types.go"},
		"must be the name of a .go ":  {Types: []string{"T"}, Output: "../t.go"},
	} {
		cfg.Dir = m.dir
		if err := gen.Run(cfg); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOutputKeepsTheBuildConstraint(t *testing.T) {
	m := newModule(t)
	m.write("doc.go", "package user\n")
	m.write("types.go", "//go:build !small\n\npackage user\ntype T struct{ A int }\n")
	if err := gen.Run(gen.Config{Dir: m.dir, Types: []string{"T"}}); err != nil {
		t.Fatal(err)
	}
	m.mustGo("build", "-tags", "small", ".")
}

func TestWarnings(t *testing.T) {
	m := newModule(t)
	m.write("types.go", "package user\ntype T struct {\nA\nB\nlower int `json:\"lower\"`\n}\ntype A struct{ ID int }\ntype B struct{ ID int }\n"+
		"func (*T) UnmarshalText([]byte) error { return nil }\n")
	var warnings bytes.Buffer
	if err := gen.Run(gen.Config{Dir: m.dir, Types: []string{"T"}, Warnings: &warnings}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"types.go:2:6: T: warning: the generated code calls", "types.go:5:1: lower: warning", `types.go:7:16: ID: warning: B.ID has the key "ID" too`} {
		if !strings.Contains(warnings.String(), want) {
			t.Errorf("no %q in\n%s", want, &warnings)
		}
	}
	m.mustGo("build", ".")
}
