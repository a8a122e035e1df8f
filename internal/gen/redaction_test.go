package gen_test

import (
	"strings"
	"testing"

	"github.com/rtbench/rtbench/internal/gen"
)

func TestRedactionNeedsEveryFieldClassed(t *testing.T) {
	m := newModule(t)
	for field, reason := range map[string]string{
		"Email *string":                  "Email: say whether it is personal data",
		"Extra any `personal:\"no\"`":    "Extra: it can hold anything",
		"Friends []*T `personal:\"no\"`": "Friends: redaction follows only",
	} {
		m.write("types.go", "package user\ntype T struct {\nID int `personal:\"no\"`\n"+field+"\n}\n")
		err := gen.Run(gen.Config{Dir: m.dir, Types: []string{"T"}, Redaction: true})
		if err == nil || !strings.Contains(err.Error(), "types.go:4") || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s: got %v, want %q", field, err, reason)
		}
	}
}
