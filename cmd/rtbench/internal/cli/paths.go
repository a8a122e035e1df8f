package cli

import (
	"slices"
	"strings"
	"sync"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/document"
	"github.com/rtbench/rtbench/cmd/rtbench/internal/selector"
	"github.com/rtbench/rtbench/cmd/rtbench/internal/stats"
	"github.com/rtbench/rtbench/internal/jsonpath"
	"github.com/rtbench/rtbench/jsonrt"
)

// A pathWatch finds the paths of a command line that never led to a value.
type pathWatch struct {
	paths    []watchedPath
	examples [][]byte // the first few records
}

type watchedPath struct {
	flag    string
	path    jsonpath.Path
	matched bool
}

func (w *pathWatch) note(flag string, path jsonpath.Path, matched bool) {
	i := slices.IndexFunc(w.paths, func(p watchedPath) bool { return p.flag == flag && slices.Equal(p.path, path) })
	if i < 0 {
		w.paths = append(w.paths, watchedPath{flag, path, matched})
	} else if matched {
		w.paths[i].matched = true
	}
}

// noteColumns notes what a selector has matched. Of alternatives, one is enough.
func (w *pathWatch) noteColumns(flag string, columns []selector.Column, s *selector.Selector) {
	for i, column := range columns {
		someMatched := false
		for k := range column.Paths {
			someMatched = someMatched || s.Matched(i, k)
		}
		for k, path := range column.Paths {
			w.note(flag, path, s.Matched(i, k) || someMatched && specPaths()[selector.Keys(path)])
		}
	}
}

func (j *job) warnOfPaths() {
	var seen selector.PathSet
	for _, p := range j.paths.paths {
		if p.matched {
			continue
		}
		if seen == nil {
			seen = selector.PathSet{}
			for _, text := range j.paths.examples {
				if jsonrt.Check(text) == nil {
					seen.Add(text)
				}
			}
		}
		j.diagnose("rtbench: warning: %s: no record has %s%s", p.flag, p.path, j.advice(selector.Keys(p.path), seen))
	}
}

// advice names the path that was probably meant.
func (j *job) advice(keys string, seen selector.PathSet) string {
	nearest, distance := seen.Nearest(keys)
	inSpec, specDistance := specPaths().Nearest(keys)
	switch wrapped := nearest != keys && strings.HasSuffix(nearest, "."+keys); {
	case wrapped && j.reading.WholeRecords:
		return "; the nearest is " + nearest + ", and --unwrap looks inside envelopes"
	case nearest == keys, inSpec == keys && !strings.HasPrefix(nearest, document.EnvelopeName+"."+keys):
		return ""
	case nearest == "" || specDistance < distance && len(j.reading.Unwrap.At) == 0:
		nearest = inSpec
	}
	return "; the nearest is " + nearest
}

// specPaths holds the fields of requests and responses.
var specPaths = sync.OnceValue(func() selector.PathSet {
	paths := selector.PathSet{}
	for _, path := range stats.Paths() {
		paths[strings.ReplaceAll(path, "[]", "")] = true
	}
	return paths
})

// A grouper gives the values of --by, for one worker.
type grouper struct {
	columns  []selector.Column
	selector *selector.Selector
	groups   []string
}

// newGrouper returns nil if by is.
func newGrouper(by *selector.Column) *grouper {
	if by == nil {
		return nil
	}
	columns := []selector.Column{*by}
	return &grouper{columns: columns, selector: selector.New(columns, selector.Options{})}
}

// of returns the groups of a document, which are valid until the next call.
func (g *grouper) of(d *document.Document) []string {
	const most = 100 // a document's findings are counted in each
	if g == nil {
		return nil
	}
	g.groups = g.groups[:0]
	if d.Err == nil || jsonrt.Check(d.JSON()) == nil {
		values := g.selector.Values(d.JSON(), d)
		for _, value := range values[:min(len(values), most)] {
			g.groups = append(g.groups, stats.Name(value))
		}
	}
	if len(g.groups) == 0 {
		g.groups = append(g.groups, stats.None)
	}
	return g.groups
}

func (g *grouper) commit(w *pathWatch) {
	if g != nil {
		w.noteColumns("--by", g.columns, g.selector)
	}
}
