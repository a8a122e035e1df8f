package rtbhttp

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"

	"github.com/rtbench/rtbench/openrtb"
)

var errUnsupportedEncoding = errors.New("the only supported Content-Encoding is gzip")

// maxPooledBuffer keeps one huge body from pinning its memory in the pool.
const maxPooledBuffer = 256 << 10

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func getBuffer() *bytes.Buffer { return buffers.Get().(*bytes.Buffer) }

func putBuffer(b *bytes.Buffer) {
	if b.Cap() <= maxPooledBuffer {
		b.Reset()
		buffers.Put(b)
	}
}

// No JSON text starts with these bytes.
var gzipMagic = []byte{0x1f, 0x8b}

// readBody fills the empty dst with a message's body, decompressed. It goes by
// content, as browsers send gzip without saying so, and a proxy on the way may
// have decompressed the body and left the header.
func readBody(dst *bytes.Buffer, body io.Reader, header http.Header, limit int) error {
	if body == nil { // as in a request that a test made
		return nil
	}
	if err := readAtMost(dst, body, limit); err != nil {
		return err
	}
	if !bytes.HasPrefix(dst.Bytes(), gzipMagic) {
		switch strings.ToLower(header.Get("Content-Encoding")) {
		case "", "identity", "gzip", "x-gzip":
			return nil
		}
		return errUnsupportedEncoding
	}

	compressed := getBuffer()
	defer putBuffer(compressed)
	*compressed, *dst = *dst, *compressed
	if err := gunzip(dst, compressed, limit); err != nil {
		return fmt.Errorf("gzip: %w", err)
	}
	return nil
}

var gzipReaders = sync.Pool{New: func() any { return new(gzip.Reader) }}

func gunzip(dst, src *bytes.Buffer, limit int) error {
	zr := gzipReaders.Get().(*gzip.Reader)
	defer gzipReaders.Put(zr)
	if err := zr.Reset(src); err != nil {
		return err
	}
	return readAtMost(dst, zr, limit)
}

// readAtMost lets dst grow as bytes arrive: a Content-Length alone, which costs
// a client nothing, reserves no memory.
func readAtMost(dst *bytes.Buffer, src io.Reader, limit int) error {
	if _, err := dst.ReadFrom(io.LimitReader(src, min(int64(limit), math.MaxInt64-1)+1)); err != nil {
		return err
	}
	if dst.Len() > limit {
		return errLongerThan(limit)
	}
	return nil
}

func errLongerThan(limit int) error {
	return fmt.Errorf("%w: the limit is %d bytes", openrtb.ErrTooLarge, limit)
}
