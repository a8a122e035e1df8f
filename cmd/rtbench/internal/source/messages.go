package source

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/unwrap"
	"github.com/rtbench/rtbench/internal/frame"
)

// A prefix is the way in which a file gives the length of each protobuf message.
type prefix uint8

const (
	varint    prefix = iota // as the protobuf libraries write it
	fourBytes               // big-endian
	grpc                    // a zero byte, and then four
	noPrefix                // the file is one message
)

// cut returns a message's length and the size of its prefix, which is 0 if there is
// too little data, and negative if there is no length.
func (p prefix) cut(data []byte) (length uint64, size int) {
	if p == varint {
		return binary.Uvarint(data)
	}
	if size = 4; p == grpc {
		size++
	}
	switch {
	case len(data) < size:
		return 0, 0
	case p == grpc && data[0] != 0:
		return 0, -1
	}
	return uint64(binary.BigEndian.Uint32(data[size-4:])), size
}

// prefixOf reports whether a head is protobuf messages, and how they are cut.
func prefixOf(head []byte, atEOF bool) (prefix, bool) {
	// Text can pass for protobuf by chance, and a length of 123 looks like "{".
	isText := !bytes.ContainsFunc(head[:min(len(head), usualHead)], isControl)
	for _, p := range []prefix{fourBytes, grpc, varint} {
		whole, sure, rest := 0, false, head
		for whole < enoughRecords && !sure {
			length, size := p.cut(rest)
			if size <= 0 || length > uint64(len(rest)-size) {
				break
			}
			message := rest[size:][:length]
			_, certainty := unwrap.ProtobufKind(message)
			if certainty == 0 || len(message) > 0 && whole == 0 && certainty != unwrap.Sure && message[0] != '\n' {
				break
			}
			if sure, rest = certainty == unwrap.Sure, rest[size+len(message):]; len(message) > 0 {
				whole++
			}
		}
		if sure && !isText || whole == enoughRecords || whole > 0 && len(rest) == 0 && (!isText || !unwrap.IsJSON(head)) {
			return p, true
		}
	}
	if _, certainty := unwrap.ProtobufKind(head); atEOF && !isText && certainty != 0 && head[0] == '\n' {
		return noPrefix, true
	}
	return varint, false
}

// isAligned reports whether the first lengths in a head cut it into messages. In a
// log whose start is missing, an inner message can pass for a record, but what
// follows it seldom does.
func (p prefix) isAligned(head []byte) bool {
	const checked = 3
	for n := 0; n < checked && p != noPrefix && len(head) > 0; n++ {
		length, size := p.cut(head)
		if size <= 0 {
			return n > 0
		}
		if head = head[size:]; length > uint64(len(head)) {
			return len(head) == 0 || head[0] == '\n' // the tag of an ID
		}
		if _, certainty := unwrap.ProtobufKind(head[:length]); certainty == 0 {
			return false
		}
		head = head[length:]
	}
	return true
}

// A messageReader cuts length-prefixed protobuf into messages. Their numbers,
// from 1, stand in for lines.
type messageReader struct {
	in       *bufio.Reader
	maxBytes int
	prefix   prefix
	count    int
	message  []byte
}

func newMessageReader(src io.Reader, maxBytes int, p prefix) *messageReader {
	return &messageReader{in: bufio.NewReaderSize(src, readSize), maxBytes: maxBytes, prefix: p}
}

func (r *messageReader) Line() int { return r.count }

func (r *messageReader) Next() (rec frame.Record, err error) {
	r.count++
	rec.Line = r.count
	if _, err := r.in.Peek(1); err != nil {
		return rec, err
	}
	if r.prefix == noPrefix {
		rec.Text, err = io.ReadAll(r.in) // the survey saw its end
		return rec, err
	}
	length, err := r.length()
	switch {
	case err != nil:
	case length > uint64(r.maxBytes):
		rec.Flaw = frame.TooLarge(r.maxBytes)
		_, err = io.CopyN(io.Discard, r.in, int64(min(length, math.MaxInt64)))
	default:
		r.message = slices.Grow(r.message[:0], int(length))[:length]
		rec.Text = r.message
		_, err = io.ReadFull(r.in, r.message)
	}
	if err == io.EOF || err == io.ErrUnexpectedEOF { //nolint:errorlint // an error that wraps these is a failure
		want := fmt.Sprintf("a protobuf message of %d bytes", length)
		if length == 0 {
			want = "the length of a protobuf message"
		}
		return frame.Record{Line: r.count, Flaw: &frame.Flaw{Want: want, Found: frame.EndOfInput}}, nil
	}
	return rec, err
}

func (r *messageReader) length() (uint64, error) {
	for n := 1; ; n++ {
		data, err := r.in.Peek(n)
		length, size := r.prefix.cut(data)
		if size < 0 {
			return 0, errors.New("want the length of a protobuf message, found other bytes")
		}
		if size > 0 || err != nil {
			_, _ = r.in.Discard(len(data)) // they are in the buffer
			return length, err
		}
	}
}
