package contender

import (
	"io"

	"github.com/rtbench/rtbench/bench/internal/schema"
	"github.com/rtbench/rtbench/rtbjson"
)

// The names of package rtbjson as a changed import, and as the fastest peers are run.
const (
	DropIn       = "rtbjson"
	DropInReused = "rtbjson-reused"
)

func dropIn() []*Contender {
	prebid := []*schema.Target{schema.PrebidRequest, schema.PrebidResponse}
	return []*Contender{{
		Name:          DropIn,
		Settings:      "rtbjson's Unmarshal, Marshal, Decoder and Encoder",
		Ours:          true,
		Memory:        Copying,
		Decoders:      intoNew(schema.Shared, rtbjson.Unmarshal),
		Encoders:      encoders(schema.Shared, marshalling(rtbjson.Marshal)),
		NewLogReader:  streaming(func(r io.Reader) func(any) error { return rtbjson.NewDecoder(r).Decode }),
		StreamEncoder: func(w io.Writer) func(any) error { return rtbjson.NewEncoder(w).Encode },
	}, {
		Name:     DropInReused,
		Settings: "rtbjson's Unmarshal and Append; struct and output buffer reused",
		Ours:     true,
		Memory:   Copying,
		Decoders: intoReused(schema.Shared, rtbjson.Unmarshal),
		Encoders: encoders(schema.Shared, appending(rtbjson.New(rtbjson.Config{}).Append)),
	}, {
		Name:        "rtbjson-prebid",
		Settings:    "rtbjson's preset for prebid's types: every repair, and the limits",
		Ours:        true,
		Memory:      Copying,
		Decoders:    intoNew(prebid, rtbjson.New(rtbjson.Prebid()).Unmarshal),
		EncodesWith: DropIn,
	}}
}
