package findings

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/document"
	"github.com/rtbench/rtbench/cmd/rtbench/internal/stats"
	"github.com/rtbench/rtbench/internal/jsonpath"
)

// The input chooses the paths and the groups, so their number needs a bound. Those
// that come after it are counted together.
const (
	mostFields      = 10_000
	mostGroupFields = 200_000 // in all groups
	otherField      = "(other)"
)

// A Field is a kind of finding at a path without indexes.
type Field struct {
	Kind
	Path string
}

// FieldOf returns what a finding is counted under.
func FieldOf(f Finding) Field { return Field{f.Kind, jsonpath.WithoutIndexes(f.Path)} }

// Counts says how many records there were.
type Counts struct {
	Requests, Responses, Refused int64
	Invalid                      int64 // records with an error, the refused among them
}

// Records returns the number of documents and refused records.
func (c Counts) Records() int64 { return c.Requests + c.Responses + c.Refused }

func (c *Counts) add(more Counts) {
	c.Requests += more.Requests
	c.Responses += more.Responses
	c.Refused += more.Refused
	c.Invalid += more.Invalid
}

// A Batch gathers documents on one goroutine, for [Summary.Drain]. It keeps them in
// order, so that a summary does not depend on where batches begin.
type Batch struct {
	Counts
	fields  []Field
	grouped []groupedDocument
}

type groupedDocument struct {
	Counts
	group    string
	from, to int // in Batch.fields
}

// Add counts a document and its findings, also in each of the groups.
func (b *Batch) Add(d *document.Document, found []Finding, groups []string) {
	var one Counts
	switch {
	case d.Request != nil:
		one.Requests = 1
	case d.Response != nil:
		one.Responses = 1
	default:
		one.Refused = 1
	}
	from := len(b.fields)
	for _, f := range found {
		if b.fields = append(b.fields, FieldOf(f)); f.Grade == Error {
			one.Invalid = 1
		}
	}
	b.add(one)
	for _, group := range groups {
		b.grouped = append(b.grouped, groupedDocument{one, group, from, len(b.fields)})
	}
}

// A Tally counts records, and their findings by field.
type Tally struct {
	Counts
	fields map[Field]int64
}

// count reports whether the field is new.
func (t *Tally) count(f Field, hasRoom bool) bool {
	if t.fields == nil {
		t.fields = map[Field]int64{}
	}
	if !hasRoom && t.fields[f] == 0 {
		f.Path = otherField
	}
	t.fields[f]++
	return t.fields[f] == 1
}

// A FieldCount says how many findings a field has.
type FieldCount struct {
	Field
	Count int64
}

// Fields lists the worst first, and within a grade the commonest.
func (t *Tally) Fields() []FieldCount { return ranked(t.fields) }

// Rules is Fields without the paths.
func (t *Tally) Rules() []FieldCount {
	rules := map[Field]int64{}
	for f, n := range t.fields {
		rules[Field{Kind: f.Kind}] += n
	}
	return ranked(rules)
}

func ranked(fields map[Field]int64) []FieldCount {
	counts := make([]FieldCount, 0, len(fields))
	for f, n := range fields {
		counts = append(counts, FieldCount{f, n})
	}
	slices.SortFunc(counts, func(a, b FieldCount) int {
		return cmp.Or(cmp.Compare(a.Grade, b.Grade), cmp.Compare(b.Count, a.Count), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Path, b.Path))
	})
	return counts
}

// A Group is the tally of the records that share a value.
type Group struct {
	Value string
	Tally
}

// A Summary is the tally of a whole run. The zero value is ready.
type Summary struct {
	Tally
	groups      map[string]*Group
	groupFields int
}

// Drain adds a batch to s and empties it.
func (s *Summary) Drain(b *Batch) {
	s.add(b.Counts)
	for _, f := range b.fields {
		s.count(f, len(s.fields) < mostFields)
	}
	for _, d := range b.grouped {
		g := s.group(d.group)
		g.add(d.Counts)
		for _, f := range b.fields[d.from:d.to] {
			if g.count(f, s.groupFields < mostGroupFields) {
				s.groupFields++
			}
		}
	}
	*b = Batch{fields: b.fields[:0], grouped: b.grouped[:0]}
}

func (s *Summary) group(value string) *Group {
	if s.groups[value] == nil && len(s.groups) >= stats.MostGroups {
		value = stats.Other
	}
	if s.groups == nil {
		s.groups = map[string]*Group{}
	}
	if s.groups[value] == nil {
		s.groups[value] = &Group{Value: value}
	}
	return s.groups[value]
}

// Groups lists first those with the most invalid records.
func (s *Summary) Groups() []*Group {
	return slices.SortedFunc(maps.Values(s.groups), func(a, b *Group) int {
		return cmp.Or(cmp.Compare(b.Invalid, a.Invalid), cmp.Compare(b.Records(), a.Records()), cmp.Compare(a.Value, b.Value))
	})
}
