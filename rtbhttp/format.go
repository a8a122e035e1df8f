package rtbhttp

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/rtbench/rtbench/internal/form"
	"github.com/rtbench/rtbench/internal/protort"
	"github.com/rtbench/rtbench/openrtb"
)

// A Format is a way to write a request or a response.
type Format string

// The formats.
const (
	FormatJSON     Format = "json"
	FormatProtobuf Format = "protobuf"
)

// A dialect is the way that a client writes, and so the way that it is answered.
type dialect struct {
	format    Format
	googleExt bool // protobuf has ext as Google's extensions, and not as the IAB's field
}

const (
	jsonType     = "application/json"
	protobufType = "application/x-protobuf"
	binaryType   = "application/octet-stream"
)

// protobufTypeIn returns the header's media type if protobuf travels under it.
func protobufTypeIn(h *Header) string {
	value, _ := h.first(contentType)
	value, _, _ = bytes.Cut(value, []byte(";"))
	value = bytes.TrimSpace(value)
	for _, mediaType := range [...]string{protobufType, binaryType, "application/protobuf"} {
		if form.EqualFold(value, mediaType) {
			return mediaType
		}
	}
	return ""
}

// mediaType returns the Content-Type of f for a client that sent this header.
func (f Format) mediaType(client *Header) string {
	if f != FormatProtobuf {
		return jsonType
	}
	if own := protobufTypeIn(client); own != "" {
		return own
	}
	return protobufType
}

// sniff tells the format of a body that may be protobuf. No protobuf message of
// OpenRTB starts with a brace. Most start with the byte of a line feed, though,
// and a length and an ID that look like more JSON may follow it.
func sniff(data []byte) Format {
	text := bytes.TrimPrefix(data, []byte("\ufeff"))
	if bytes.HasPrefix(text, []byte("{")) ||
		bytes.HasPrefix(bytes.TrimLeft(text, " \t\r\n"), []byte("{")) && (text[0] != '\n' || json.Valid(text)) {
		return FormatJSON
	}
	return FormatProtobuf
}

func (f Format) request(dec *openrtb.Decoder, data []byte) (*openrtb.BidRequest, error) {
	if f == FormatProtobuf {
		return dec.RequestProto(data)
	}
	return dec.Request(data)
}

func (f Format) response(dec *openrtb.Decoder, data []byte) (*openrtb.BidResponse, error) {
	if f == FormatProtobuf {
		return dec.ResponseProto(data)
	}
	return dec.Response(data)
}

// The numbers of Google's extensions: of a request, and of the objects in it by
// the number of their own field (imp, site, app, device, user, regs and source).
const googleRequestExt = 1018

var googleObjectExt = [...]int{2: 1009, 3: 1010, 4: 1011, 5: 1066, 6: 1007, 14: 1001, 19: 1059}

// hasGoogleExt reports whether a protobuf request writes ext in Google's way.
func hasGoogleExt(request []byte) bool {
	for number, object := range protort.Fields(request) {
		if number == googleRequestExt {
			return true
		}
		if number < len(googleObjectExt) && googleObjectExt[number] != 0 {
			for inner := range protort.Fields(object) {
				if inner == googleObjectExt[number] {
					return true
				}
			}
		}
	}
	return false
}

// encodeRequest sets c.encoded. Protobuf has ext in the client's way.
func (c *Call) encodeRequest(format Format, req *openrtb.BidRequest) error {
	if format == FormatProtobuf {
		enc := openrtb.ProtoEncoder{GoogleExt: c.googleExt}
		return c.setEncoded(enc.AppendRequest(c.encoded[:0], req))
	}
	return c.setEncoded(req.AppendJSON(c.encoded[:0]))
}

// encodeAnswer sets the answer's body, in the format of the request.
func (c *Call) encodeAnswer(resp *openrtb.BidResponse) (err error) {
	if c.format == FormatProtobuf {
		enc := openrtb.ProtoEncoder{GoogleExt: c.googleExt}
		err = c.setEncoded(enc.AppendResponse(c.encoded[:0], resp))
	} else {
		err = c.setEncoded(resp.AppendJSON(c.encoded[:0]))
	}
	c.Answer.Body = c.encoded
	return err
}

// setEncoded keeps an encoder's result if it is whole and the budget allows.
func (c *Call) setEncoded(encoded []byte, err error) error {
	if c.encoded = encoded; err == nil {
		err = c.afford(0)
	}
	if err != nil {
		c.encoded = nil
	}
	return err
}

// failEncoding ends the call after an error from one of the methods above.
func (c *Call) failEncoding(err error) {
	if errors.Is(err, ErrOverBudget) {
		c.Result.end(OutcomeShed, err)
	} else {
		c.Result.end(OutcomeInternalError, err)
	}
}
