package rtbhttp

import (
	"errors"
	"slices"

	"github.com/rtbench/rtbench/internal/jsonpath"
	"github.com/rtbench/rtbench/openrtb"
)

// A BidCheck says what a proxy does with the bids in which
// [openrtb.Validator.ValidateResponse] finds an error. An error in a seat, or in
// the response as a whole, counts against every bid in it.
type BidCheck string

const (
	// CountBadBids reports them in the [Result], and relays the answer as it is.
	CountBadBids BidCheck = "count"

	// DropBadBids also takes them out of the answer, which is a no-bid if no bid
	// is left. An answer that doesn't decode is an [OutcomeUpstreamError].
	DropBadBids BidCheck = "drop"
)

type bidChecker struct {
	action    BidCheck
	validator *openrtb.Validator // with no limit, or a bad bid could hide behind ten others
}

// A bidPlace is the index of a seat and of a bid in it. Either may be every.
type bidPlace struct{ seat, bid int }

const every = -1

// checkBids counts the bad bids of resp, and reports whether it has dropped any.
func (t *Tier) checkBids(c *Call, sent Format, resp *openrtb.BidResponse) (dropped bool, err error) {
	if len(resp.SeatBid) == 0 {
		return false, nil
	}
	// Most answers are no-bids, so it is cheaper to decode the request again
	// than to hold its arena while the upstream works.
	request := c.hop.Body
	if t.shadow {
		request = c.request.plain
	}
	opts := c.opts.Decode
	opts.MaxBytes, opts.MaxMemory = len(request), max(opts.MaxMemory, 2*opts.MaxMemory) // the rules have added to it
	req, err := decode(c, forRequest, opts, request, sent.request)
	if err != nil {
		return false, err
	}
	if t.shadow { // judged by the terms that would have been sent
		_ = t.rules.apply(t.rules.termsFor(req), req, &c.entries, new(edits), new(Result))
	}

	res := &c.Result
	bad, perRule := make(map[bidPlace]bool), make(map[string]int)
	for _, finding := range t.bids.validator.ValidateResponse(resp, req) {
		if !isError(finding) {
			continue
		}
		bad[placeOf(finding.Path)] = true
		if perRule[finding.Rule]++; perRule[finding.Rule] <= findingsPerRule {
			res.Breaches = append(res.Breaches, finding)
		}
	}
	if len(bad) == 0 {
		return false, nil
	}

	drops := t.bids.action == DropBadBids
	for i := range resp.SeatBid {
		seat := &resp.SeatBid[i]
		badSeat := bad[bidPlace{every, every}] || bad[bidPlace{i, every}]
		good := 0
		for j := range seat.Bid {
			if !badSeat && !bad[bidPlace{i, j}] {
				if drops {
					seat.Bid[good] = seat.Bid[j]
				}
				good++
			}
		}
		res.BadBids += len(seat.Bid) - good
		if seat.GetGroup() == 1 && good < len(seat.Bid) { // its bids are won all together or not at all
			good = 0
		}
		if drops {
			seat.Bid = seat.Bid[:good]
		}
	}
	if drops {
		resp.SeatBid = slices.DeleteFunc(resp.SeatBid, func(seat openrtb.SeatBid) bool { return len(seat.Bid) == 0 })
	}
	return drops, nil
}

// placeOf returns the bids that a finding's path leads to, or lies within.
func placeOf(findingPath string) bidPlace {
	place := bidPlace{every, every}
	path, _, _ := jsonpath.Cut(findingPath)
	if len(path) >= 2 && path[0].Key == "seatbid" && path[1].Kind == jsonpath.Element {
		place.seat = path[1].Index
		if len(path) >= 4 && path[2].Key == "bid" && path[3].Kind == jsonpath.Element {
			place.bid = path[3].Index
		}
	}
	return place
}

// noteUnreadable records an answer that doesn't decode as a breach of the rule "malformed".
func (r *Result) noteUnreadable(err error) {
	if e, ok := errors.AsType[*openrtb.Error](err); ok {
		r.Breaches = []openrtb.Finding{{Rule: string(OutcomeMalformed), Severity: openrtb.SeverityError, Path: e.Path, Message: e.Error()}}
	}
}
