//go:build unix

package openrtb_test

import (
	"encoding/json"
	"os"
	"runtime/debug"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/rtbench/rtbench/internal/corpustest"
	"github.com/rtbench/rtbench/internal/sample"
	"github.com/rtbench/rtbench/openrtb"
)

// guarded returns memory that has an unreadable page on either side.
func guarded(t *testing.T) []byte {
	const size = 1 << 16
	page := os.Getpagesize()
	all, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(all) })
	inner := all[page : page+size : page+size]
	if err := unix.Mprotect(inner, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return inner
}

func checkPrefixesAtPageEdges(t *testing.T, docs [][]byte) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	memory := guarded(t)
	var d openrtb.Decoder
	var out []byte
	for _, doc := range docs {
		for n := range len(doc) + 1 {
			for _, data := range [][]byte{memory[len(memory)-n:], memory[:n]} {
				copy(data, doc)
				_, decoderErr := d.Request(data)
				_, sharingErr := openrtb.ParseFast(data)
				var encoderErr error
				out, encoderErr = (&openrtb.BidRequest{ID: unsafe.String(unsafe.SliceData(data), n), Ext: data}).AppendJSON(out[:0])
				if whole := json.Valid(data); (decoderErr == nil) != whole || (sharingErr == nil) != whole || n > 0 && (encoderErr == nil) != whole {
					t.Fatalf("%q: got %v, %v and %v", data, decoderErr, sharingErr, encoderErr)
				}
			}
		}
	}
}

func TestNoReadPastTheInput(t *testing.T) {
	t.Run("sample", func(t *testing.T) {
		odd := []byte(`{"tmax":0,"id":"é\ud83d\ude00\\","x":[true,false,null,-1.5e+3],"at":"1","imp":{"bidfloor":0.25}}`)
		checkPrefixesAtPageEdges(t, append(sample.PrettyRequests(1, 1), sample.Banner(), odd))
	})
	t.Run("shared", func(t *testing.T) {
		checkPrefixesAtPageEdges(t, append(corpustest.Lines(t, "corpus/requests.jsonl")[:10], corpustest.Lines(t, "corpus/synthetic-large.jsonl")[0]))
	})
}
