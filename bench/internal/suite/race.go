package suite

import (
	"fmt"

	"github.com/rtbench/rtbench/bench/internal/contender"
	"github.com/rtbench/rtbench/bench/internal/corpus"
	"github.com/rtbench/rtbench/bench/internal/measure"
	"github.com/rtbench/rtbench/bench/internal/report"
	"github.com/rtbench/rtbench/bench/internal/schema"
)

// A Race is a set of entrants that do the same work.
type Race struct {
	PassLength int // operations in one pass over the input
	MeanBytes  float64
	Entrants   []*Entrant

	setups     []*Entrant // work that some entrants do first, which is not theirs to answer for
	corpus     *corpus.Corpus
	references map[*schema.Target][]any
	decodes    bool // so that it matters which contenders copy
}

// An Entrant is a contender on one set of types, with the verdict on its output.
type Entrant struct {
	Contender *contender.Contender
	Types     string
	Scope     report.Scope
	Status    report.Status
	Problem   string
	New       func() measure.Op // nil if it cannot be timed

	setup  *Entrant // one of the race's setups, whose time is taken off
	result measure.Result
}

func newRace(c *corpus.Corpus) *Race {
	return &Race{PassLength: len(c.Docs), MeanBytes: c.MeanBytes(), corpus: c, references: map[*schema.Target][]any{}}
}

// reference returns the corpus as encoding/json decodes it into target.
func (r *Race) reference(target *schema.Target) []any {
	if r.references[target] == nil {
		for i, doc := range r.corpus.Docs {
			v, err := target.Reference(doc)
			if err != nil {
				panic(fmt.Sprintf("%s of %s was admitted, but has no reference: %v", r.corpus.Place(i), r.corpus.Name, err))
			}
			r.references[target] = append(r.references[target], v)
		}
	}
	return r.references[target]
}

// A trial runs a contender on the i'th document. It returns the contender's
// failure, or else how its output differs from the reference.
type trial func(i int) (difference, failure error)

// enter adds e to the race with the verdict of a trial of every document.
func (r *Race) enter(e *Entrant, newTrial func() trial) {
	if e.Contender.Unavailable != "" {
		r.skip(e.Contender, e.Contender.Unavailable)
		return
	}
	r.Entrants = append(r.Entrants, e)
	e.Status = report.OK
	try := newTrial()
	wrong := 0
	for i := range r.PassLength {
		var difference error
		failure := survive(func() (failure error) {
			difference, failure = try(i)
			return failure
		})
		if failure != nil {
			e.Status, e.Problem, e.New = report.Failed, fmt.Sprintf("%s: %.200s", r.corpus.Place(i), failure), nil
			return
		}
		if difference != nil {
			if wrong++; wrong == 1 {
				e.Status, e.Problem = report.Wrong, fmt.Sprintf("%s: %.200s", r.corpus.Place(i), difference)
			}
		}
	}
	if wrong > 0 {
		e.Problem = fmt.Sprintf("differs from the reference on %d of %d, first on %s", wrong, r.PassLength, e.Problem)
	}
}

func (r *Race) skip(c *contender.Contender, reason string) {
	if n := len(r.Entrants); n == 0 || r.Entrants[n-1].Contender != c {
		r.Entrants = append(r.Entrants, &Entrant{Contender: c, Status: report.Skipped, Problem: reason})
	}
}

// survive turns a panic into an error.
func survive(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	return f()
}
