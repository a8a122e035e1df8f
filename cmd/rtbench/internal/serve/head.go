package serve

import (
	"bufio"
	"bytes"
	"errors"
	"iter"
	"math"
	"net/http"
	"net/textproto"

	"github.com/valyala/fasthttp"

	"github.com/rtbench/rtbench/internal/form"
	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/rtbhttp"
)

// fasthttp parses the header of an ordinary message. It refuses some that net/http
// takes, such as one with two Content-Type fields or with bare line feeds. Those
// go to net/http's slower parser, so that the command serves the same peers as
// the library's handler.

// The lengths of a body whose header states none, as fasthttp gives them.
const (
	chunked    = -1
	untilClose = -2
)

var (
	errOddField = errors.New("a header field has a space in its name, or names a transfer coding other than chunked")
	errOddHead  = errors.New("an HTTP/1.1 request has no host, or an older one has chunks")
)

var (
	requestParsers mem.Pool[fasthttp.RequestHeader]
	answerParsers  mem.Pool[fasthttp.ResponseHeader]
)

// A requestHead is what a request's header says about its connection.
type requestHead struct {
	length         int
	keepAlive, old bool // old is HTTP/1.0
	wantsNoBody    bool
}

// An answerHead is the same for an answer of the upstream.
type answerHead struct {
	status, length int
	keepAlive      bool
}

// readHeader moves the header, which awaitHeader has returned, from the buffer into call.
func (c *client) readHeader(header []byte, call *rtbhttp.Call) (requestHead, error) {
	parser := requestParsers.Take(0)
	if !c.widened() {
		defer requestParsers.Put(parser)
	}
	parser.DisableNormalizing() // the call's header does that
	if !hasPlainLines(header) || parser.Read(c.in) != nil {
		return c.readUnusualHeader(header, call)
	}
	if call.Method = http.MethodPost; !parser.IsPost() {
		call.Method = string(parser.Method())
	}
	head := requestHead{length: parser.ContentLength(), keepAlive: !parser.ConnectionClose(), old: !parser.IsHTTP11(), wantsNoBody: parser.IsHead()}
	if head.length == untilClose { // only an answer can end that way
		head.length = 0
	}
	return head, errors.Join(c.setTarget(call, parser.RequestURI()), copyFields(&call.Header, parser.AllInOrder()))
}

func (c *client) readUnusualHeader(header []byte, call *rtbhttp.Call) (requestHead, error) {
	r, err := http.ReadRequest(readerOf(header))
	if err != nil {
		return requestHead{}, err
	}
	call.Method, call.Target = r.Method, r.URL.RequestURI()
	err = copyFields(&call.Header, fieldsOf(header))
	_, _ = c.in.Discard(len(header))

	head := requestHead{length: toLength(r.ContentLength), keepAlive: !r.Close, old: !r.ProtoAtLeast(1, 1), wantsNoBody: r.Method == http.MethodHead}
	hasChunks := call.Header.Get("Transfer-Encoding") != ""
	if head.old && hasChunks || !head.old && r.Host == "" {
		return head, errOddHead
	}
	if hasChunks { // a balancer that went by a length would see the next request elsewhere
		head.length, head.keepAlive = chunked, head.keepAlive && call.Header.Get("Content-Length") == ""
	}
	return head, err
}

// readHeader reads the header of an answer, and adds its fields to dst unless it is an interim one.
func (l *link) readHeader(dst *rtbhttp.Header) (answerHead, error) {
	header, err := l.awaitHeader()
	if err != nil {
		return answerHead{}, err
	}
	parser := answerParsers.Take(0)
	if !l.widened() {
		defer answerParsers.Put(parser)
	}
	parser.DisableNormalizing() // dst does that
	parser.SetNoDefaultContentType(true)
	_, status, _ := bytes.Cut(header, []byte(" "))
	isZero := bytes.HasPrefix(bytes.TrimLeft(status, " "), []byte("000")) // which fasthttp reports as 200
	if isZero || !hasPlainLines(header) || parser.Read(l.in) != nil {
		return l.readUnusualHeader(header, dst)
	}
	if !isInterim(parser.StatusCode()) {
		_ = copyFields(dst, parser.All()) // an odd field is no reason to lose a bid
	}
	return answerHead{parser.StatusCode(), parser.ContentLength(), !parser.ConnectionClose()}, nil
}

func (l *link) readUnusualHeader(header []byte, dst *rtbhttp.Header) (answerHead, error) {
	answer, err := http.ReadResponse(readerOf(header), nil)
	if err != nil {
		return answerHead{}, err
	}
	defer answer.Body.Close()
	if !isInterim(answer.StatusCode) {
		_ = copyFields(dst, fieldsOf(header))
	}
	_, _ = l.in.Discard(len(header))

	head := answerHead{answer.StatusCode, toLength(answer.ContentLength), !answer.Close}
	if len(answer.TransferEncoding) > 0 {
		head.length = chunked
	} else if head.length < 0 {
		head.length = untilClose
	}
	return head, nil
}

// toLength keeps a length that no int holds past every limit.
func toLength(n int64) int { return int(min(n, math.MaxInt)) }

// hasPlainLines reports whether every line ends with CRLF, and none continues the
// one before. fasthttp joins such lines in place, which would spoil a second try.
func hasPlainLines(header []byte) bool {
	for line := range bytes.Lines(header) {
		if line[0] == ' ' || line[0] == '\t' || !bytes.HasSuffix(line, []byte("\r\n")) {
			return false
		}
	}
	return true
}

func readerOf(header []byte) *bufio.Reader { return bufio.NewReader(bytes.NewReader(header)) }

// fieldsOf yields the fields of a header that net/http has accepted. Its own
// result lacks some of those that describe the connection.
func fieldsOf(header []byte) iter.Seq2[[]byte, []byte] {
	_, lines, _ := bytes.Cut(header, []byte("\n"))
	fields, _ := textproto.NewReader(readerOf(lines)).ReadMIMEHeader()
	return func(yield func(name, value []byte) bool) {
		for name, values := range fields {
			for _, value := range values {
				if !yield([]byte(name), []byte(value)) {
					return
				}
			}
		}
	}
}

// copyFields leaves out and reports the odd fields that the parsers let through,
// as the next server might read them differently.
func copyFields(dst *rtbhttp.Header, fields iter.Seq2[[]byte, []byte]) (err error) {
	for name, value := range fields {
		if bytes.IndexByte(name, ' ') >= 0 || form.EqualFold(name, "Transfer-Encoding") && !form.EqualFold(value, "chunked") {
			err = errOddField
		} else {
			dst.Add(name, value)
		}
	}
	return err
}
