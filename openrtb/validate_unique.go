package openrtb

import (
	"hash/maphash"
	"math/bits"
	"strconv"
	"sync"
)

// fewIDs is how many IDs are compared pair by pair sooner than hashed.
const fewIDs = 8

// uniqueIDs reports each of the n elements of an array that has the ID of an
// earlier one. An empty ID is no ID.
func (c *checker) uniqueIDs(rule ruleKey, at *place, key string, n int, id func(int) string) {
	var table *idTable
	if n > fewIDs {
		table = idTables.Get().(*idTable)
		table.reset(n)
	}
	for i := range n {
		own := id(i)
		if own == "" {
			continue
		}
		first := 0
		if table != nil {
			first = table.add(i, own, id)
		} else {
			for id(first) != own {
				first++
			}
		}
		if first < i && c.wants(rule) {
			c.reportText(rule, at.element(key, i), "id", own, "is also the ID of "+key+"["+strconv.Itoa(first)+"]")
		}
	}
	if table != nil {
		idTables.Put(table)
	}
}

// idTable is an open-addressed set of array indexes, hashed by their IDs. Unlike
// a pooled map it holds none of the document's strings, and one that has grown
// is no slower to reuse for a short array.
type idTable struct {
	seed  maphash.Seed
	slots []int32 // an index plus one, or 0 if free
}

var idTables = sync.Pool{New: func() any { return &idTable{seed: maphash.MakeSeed()} }}

// reset makes room for n IDs, with at least half of the slots to spare.
func (t *idTable) reset(n int) {
	size := 2 << bits.Len(uint(n))
	if cap(t.slots) < size {
		t.slots = make([]int32, size)
	}
	t.slots = t.slots[:size]
	clear(t.slots)
}

// add returns the first index that was added with the ID own, which may be i.
func (t *idTable) add(i int, own string, id func(int) string) int {
	for hash := maphash.String(t.seed, own); ; hash++ {
		slot := &t.slots[hash&uint64(len(t.slots)-1)]
		if *slot == 0 {
			*slot = int32(i + 1)
			return i
		}
		if earlier := int(*slot - 1); id(earlier) == own {
			return earlier
		}
	}
}
