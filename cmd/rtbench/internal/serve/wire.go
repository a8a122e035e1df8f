package serve

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net"
	"net/http/httputil"
	"strconv"

	"github.com/rtbench/rtbench/rtbhttp"
)

const (
	// readBufferSize takes an ordinary request, header and body, in one read.
	readBufferSize = 8 << 10
	maxHeaderBytes = 64 << 10
)

var errHeaderTooLarge = errors.New("the header is too large")

// A wire moves HTTP/1.1 messages over one connection, to a client or to the
// upstream. fasthttp parses their headers and net/http their chunks. The loops
// around those parsers are ours, because fasthttp's own keep a buffer of the
// largest header's size on every connection, and hold memory that no budget sees.
type wire struct {
	conn   net.Conn
	in     *bufio.Reader
	probe  *probe
	budget *rtbhttp.Budget
	held   int // the bytes taken from the budget

	head []byte // the start line and header being written
}

// widened reports whether a large header has made the read buffer grow. Such a
// connection is closed after its message, which frees the memory.
func (w *wire) widened() bool { return w.in.Size() > readBufferSize }

// awaitMessage waits for the first byte of a message, and drops the blank lines
// that may come before it. Some clients send one after each body.
func (w *wire) awaitMessage() error {
	for {
		first, err := w.in.Peek(1)
		if err != nil || first[0] != '\r' && first[0] != '\n' {
			return err
		}
		_, _ = w.in.Discard(1)
	}
}

// awaitHeader reads until a whole header is in the buffer, so that parsing it
// won't wait for the network while it holds a parser's memory. It returns that
// part of the buffer.
func (w *wire) awaitHeader() ([]byte, error) {
	if err := w.awaitMessage(); err != nil {
		return nil, err
	}
	for searched := 0; ; {
		text, _ := w.in.Peek(w.in.Buffered())
		if n := throughBlankLine(text[searched:]); n > 0 {
			return text[:searched+n], w.affordFields(text[:searched+n])
		}
		searched = max(0, len(text)-len("\n\r"))
		if len(text) == w.in.Size() {
			if w.widened() {
				return nil, errHeaderTooLarge
			}
			if err := w.take(maxHeaderBytes); err != nil {
				return nil, err
			}
			w.in = bufio.NewReaderSize(w.in, maxHeaderBytes)
		}
		if _, err := w.in.Peek(len(text) + 1); err != nil {
			return nil, err
		}
	}
}

// throughBlankLine returns the length of text up to the end of the first blank
// line that follows another line, or 0 if there is none.
func throughBlankLine(text []byte) int {
	n := 0
	for line := range bytes.Lines(text) {
		if n > 0 && (string(line) == "\r\n" || string(line) == "\n") {
			return n + len(line)
		}
		n += len(line)
	}
	return 0
}

// affordFields takes what parsing a large header costs. With tiny fields, that is
// many times the header's length.
func (w *wire) affordFields(header []byte) error {
	const fieldSize = 128
	if !w.widened() {
		return nil
	}
	return w.take(2*len(header) + fieldSize*bytes.Count(header, []byte("\n")))
}

// take reserves n bytes of the budget until the connection is closed.
func (w *wire) take(n int) error {
	if !w.budget.Take(n) {
		return rtbhttp.ErrOverBudget
	}
	w.held += n
	return nil
}

// body returns a reader for a body of the length that its header gave. Unless
// the body is chunked, it is for the caller to stop at its end.
func (w *wire) body(length int) io.Reader {
	if length == chunked {
		return &chunkedBody{w.in, httputil.NewChunkedReader(w.in)}
	}
	return w.in
}

// A chunkedBody drops the trailer that follows its last chunk.
type chunkedBody struct {
	in     *bufio.Reader
	chunks io.Reader
}

func (b *chunkedBody) Read(p []byte) (int, error) {
	const maxTrailerLines = 64
	n, err := b.chunks.Read(p)
	if err != io.EOF {
		return n, err
	}
	for range maxTrailerLines {
		switch line, err := b.in.ReadSlice('\n'); {
		case err == io.EOF:
			return n, io.ErrUnexpectedEOF
		case err != nil:
			return n, err
		case string(line) == "\r\n":
			return n, io.EOF
		case !bytes.HasSuffix(line, []byte("\r\n")):
			return n, errors.New("a line of the trailer does not end with CRLF")
		}
	}
	return n, errHeaderTooLarge
}

func (w *wire) addField(name, value string) {
	w.head = append(append(append(append(w.head, name...), ": "...), value...), "\r\n"...)
}

func (w *wire) addFields(h *rtbhttp.Header) {
	for name, value := range h.All() {
		w.head = append(append(append(append(w.head, name...), ": "...), value...), "\r\n"...)
	}
}

func (w *wire) addLength(n int) {
	w.head = append(strconv.AppendInt(append(w.head, "Content-Length: "...), int64(n), 10), "\r\n"...)
}

// write ends the header, and sends it with the body in one system call.
func (w *wire) write(body []byte) (err error) {
	const maxKeptHead = 2 << 10
	w.head = append(w.head, "\r\n"...)
	if fast, ok := w.conn.(interface{ writeBoth(head, body []byte) error }); ok {
		err = fast.writeBoth(w.head, body)
	} else {
		both := net.Buffers{w.head, body}
		_, err = both.WriteTo(w.conn)
	}
	w.head = w.head[:0]
	if cap(w.head) > maxKeptHead {
		w.head = nil
	}
	return err
}

func (w *wire) close() {
	_ = w.conn.Close() // there is nothing left to lose
	w.budget.Return(w.held)
	w.held = 0
}

// A socketState is what a probe finds.
type socketState int

const (
	socketQuiet socketState = iota
	socketReadable
	socketClosed
)
