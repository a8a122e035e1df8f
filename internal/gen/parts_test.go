package gen_test

import (
	"bytes"
	"flag"
	"strings"
	"testing"

	"github.com/rtbench/rtbench/internal/gen"
)

// generate runs the generator on types, with flags as a command line has them.
func (m module) generate(types string, args ...string) (warnings string, err error) {
	var out bytes.Buffer
	cfg := gen.Config{Dir: m.dir, Types: strings.Split(types, ","), Output: "codec_gen.go", Warnings: &out}
	flags := flag.NewFlagSet("rtbgen", flag.ContinueOnError)
	cfg.AddChoiceFlags(flags)
	if err := flags.Parse(args); err != nil {
		m.Fatal(err)
	}
	err = gen.Run(cfg)
	return out.String(), err
}

const typesWithTheirOwnNames = `package main

type A struct{ Name *string }
type B struct{ Equal []int }

func (a *A) Clone() *A { return &A{} }
func ParseB()          {}
`

func TestPartsCanBeChosenAndRenamed(t *testing.T) {
	m := newModule(t)
	m.write("types.go", typesWithTheirOwnNames)
	m.write("main.go", `package main

import "fmt"

func main() {
	a, _ := ParseA([]byte("{\"Name\":\"a\\nb\\nc\\nd\\ne\\nf\\ng\\nh\\ni\\nj\\nk\"}"))
	_, _ = ParseA([]byte("{\"Name\":\"\\t\\t\\t\"}"))
	b, _ := new(BReader).Parse([]byte("{\"Equal\":[1]}"))
	out, _ := b.Clone().Encode(nil)
	fmt.Printf("%.3q %v %v %s", *a.Name, a.Equal(a), a.Clone().Name, out)
}
`)
	warnings, err := m.generate("A,B", "--skip", "B.Equal", "--rename", "AppendJSON=Encode,B.Decoder=Reader")
	if err != nil || !strings.Contains(warnings, "types.go:6:13: Clone: warning: A has this method") || !strings.Contains(warnings, "ParseB: warning") {
		t.Fatalf("got %v, and the warnings\n%s", err, warnings)
	}
	if got, want := m.mustGo("run", "."), `"a\nb" true <nil> {"Equal":[1]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEachPartCompilesAlone(t *testing.T) {
	m := newModule(t)
	m.write("types.go", "package user\ntype T struct{ Kids []T; Name string }\n")
	for only, absent := range map[string][]string{
		"Decoder": {"Parse", "Encoder", "Cloner", "Comparer"},
		"Parse":   {") Clone(", "Encoder", "Comparer"},
		"Clone":   {"Arena", "Encoder", "Comparer"},
	} {
		if _, err := m.generate("T", "--only", only); err != nil {
			t.Fatal(err)
		}
		m.mustGo("build", ".")
		for _, name := range absent {
			if strings.Contains(m.read("codec_gen.go"), name) {
				t.Errorf("--only %s wrote %q", only, name)
			}
		}
	}
}

func TestAGetterYieldsToARenamedPart(t *testing.T) {
	m := newModule(t)
	m.write("types.go", "package user\ntype T struct{ JSON string }\n")
	if err := gen.Run(gen.Config{Dir: m.dir, Types: []string{"T"}, Getters: true, Rename: []string{"AppendJSON=GetJSON"}}); err != nil {
		t.Fatal(err)
	}
	m.mustGo("build", ".")
}

func TestTagsForForeignFields(t *testing.T) {
	m := newModule(t)
	m.write("other/other.go", "package other\ntype Video struct {\nDur int `json:\"dur,omitempty\"`\nW int `json:\"w,omitempty\"`\nDone chan int\n}\n")
	m.write("github.com/prebid/openrtb/imp.go", "package openrtb\ntype Imp struct {\nExp int `json:\"exp\"`\nCur []string `json:\"cur\"`\nLen bool `json:\"len\"`\n}\n")
	m.write("main.go", `package main

import (
	"fmt"

	"example.com/user/github.com/prebid/openrtb"
	"example.com/user/other"
)

type T struct {
	Video other.Video
	Imp   openrtb.Imp
}

func main() {
	v, err := ParseT([]byte(`+"`"+`{"Video":{"dur":1.5},"Imp":{"exp":2.5,"cur":"USD,EUR"}}`+"`"+`))
	out, _ := v.AppendJSON(nil)
	fmt.Print(string(out), err)
}
`)
	_, err := m.generate("T", "--prebid", "--tag", "Video.Dur=measure", "--tag", `other.Video.W=json:"w"`, "--tag", `example.com/user/other.Video.Done=json:"-"`)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := m.mustGo("run", "."), `{"Video":{"dur":1,"w":0},"Imp":{"exp":2,"cur":["USD","EUR"],"len":false}}<nil>`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMistakenChoicesAreRefused(t *testing.T) {
	m := newModule(t)
	m.write("types.go", typesWithTheirOwnNames)
	_, err := m.generate("A,B", "--skip", "Copy,C.Clone", "--rename", "Clone=1x,A.AppendJSON=Equal,Parse=Decode",
		"--tag", "A.Title=csv", "--tag", "A.Name=measure", "--tag", "Name")
	for _, want := range []string{
		`--skip Copy: no part "Copy"`, "C is not among the types", "--rename Clone=1x: want a Go name", "two parts of A are named Equal",
		"has a Decode already", "--tag A.Title: the types reach no such field", `"measure" needs an integer`, "--tag Name: want",
		"B needs that name for a generated method: use --skip or --rename",
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("no %q in\n%v", want, err)
		}
	}
}
