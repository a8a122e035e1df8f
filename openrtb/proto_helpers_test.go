package openrtb_test

import (
	"encoding/binary"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/rtbench/rtbench/internal/corpustest"
	"github.com/rtbench/rtbench/internal/jsontest"
	"github.com/rtbench/rtbench/openrtb"
)

// A wire is protobuf that a test builds field by field.
type wire = []byte

const overflowNumber = 17382

func wireTag(number, wireType int) wire {
	return binary.AppendUvarint(nil, uint64(number)<<3|uint64(wireType))
}

func wireInt(number int, n int64) wire { return binary.AppendUvarint(wireTag(number, 0), uint64(n)) }

func wireFixed(number int, bits uint64) wire {
	return binary.LittleEndian.AppendUint64(wireTag(number, 1), bits)
}

func wireDouble(number int, f float64) wire { return wireFixed(number, math.Float64bits(f)) }

func wireText(number int, s string) wire {
	return append(binary.AppendUvarint(wireTag(number, 2), uint64(len(s))), s...)
}

func wireMessage(number int, fields ...wire) wire { return wireText(number, string(wires(fields...))) }

func wireGroup(number int, fields ...wire) wire {
	return wires(wireTag(number, 3), wires(fields...), wireTag(number, 4))
}

func wires(fields ...wire) wire { return slices.Concat(fields...) }

func decodeProto(d *openrtb.Decoder, response bool, data []byte) (document, error) {
	if response {
		return d.ResponseProto(data)
	}
	return d.RequestProto(data)
}

func encodeProto(tb testing.TB, e *openrtb.ProtoEncoder, dst []byte, doc document) []byte {
	var err error
	if req, ok := doc.(*openrtb.BidRequest); ok {
		dst, err = e.AppendRequest(dst, req)
	} else {
		dst, err = e.AppendResponse(dst, doc.(*openrtb.BidResponse))
	}
	if err != nil {
		tb.Fatal(err)
	}
	return dst
}

func mustParseProto(tb testing.TB, fields ...wire) *openrtb.BidRequest {
	tb.Helper()
	req, err := openrtb.ParseProto(wires(fields...))
	if err != nil {
		tb.Fatal(err)
	}
	return req
}

// protoOf returns the documents of a JSON corpus as protobuf.
func protoOf(tb testing.TB, c cleanCorpus) (messages [][]byte) {
	var d openrtb.Decoder
	for _, text := range c.docs(tb) {
		doc, err := decodeDocument(&d, c.response, text)
		if err != nil {
			tb.Fatal(err)
		}
		messages = append(messages, encodeProto(tb, new(openrtb.ProtoEncoder), nil, doc))
	}
	return messages
}

// sharedMessages returns the messages of a shared file in which each follows its length.
func sharedMessages(tb testing.TB, name string) (messages [][]byte) {
	data, err := os.ReadFile(corpustest.Path(tb, name))
	if err != nil {
		tb.Fatal(err)
	}
	for len(data) != 0 {
		size, n := binary.Uvarint(data)
		messages, data = append(messages, data[n:][:size]), data[n:][size:]
	}
	return messages
}

// dropEmptyArrays makes the one change that a trip through protobuf may.
func dropEmptyArrays(doc document) {
	eachStruct(reflect.ValueOf(doc), func(s reflect.Value) {
		for _, field := range s.Fields() {
			if field.Kind() == reflect.Slice && field.Len() == 0 {
				field.SetZero()
			}
		}
	})
}

func wantJSON(tb testing.TB, doc document, want string) {
	tb.Helper()
	if got := mustEncode(tb, doc); !jsontest.Equivalent(got, []byte(want)) {
		tb.Errorf("got  %s\nwant %s", got, want)
	}
}
