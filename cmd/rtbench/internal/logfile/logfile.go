// Package logfile turns a file as people save it into UTF-8 text. It goes by
// content, never by name.
package logfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// maxWindow is what the zstd program accepts unless told otherwise. A frame's
// header decides how much memory it takes to read.
const maxWindow = 128 << 20

// NewReader returns the text in src, which may be compressed with gzip or zstd
// and encoded as UTF-16 or UTF-32. A byte order mark stays, as U+FEFF. Closing
// the reader does not close src.
func NewReader(src io.Reader) (io.ReadCloser, error) {
	in := bufio.NewReaderSize(&sticky{src: src}, 32<<10)
	archive, err := decompress(in)
	if err != nil {
		return nil, err
	}
	if archive == nil {
		return io.NopCloser(decode(in)), nil
	}
	return struct {
		io.Reader
		io.Closer
	}{decode(bufio.NewReader(&sticky{src: archive})), archive}, nil
}

// decompress returns nil if the input is not compressed.
func decompress(in *bufio.Reader) (*archive, error) {
	switch {
	case startsWith(in, "\x1f\x8b"):
		r, err := gzip.NewReader(in)
		if err != nil {
			return nil, archiveError("gzip", err)
		}
		return &archive{r, "gzip"}, nil
	case startsWith(in, "\x28\xb5\x2f\xfd"), startsWith(in, "\x50\x2a\x4d\x18"): // pzstd begins with a skippable frame
		r, err := zstd.NewReader(in, zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, archiveError("zstd", err)
		}
		return &archive{r.IOReadCloser(), "zstd"}, nil
	}
	for magic, format := range map[string]string{"BZh": "bzip2", "\xfd7zXZ": "xz", "PK\x03\x04": "zip", "\x04\x22\x4d\x18": "lz4"} {
		if startsWith(in, magic) {
			return nil, fmt.Errorf("%s data can't be read, only gzip and zstd: unpack it first", format)
		}
	}
	return nil, nil
}

// archive names the format in errors.
type archive struct {
	io.ReadCloser
	format string
}

func (a *archive) Read(p []byte) (int, error) {
	n, err := a.ReadCloser.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // an error that wraps EOF is a failure
		err = archiveError(a.format, err)
	}
	return n, err
}

func archiveError(format string, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the %s data is cut off: %w", format, err)
	}
	return fmt.Errorf("unpacking %s data: %w", format, err)
}

// encodings are known by a byte order mark or, failing that, by the zero bytes
// around a first "{" or "[". Longer marks come first.
var encodings = []struct {
	starts []string
	encoding.Encoding
}{
	{[]string{"\xff\xfe\x00\x00"}, utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
	{[]string{"\x00\x00\xfe\xff"}, utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
	{[]string{"\xff\xfe", "{\x00", "[\x00", "\r\x00", "\n\x00", " \x00"}, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{[]string{"\xfe\xff", "\x00{\x00", "\x00[\x00", "\x00\r\x00", "\x00\n\x00", "\x00 \x00"}, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
}

func decode(in *bufio.Reader) io.Reader {
	for _, e := range encodings {
		for _, start := range e.starts {
			if startsWith(in, start) {
				return e.NewDecoder().Reader(in)
			}
		}
	}
	return in
}

// startsWith waits for another byte only while those before it match.
func startsWith(in *bufio.Reader, magic string) bool {
	for n := 1; n <= len(magic); n++ {
		head, err := in.Peek(n)
		if err != nil || !strings.HasPrefix(magic, string(head)) {
			return false
		}
	}
	return true
}

// sticky repeats the first error, which a Peek would otherwise use up.
type sticky struct {
	src io.Reader
	err error
}

func (s *sticky) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.src.Read(p)
	}
	return n, s.err
}
