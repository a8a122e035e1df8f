package gen_test

import (
	"strings"
	"testing"

	"github.com/rtbench/rtbench/internal/gen"
)

func TestProtoRefusals(t *testing.T) {
	fields := []struct{ field, reason string }{
		{"A *int", "A: it needs a protobuf number"},
		{"B *int `proto:\"2,packed\"`", `B: unknown option "packed"`},
		{"C *int `proto:\"64\"`", "C: protobuf has no form for this type, or its number is above 63"},
		{"D *int `proto:\"4\"`\nE *int `proto:\"4\"`", "E: D and E have the same protobuf number"},
		{"F *int `proto:\"5,message=Absent\"`", "F: no type Absent"},
	}
	source := "package user\ntype T struct {\n"
	for _, f := range fields {
		source += f.field + "\n"
	}
	m := newModule(t)
	m.write("types.go", source+"}\n")
	err := gen.Run(gen.Config{Dir: m.dir, Types: []string{"T"}, Proto: true})
	for _, f := range fields {
		if err == nil || !strings.Contains(err.Error(), f.reason) {
			t.Errorf("no %q in\n%v", f.reason, err)
		}
	}
}
