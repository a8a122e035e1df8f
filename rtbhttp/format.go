package rtbhttp

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/rtbench/rtbench/openrtb"
)

// A Format is a way to write a request or a response.
type Format string

// The formats.
const (
	FormatJSON     Format = "json"
	FormatProtobuf Format = "protobuf"
)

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
		if isToken(value, mediaType) {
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

var errNoProtobuf = errors.New("protobuf is not supported")

func (f Format) request(dec *openrtb.Decoder, data []byte) (*openrtb.BidRequest, error) {
	if f == FormatProtobuf {
		return nil, errNoProtobuf
	}
	return dec.Request(data)
}

func (f Format) response(dec *openrtb.Decoder, data []byte) (*openrtb.BidResponse, error) {
	if f == FormatProtobuf {
		return nil, errNoProtobuf
	}
	return dec.Response(data)
}

// A document is a request or a response.
type document interface {
	AppendJSON(dst []byte) ([]byte, error)
}

func (f Format) append(dst []byte, doc document) ([]byte, error) {
	if f == FormatProtobuf {
		return dst, errNoProtobuf
	}
	return doc.AppendJSON(dst)
}
