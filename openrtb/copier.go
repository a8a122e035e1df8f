package openrtb

// Copier makes one editable copy of a request after another in the same memory,
// without allocating once it is warm. It serves the edits that [FanOut] lacks. The
// zero value is ready. It serves one goroutine at a time.
type Copier struct {
	// Copies take turns, so that one can be made from parts of the last.
	turns [2]struct {
		cloner  bidRequestCloner
		request BidRequest
	}
	last int
}

// Request returns a copy of br in which anything may be changed without changing br.
//
// The copy is valid until the next call. It shares the bytes of br's strings, so
// it is also valid only as long as they are; [BidRequest.Clone] has neither rule.
func (c *Copier) Request(br *BidRequest) *BidRequest {
	if br == nil {
		return nil
	}
	c.last = 1 - c.last
	turn := &c.turns[c.last]
	turn.cloner.copyBidRequest(&turn.request, br)
	return &turn.request
}
