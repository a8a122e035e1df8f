package gpp

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	tcf := "C" + strings.Repeat("A", 43)
	for _, c := range []struct {
		text string
		ids  []int
		err  error
	}{
		// The first three headers are the examples in the specification.
		{"DBABM~" + tcf, []int{2}, nil},
		{"DBACNY~" + tcf + "~1YNN", []int{2, 6}, nil},
		{"DBABjw~B~1YNN", []int{5, 6}, nil},
		{"DBABLA~BVQq.QA", []int{7}, nil},
		{"DBAA", nil, nil},
		{"DBABjw~B", []int{5, 6}, errTooFew},
		{"DBABLA~B~B", []int{7}, errTooMany},
		{"DBABM~1YNN", []int{2}, errTCF},
		{"DBABTA~B", []int{6}, errUSPrivacy},
		{"", nil, errHeader},
		{"DBAB~B", nil, errHeader},
		{"DCABLA~B", nil, errHeader},
		{"DBAB+A~B", nil, errHeader},
		{"DBABAAAAAAAAAAw~B", nil, errHeader},
	} {
		listed, whole, err := Read(c.text)
		var ids []int
		for id := -1; id <= maxSection+1 && whole; id++ {
			if listed.Has(id) {
				ids = append(ids, id)
			}
		}
		if !errors.Is(err, c.err) || whole == errors.Is(err, errHeader) || !slices.Equal(ids, c.ids) {
			t.Errorf("%s: got %v, %v, %v; want %v, %v", c.text, ids, whole, err, c.ids, c.err)
		}
	}
}
