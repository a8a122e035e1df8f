package cli

import (
	"github.com/rtbench/rtbench/internal/frame"
	"github.com/rtbench/rtbench/internal/rawjson"
	"github.com/rtbench/rtbench/openrtb"
)

// The values of --kind.
const (
	kindAuto     = "auto"
	kindRequest  = "request"
	kindResponse = "response"
)

// A document is a request or a response, valid until the next is decoded.
type document struct {
	request  *openrtb.BidRequest
	response *openrtb.BidResponse
	repairs  []openrtb.Repair
}

// documents decodes records of either kind, for one worker.
type documents struct {
	decoder openrtb.Decoder
	limits  frame.Limits
	kind    string // from --kind
	unclear string // the kind of a record that doesn't show it
	last    string
}

func (j *job) newDocuments() *documents {
	return &documents{decoder: openrtb.Decoder{Options: j.options}, limits: j.limits, kind: j.kind, unclear: kindRequest, last: kindRequest}
}

// each calls use for each document in rec, or with the reason why there is none.
func (d *documents) each(rec frame.Record, use func(frame.Record, document, error)) {
	frame.Decode(rec, d.limits, d.decode, func(rec frame.Record, doc document, err error) bool {
		use(rec, doc, err)
		return true
	})
}

// decode first tries the kind of the last record, which spares nearly all of
// them a look at their keys. The result never depends on that guess.
func (d *documents) decode(text []byte) (document, error) {
	if d.kind != kindAuto {
		return d.decodeAs(d.kind, text)
	}
	doc, err := d.decodeAs(d.last, text)
	if err == nil && (doc.request != nil && doc.request.Imp != nil || doc.response != nil && doc.response.SeatBid != nil && doc.response.Unknown == nil) {
		return doc, nil
	}
	if kind := kindOf(text, d.unclear); kind != d.last {
		d.last = kind
		return d.decodeAs(kind, text)
	}
	return doc, err
}

func (d *documents) decodeAs(kind string, text []byte) (doc document, err error) {
	if kind == kindRequest {
		doc.request, err = d.decoder.Request(text)
	} else {
		doc.response, err = d.decoder.Response(text)
	}
	doc.repairs = d.decoder.Repairs()
	return doc, err
}

// kindOf tells a request from a response by its top-level keys, as far as they
// can be read.
func kindOf(text []byte, unclear string) string {
	var responseKey, requestKey, oneCurrency bool
	for it := rawjson.Members(text); it.Next(); {
		isAny := func(names ...string) bool {
			for _, name := range names {
				if rawjson.EqualFold(it.Key(), name) {
					return true
				}
			}
			return false
		}
		switch value := rawjson.KindOf(it.Value()); {
		case value == rawjson.Null:
		case isAny("imp"):
			return kindRequest
		case isAny("seatbid", "nbr", "bidid", "customdata"):
			responseKey = true
		case isAny("site", "app", "dooh", "device", "user", "source", "regs", "at", "tmax"):
			requestKey = true
		case isAny("cur"):
			oneCurrency = value == rawjson.String
		}
	}
	switch {
	case responseKey, oneCurrency && !requestKey:
		return kindResponse
	case requestKey:
		return kindRequest
	}
	return unclear
}
