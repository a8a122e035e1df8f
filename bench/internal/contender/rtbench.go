package contender

import (
	"github.com/rtbench/rtbench/bench/internal/schema"
	"github.com/rtbench/rtbench/openrtb"
)

func rtbench() []*Contender {
	const encoder = "AppendJSON"
	list := []*Contender{{
		Name:     "Parse",
		Settings: "openrtb.Parse",
		Memory:   Copying,
		Decoders: []Decoder{parsing(schema.RtbenchRequest, openrtb.Parse)},
	}, {
		Name:     "ParseResponse",
		Settings: "openrtb.ParseResponse",
		Memory:   Copying,
		Decoders: []Decoder{parsing(schema.RtbenchResponse, openrtb.ParseResponse)},
	}, {
		Name:     "ParseFast",
		Settings: "openrtb.ParseFast",
		Memory:   ZeroCopy,
		Decoders: []Decoder{parsing(schema.RtbenchRequest, openrtb.ParseFast)},
	}, {
		Name:     "ParseFastArena",
		Settings: "openrtb.ParseFastArena and ReleaseArena",
		Memory:   Arena,
		Decoders: []Decoder{{schema.RtbenchRequest, pooledArena}},
	}, {
		Name:     "Decoder",
		Settings: "one openrtb.Decoder with the default options",
		Memory:   Arena,
		Decoders: []Decoder{
			reusing(schema.RtbenchRequest, (*openrtb.Decoder).Request),
			reusing(schema.RtbenchResponse, (*openrtb.Decoder).Response),
		},
	}}
	for _, c := range list {
		c.Ours, c.EncodesWith = true, encoder
	}
	return append(list, &Contender{
		Name:     encoder,
		Settings: "the AppendJSON method; output buffer reused",
		Ours:     true,
		Encoders: []Encoder{
			{schema.RtbenchRequest, appendingMethod((*openrtb.BidRequest).AppendJSON)},
			{schema.RtbenchResponse, appendingMethod((*openrtb.BidResponse).AppendJSON)},
		},
	})
}

// pooledArena releases each request at the next call, so that the pool's work is
// timed too.
func pooledArena() DecodeFunc {
	var req *openrtb.BidRequest
	return func(doc []byte) (_ any, err error) {
		openrtb.ReleaseArena(req)
		req, err = openrtb.ParseFastArena(doc)
		return req, err
	}
}
