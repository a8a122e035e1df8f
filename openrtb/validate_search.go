package openrtb

import "slices"

// listSearcher looks values up in the lists of a request. It scans them, which
// allocates nothing, until so many bids have met such long lists that indexing
// them is cheaper. That keeps the time linear in the two documents.
type listSearcher struct {
	scanned int
	indexes map[listIdentity]any
}

type listIdentity struct {
	first  any // a pointer to the first element
	length int
	folded bool
}

const (
	shortList  = 8       // is always scanned
	scanBudget = 1 << 15 // elements, which take some tens of microseconds
)

func (s *listSearcher) shouldScan(length int) bool {
	if length <= shortList {
		return true
	}
	if s.scanned >= scanBudget {
		return false
	}
	s.scanned += length
	return true
}

// listIndex maps each key of a list to its first position.
type listIndex[K comparable] struct {
	positions map[K]int
	longest   int // of string keys
}

func indexOf[E any, K comparable](s *listSearcher, list []E, folded bool, key func(*E) K) *listIndex[K] {
	identity := listIdentity{&list[0], len(list), folded}
	if index, ok := s.indexes[identity]; ok {
		return index.(*listIndex[K])
	}
	index := &listIndex[K]{positions: make(map[K]int, len(list))}
	for i := len(list) - 1; i >= 0; i-- {
		k := key(&list[i])
		index.positions[k] = i
		if text, ok := any(k).(string); ok {
			index.longest = max(index.longest, len(text))
		}
	}
	if s.indexes == nil {
		s.indexes = make(map[listIdentity]any)
	}
	s.indexes[identity] = index
	return index
}

func (s *listSearcher) has(list []string, want string) bool {
	if s.shouldScan(len(list)) {
		return slices.Contains(list, want)
	}
	index := indexOf(s, list, false, func(entry *string) string { return *entry })
	if len(want) > index.longest {
		return false // a huge seat is not hashed again for each of its bids
	}
	_, ok := index.positions[want]
	return ok
}

// hasFold is has in any case of ASCII letters.
func (s *listSearcher) hasFold(list []string, want string) bool {
	if s.shouldScan(len(list)) {
		return slices.ContainsFunc(list, func(entry string) bool { return equalFoldASCII(entry, want) })
	}
	_, ok := indexOf(s, list, true, func(entry *string) string { return toLowerASCII(*entry) }).positions[toLowerASCII(want)]
	return ok
}

func toLowerASCII(s string) string {
	lower := []byte(s)
	for i, b := range lower {
		lower[i] = lowerASCII(b)
	}
	return string(lower)
}

func hasNumber[T ~int](s *listSearcher, list []T, want T) bool {
	if s.shouldScan(len(list)) {
		return slices.Contains(list, want)
	}
	_, ok := indexOf(s, list, false, func(entry *T) T { return *entry }).positions[want]
	return ok
}

func (s *listSearcher) findImp(imps []Imp, id string) *Imp {
	return findByID(s, imps, id, func(imp *Imp) string { return imp.ID })
}

func (s *listSearcher) findDeal(deals []Deal, id string) *Deal {
	return findByID(s, deals, id, func(deal *Deal) string { return deal.ID })
}

func findByID[E any](s *listSearcher, list []E, want string, id func(*E) string) *E {
	if s.shouldScan(len(list)) {
		for i := range list {
			if id(&list[i]) == want {
				return &list[i]
			}
		}
	} else if i, ok := indexOf(s, list, false, id).positions[want]; ok {
		return &list[i]
	}
	return nil
}
