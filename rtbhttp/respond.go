package rtbhttp

import (
	"bytes"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"

	"github.com/rtbench/rtbench/openrtb"
)

const (
	versionHeader = "X-Openrtb-Version"
	version       = "2.6"
	jsonType      = "application/json"
)

// WriteResponse answers r with resp: 200 and its JSON, compressed if the client
// accepts gzip, or 204 if resp is nil or has no seatbid, nbr or ext. If resp
// can't be encoded, it answers 500 and returns the error.
func WriteResponse(w http.ResponseWriter, r *http.Request, resp *openrtb.BidResponse) error {
	body := getBuffer()
	defer putBuffer(body)
	var res Result
	encodeResponse(body, resp, &res)
	respond(w, r, res.Status, body.Bytes())
	return res.Err
}

// encodeResponse ends res, having written resp to dst if there is anything to send.
func encodeResponse(dst *bytes.Buffer, resp *openrtb.BidResponse, res *Result) {
	if resp == nil || len(resp.SeatBid) == 0 && resp.NBR == nil && len(resp.Ext) == 0 {
		res.end(OutcomeNoBid, nil)
		return
	}
	text, err := resp.AppendJSON(dst.AvailableBuffer())
	if err != nil {
		res.end(OutcomeInternalError, err)
		return
	}
	dst.Write(text)
	res.end(OutcomeOK, nil)
}

// respond writes a whole answer. A version or content type that is set already stays.
func respond(w http.ResponseWriter, r *http.Request, status int, body []byte) {
	h := w.Header()
	setDefault(h, versionHeader, version)
	if status == http.StatusMethodNotAllowed {
		setDefault(h, "Allow", http.MethodPost)
	}
	if len(body) == 0 {
		w.WriteHeader(status)
		return
	}

	if negotiateGzip(h, r) {
		compressed := getBuffer()
		defer putBuffer(compressed)
		zw := getGzipWriter(compressed)
		_, _ = zw.Write(body) // writing to memory can't fail
		closeGzipWriter(zw)
		body = compressed.Bytes()
	}
	h["Content-Length"] = []string{strconv.Itoa(len(body))}
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that has gone can't be told
}

// negotiateGzip completes the header of an answer that has a body, and reports
// whether the caller must compress that body.
func negotiateGzip(h http.Header, r *http.Request) bool {
	setDefault(h, "Content-Type", jsonType)
	if h["Content-Encoding"] != nil || !acceptsGzip(r.Header) {
		return false
	}
	h["Content-Encoding"] = []string{"gzip"}
	h["Vary"] = append(h["Vary"], "Accept-Encoding")
	delete(h, "Content-Length")
	return true
}

// setDefault takes a key in canonical form.
func setDefault(h http.Header, key, value string) {
	if _, ok := h[key]; !ok {
		h[key] = []string{value}
	}
}

// acceptsGzip reads Accept-Encoding, where a weight of zero is a refusal and a
// coding that is named outranks "*".
func acceptsGzip(h http.Header) bool {
	wildcard := false
	for _, line := range h["Accept-Encoding"] {
		for item := range strings.SplitSeq(line, ",") {
			coding, weight, _ := strings.Cut(item, ";")
			switch strings.ToLower(strings.TrimSpace(coding)) {
			case "gzip", "x-gzip":
				return !isZeroWeight(weight)
			case "*":
				wildcard = !isZeroWeight(weight)
			}
		}
	}
	return wildcard
}

func isZeroWeight(param string) bool {
	_, value, ok := strings.Cut(param, "=")
	return ok && strings.Trim(value, "0. \t") == ""
}

var gzipWriters = sync.Pool{New: func() any {
	zw, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // fails only for an unknown level
	return zw
}}

func getGzipWriter(dst io.Writer) *gzip.Writer {
	zw := gzipWriters.Get().(*gzip.Writer)
	zw.Reset(dst)
	return zw
}

// closeGzipWriter ends the stream and gives up the writer.
func closeGzipWriter(zw *gzip.Writer) {
	_ = zw.Close() // fails only if the client has gone
	gzipWriters.Put(zw)
}
