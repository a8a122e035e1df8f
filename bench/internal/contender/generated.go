package contender

import (
	"io"

	"github.com/rtbench/rtbench/bench/internal/schema"
	"github.com/rtbench/rtbench/bench/internal/schema/prebid"
	"github.com/rtbench/rtbench/bench/internal/schema/records"
	"github.com/rtbench/rtbench/bench/internal/schema/subset"
	"github.com/rtbench/rtbench/jsonrt"
)

func generated() []*Contender {
	return []*Contender{{
		Name:     Generated,
		Settings: "code from rtbgen for prebid's types, the subset and the general data; decoder and output buffer reused",
		Ours:     true,
		Memory:   Arena,
		Decoders: []Decoder{
			reusing(schema.PrebidRequest, (*prebid.BidRequestDecoder).Decode),
			reusing(schema.PrebidResponse, (*prebid.BidResponseDecoder).Decode),
			reusing(schema.SubsetRequest, (*subset.RequestDecoder).Decode),
			reusing(schema.UserRecords, (*records.UsersDecoder).Decode),
			reusing(schema.LogRecord, (*records.LogEntryDecoder).Decode),
		},
		Encoders: []Encoder{
			{schema.PrebidRequest, appending(prebid.AppendBidRequestJSON)},
			{schema.PrebidResponse, appending(prebid.AppendBidResponseJSON)},
			{schema.UserRecords, appendingMethod((*records.Users).AppendJSON)},
			{schema.LogRecord, appendingMethod((*records.LogEntry).AppendJSON)},
		},
		NewLogReader: generatedLogReader,
	}}
}

func generatedLogReader() LogReader {
	var dec records.LogEntryDecoder
	return func(r io.Reader, visit func(any)) error {
		for record, err := range jsonrt.Stream(r, dec.Decode, dec.Options) {
			if err != nil {
				return err
			}
			visit(record.Value)
		}
		return nil
	}
}
