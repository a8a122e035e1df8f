// Package logfile opens logs as people save them: in folders and archives,
// compressed, and in any Unicode encoding. It goes by content, never by name.
package logfile

import (
	"bufio"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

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
