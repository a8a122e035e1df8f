package suite

import (
	"testing"

	"github.com/rtbench/rtbench/bench/internal/report"
)

func TestProtobufContendersAreRight(t *testing.T) {
	for _, heat := range Protobuf.Heats(brief(t, nil, Protobuf.Corpora...)) {
		race := heat.Prepare()
		if len(race.Entrants) < 3 {
			t.Errorf("%s: only %d entrants", heat.Title, len(race.Entrants))
		}
		for _, e := range race.Entrants {
			// With a profile, hyperpb 0.1.3 puts empty strings before those of a list.
			if e.Status != report.OK && e.Contender.Name != "hyperpb-pgo" {
				t.Errorf("%s: %s is %s: %s", heat.Title, e.Contender.Name, e.Status, e.Problem)
			}
		}
	}
}
