package openrtb

// Copier makes one editable copy of a request after another in the same memory,
// without allocating once it is warm: one for each bidder, say. The zero value is
// ready. It serves one goroutine at a time.
type Copier struct {
	cloner  bidRequestCloner
	request BidRequest
}

// Request returns a copy of br in which anything may be changed without changing br.
//
// The copy is valid until the next call. It shares the bytes of br's strings, so
// it is also valid only as long as they are; [BidRequest.Clone] has neither rule.
func (c *Copier) Request(br *BidRequest) *BidRequest {
	switch br {
	case nil:
		return nil
	case &c.request:
		br = br.Clone() // or it would be overwritten while it is read
	}
	c.cloner.copyBidRequest(&c.request, br)
	return &c.request
}
