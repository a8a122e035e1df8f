// Package protobuf holds the contenders of the lab's protobuf suite, and the tests
// in which protobuf-go judges rtbench's codec.
package protobuf

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/rtbench/rtbench/bench/internal/contender"
	"github.com/rtbench/rtbench/bench/internal/protobuf/pb"
	"github.com/rtbench/rtbench/openrtb"
)

// Content is a list of requests or responses, each in both formats.
type Content struct {
	Responses      bool
	JSON, Messages [][]byte
}

// A document is one of rtbench's requests or responses.
type document interface {
	AppendJSON(dst []byte) ([]byte, error)
	AppendProto(dst []byte) ([]byte, error)
}

// NewContent converts JSON documents. Unless whole is set, it leaves out ext and
// all else that the schema's typed fields do not hold.
func NewContent(docs [][]byte, responses, whole bool) (*Content, error) {
	c := &Content{Responses: responses}
	for i, text := range docs {
		message, err := c.convert(text, whole)
		if err != nil {
			return nil, fmt.Errorf("document %d: %w", i+1, err)
		}
		doc, err := c.parse(message)
		if err == nil {
			text, err = doc.AppendJSON(nil)
		}
		if err != nil {
			return nil, fmt.Errorf("document %d: %w", i+1, err)
		}
		c.JSON, c.Messages = append(c.JSON, text), append(c.Messages, message)
	}
	return c, nil
}

func (c *Content) convert(text []byte, whole bool) ([]byte, error) {
	var compact bytes.Buffer // so that ext has the same text in both formats
	if err := json.Compact(&compact, text); err != nil {
		return nil, err
	}
	doc, err := c.decodeJSON(new(openrtb.Decoder), compact.Bytes())
	if err != nil {
		return nil, err
	}
	message, err := doc.AppendProto(nil)
	if err != nil || whole {
		return message, err
	}
	m := c.newMessage()
	if err := (proto.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(message, m); err != nil {
		return nil, err
	}
	eachMessage(m.ProtoReflect(), clearExt)
	return proto.Marshal(m)
}

func (c *Content) decodeJSON(d *openrtb.Decoder, text []byte) (document, error) {
	if c.Responses {
		return d.Response(text)
	}
	return d.Request(text)
}

func (c *Content) decode(d *openrtb.Decoder, message []byte) (document, error) {
	if c.Responses {
		return d.ResponseProto(message)
	}
	return d.RequestProto(message)
}

func (c *Content) parse(message []byte) (document, error) {
	if c.Responses {
		return openrtb.ParseResponseProto(message)
	}
	return openrtb.ParseProto(message)
}

// A generated is a message with the methods of vtprotobuf.
type generated interface {
	proto.Message
	UnmarshalVTUnsafe([]byte) error
	SizeVT() int
	MarshalToSizedBufferVT([]byte) (int, error)
	ResetVT()
}

func (c *Content) newMessage() generated {
	if c.Responses {
		return new(pb.BidResponse)
	}
	return new(pb.BidRequest)
}

// reference returns the i'th message as protobuf-go reads it.
func (c *Content) reference(i int) generated {
	m := c.newMessage()
	_ = proto.Unmarshal(c.Messages[i], m) // if it cannot, every contender differs from it
	return m
}

// Diff says how a contender's result for the i'th document differs from what
// protobuf-go reads in it. It is nil if it does not.
func (c *Content) Diff(i int, result any) (err error) {
	var message []byte
	switch result := result.(type) {
	case *[]byte:
		message = *result
	case document:
		if text, err := result.AppendJSON(nil); err != nil || !bytes.Equal(text, c.JSON[i]) {
			return errors.Join(errors.New("it gives other JSON"), err)
		}
		message, err = result.AppendProto(nil)
	case proto.Message:
		message, err = proto.Marshal(result)
	}
	got := c.newMessage()
	if err = errors.Join(err, proto.Unmarshal(message, got)); err != nil {
		return err
	}
	if want := c.reference(i); !proto.Equal(got, want) {
		return firstDifference(got.ProtoReflect(), want.ProtoReflect())
	}
	return nil
}

// An Op decodes or encodes the i'th document. Its result, which is for
// [Content.Diff], is valid until its next call.
type Op func(i int) (any, error)

// A Codec is a contender with its work. Either of that may be nil.
type Codec struct {
	*contender.Contender
	NewDecoder, NewEncoder func(*Content) Op
}

// Names that the suite and its reports refer to.
const (
	Decoder     = "Decoder-proto"
	JSONDecoder = "Decoder-json"
	Parser      = "ParseProto"
	Encoder     = "AppendProto"
)

// Codecs lists the contenders.
var Codecs = append(append(peers(), hyperPB()...), ours()...)

// Contenders returns the contender of each of the Codecs.
func Contenders() (list []*contender.Contender) {
	for _, c := range Codecs {
		list = append(list, c.Contender)
	}
	return list
}

func ours() []Codec {
	return []Codec{{
		Contender: &contender.Contender{Name: Decoder, Ours: true, Memory: contender.Arena, Settings: "RequestProto or ResponseProto on one openrtb.Decoder"},
		NewDecoder: func(c *Content) Op {
			var d openrtb.Decoder
			return func(i int) (any, error) { return c.decode(&d, c.Messages[i]) }
		},
	}, {
		Contender: &contender.Contender{Name: JSONDecoder, Ours: true, Memory: contender.Arena, Settings: "one openrtb.Decoder, on the same content as JSON"},
		NewDecoder: func(c *Content) Op {
			var d openrtb.Decoder
			return func(i int) (any, error) { return c.decodeJSON(&d, c.JSON[i]) }
		},
	}, {
		Contender:  &contender.Contender{Name: Parser, Ours: true, Memory: contender.Copying, Settings: "openrtb.ParseProto or ParseResponseProto"},
		NewDecoder: func(c *Content) Op { return func(i int) (any, error) { return c.parse(c.Messages[i]) } },
	}, {
		Contender: &contender.Contender{Name: Encoder, Ours: true, Settings: "the AppendProto method; output buffer reused"},
		NewEncoder: func(c *Content) Op {
			return encoding(c, func(i int) document {
				doc, _ := c.parse(c.Messages[i]) // NewContent has parsed it
				return doc
			}, document.AppendProto)
		},
	}}
}

// encoding returns an Op that appends prepared values to one buffer.
func encoding[T any](c *Content, prepare func(i int) T, appendTo func(T, []byte) ([]byte, error)) Op {
	values := make([]T, len(c.Messages))
	for i := range values {
		values[i] = prepare(i)
	}
	out := new([]byte)
	return func(i int) (_ any, err error) {
		*out, err = appendTo(values[i], (*out)[:0])
		return out, err
	}
}
