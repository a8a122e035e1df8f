//go:build unix

package openrtb_test

import (
	"encoding/binary"
	"errors"
	"runtime/debug"
	"testing"
	"unsafe"

	"github.com/rtbench/rtbench/openrtb"
)

// fieldEnds returns the offsets at which a message of varints and delimited fields can be cut.
func fieldEnds(message []byte) map[int]bool {
	ends := map[int]bool{0: true}
	for i := 0; i < len(message); ends[i] = true {
		tag, n := binary.Uvarint(message[i:])
		value, m := binary.Uvarint(message[i+n:])
		if i += n + m; tag&7 == 2 {
			i += int(value)
		}
	}
	return ends
}

func TestNoReadPastProtoInput(t *testing.T) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	memory := guarded(t)
	var d openrtb.Decoder
	var out []byte
	for _, c := range []cleanCorpus{cleanCorpora[0], cleanCorpora[2]} {
		for _, message := range protoOf(t, c)[:3] {
			ends := fieldEnds(message)
			for n := range len(message) + 1 {
				for _, data := range [][]byte{memory[len(memory)-n:], memory[:n]} {
					copy(data, message)
					if _, err := decodeProto(&d, c.response, data); (err == nil) != ends[n] || err != nil && !errors.Is(err, openrtb.ErrSyntax) {
						t.Fatalf("%x: got %v", data, err)
					}
					out, _ = (&openrtb.BidRequest{ID: unsafe.String(unsafe.SliceData(data), n)}).AppendProto(out[:0])
				}
			}
		}
	}
}
