package stats

import (
	"cmp"
	"slices"
)

// The names that stand in for a value which a document lacks, and for those that
// came after there were MostGroups.
const (
	None  = "(none)"
	Other = "(other)"
)

// MostGroups is how many values of a path are counted apart.
const MostGroups = 10_000

// Name returns a value as it is counted: a long one is cut.
func Name(value []byte) string {
	var buf [maxName + len("...")]byte
	return string(appendName(buf[:0], value))
}

// A Grouping counts documents by the value at a path.
type Grouping struct {
	Path   string  `json:"path"`
	Groups []Group `json:"groups"`
	Values int     `json:"values"` // how many there are, listed or not
}

// A Group counts the documents that have one value.
type Group struct {
	Value       string `json:"value"`
	Requests    int64  `json:"requests"`
	Impressions int64  `json:"impressions"`
	Responses   int64  `json:"responses"`
	WithBids    int64  `json:"responses_with_bids"`
	Bids        int64  `json:"bids"`
	BidRate
}

type groups map[string]*Group

func (b *Batch) addTo(values []string, one Group) {
	for _, one.Value = range values {
		b.grouped = append(b.grouped, one)
	}
}

func (all groups) add(one Group) {
	if all[one.Value] == nil && len(all) >= MostGroups {
		one.Value = Other
	}
	g := all[one.Value]
	if g == nil {
		g = &Group{Value: one.Value}
		all[one.Value] = g
	}
	g.Requests += one.Requests
	g.Impressions += one.Impressions
	g.Responses += one.Responses
	g.WithBids += one.WithBids
	g.Bids += one.Bids
}

// Grouping returns the n largest groups, or all if n is 0.
func (t *Totals) Grouping(path string, n int) *Grouping {
	list := make([]Group, 0, len(t.groups))
	for _, g := range t.groups {
		if t.responses.documents > 0 {
			g.BidRate = bidRate(g.WithBids, g.Responses, g.Requests)
		}
		list = append(list, *g)
	}
	slices.SortFunc(list, func(a, b Group) int {
		return cmp.Or(cmp.Compare(b.Requests+b.Responses, a.Requests+a.Responses), cmp.Compare(a.Value, b.Value))
	})
	return &Grouping{Path: path, Groups: firstOf(list, n), Values: len(t.groups)}
}

// firstOf returns the first n items, or all if n is 0.
func firstOf[T any](list []T, n int) []T {
	if n == 0 {
		return list
	}
	return list[:min(n, len(list))]
}
