package serve

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"net"
	"net/http/httputil"
	"strconv"

	"github.com/rtbench/rtbench/rtbhttp"
)

const (
	// readBufferSize takes an ordinary request, header and body, in one read.
	readBufferSize = 8 << 10
	maxHeaderBytes = 64 << 10
	headerEnd      = "\r\n\r\n"

	// chunked is the length that fasthttp gives for a body in chunks.
	chunked = -1
)

var (
	errHeaderTooLarge = errors.New("the header is too large")
	errOddField       = errors.New("a header field has a space in its name, or names a transfer coding other than chunked")
)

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

// awaitHeader reads until a whole header is in the buffer, so that parsing it
// won't wait for the network while it holds a parser's memory.
func (w *wire) awaitHeader() error {
	for searched := 0; ; {
		text, _ := w.in.Peek(w.in.Buffered())
		if blank := len(text) - len(bytes.TrimLeft(text, "\r\n")); blank > 0 { // allowed before a message
			_, _ = w.in.Discard(blank)
			continue
		}
		if bytes.Contains(text[searched:], []byte(headerEnd)) {
			return w.affordFields(text)
		}
		searched = max(0, len(text)-len(headerEnd))
		if len(text) == w.in.Size() {
			if w.widened() {
				return errHeaderTooLarge
			}
			if err := w.take(maxHeaderBytes); err != nil {
				return err
			}
			w.in = bufio.NewReaderSize(w.in, maxHeaderBytes)
		}
		if _, err := w.in.Peek(len(text) + 1); err != nil {
			return err
		}
	}
}

// affordFields takes what parsing a large header costs. With tiny fields, that is
// many times the header's length.
func (w *wire) affordFields(text []byte) error {
	const fieldSize = 128
	if !w.widened() {
		return nil
	}
	header, _, _ := bytes.Cut(text, []byte(headerEnd))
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

// copyFields refuses the odd fields that fasthttp lets through, as the next
// server might read them differently.
func copyFields(dst *rtbhttp.Header, fields iter.Seq2[[]byte, []byte]) (err error) {
	for name, value := range fields {
		if bytes.IndexByte(name, ' ') >= 0 || equalFold(name, "Transfer-Encoding") && !equalFold(value, "chunked") {
			err = errOddField
		}
		dst.Add(name, value)
	}
	return err
}

func equalFold(text []byte, token string) bool {
	return len(text) == len(token) && bytes.EqualFold(text, []byte(token))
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
