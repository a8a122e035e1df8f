package suite

import (
	"errors"
	"fmt"
	"time"

	"github.com/rtbench/rtbench/bench/internal/contender"
	"github.com/rtbench/rtbench/bench/internal/corpus"
	"github.com/rtbench/rtbench/bench/internal/report"
)

// BestDecoder checks a contender on a corpus, and returns it on the set of
// types that suits it best.
func BestDecoder(c *contender.Contender, docs *corpus.Corpus) (*Entrant, error) {
	cfg := &Config{Contenders: []*contender.Contender{c}, Quick: true}
	best, _ := decodeRace(cfg, docs).rank(stint{cfg, time.Now().Add(200 * time.Millisecond), func(float64) {}})
	switch {
	case len(best) == 0:
		return nil, errors.New(c.Name + " does not decode a " + string(docs.Shape))
	case best[0].Status != report.OK:
		return nil, fmt.Errorf("%s (%s): %s", c.Name, best[0].Status, best[0].Problem)
	}
	return best[0], nil
}
