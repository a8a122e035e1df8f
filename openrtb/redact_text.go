package openrtb

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/internal/rawjson"
	"github.com/rtbench/rtbench/jsonrt"
)

// This file looks inside strings, where whole requests hide as JSON, and their
// parts as query strings, log lines or base64.

// maxTextDepth is how many strings within strings are followed. It keeps time linear.
const maxTextDepth = 4

// textBuffers is the reused memory of one depth.
type textBuffers struct {
	scrubbed  []byte // JSON that was changed
	unescaped []byte // the characters of one of its strings
	plain     []byte // text without its escapes
	decoded   []byte // base64 from that text
}

// unescape returns the characters that the inside of a JSON string spells.
func (b *textBuffers) unescape(inside []byte) []byte {
	if bytes.IndexByte(inside, '\\') < 0 {
		return inside
	}
	b.unescaped = rawjson.AppendUnescaped(b.unescaped[:0], inside)
	return b.unescaped
}

// scrubText returns what the policy leaves of a string's characters. JSON is
// redacted like any other. Other text can't be edited safely, so it is unreadable
// if it names personal data.
func (r *redactor) scrubText(text []byte, about subject, depth int) ([]byte, scrubResult) {
	switch {
	case !mayHoldPairs(text):
	case depth > maxTextDepth:
		return nil, unreadable
	case looksLikeJSON(text) && jsonrt.Check(text) == nil:
		return r.scrubJSON(text, about, depth)
	case r.namesPersonalData(text, about, depth):
		return nil, unreadable
	}
	return text, unchanged
}

// mayHoldPairs is false for text that can't hold a name with a value, in any encoding.
func mayHoldPairs(text []byte) bool {
	for _, c := range text {
		if startsPairOrEscape[c] {
			return true
		}
	}
	return isEncodedJSON(text) || isEncodedGzip(text) || mayBeEncodedProtobuf(text)
}

var startsPairOrEscape = [256]bool{':': true, '=': true, '%': true, '\\': true, '&': true}

// looksLikeJSON spares text such as "[http://a.example]" the cost of an error.
func looksLikeJSON(text []byte) bool { return isContainer(text) && bytes.IndexByte(text, '"') >= 0 }

// isEncodedJSON reports whether text starts as an object, or an array of them, does in base64.
func isEncodedJSON(text []byte) bool {
	switch mem.AsString(text[:min(len(text), 3)]) {
	case "eyJ", "eyA", "ewo", "ew0", "W3s", "Wwo", "IHs", "Cns":
		return true
	}
	return false
}

func isEncodedGzip(text []byte) bool { return bytes.HasPrefix(text, []byte("H4sI")) }

// mayBeEncodedProtobuf reports whether text starts as a message's field 1 does in base64.
func mayBeEncodedProtobuf(text []byte) bool {
	return len(text) >= 8 && text[0] == 'C' && 'g' <= text[1] && text[1] <= 'v'
}

// isProtobufDocument reports whether data starts with an ID that is followed by an
// impression or a seat.
func isProtobufDocument(data []byte) bool {
	const idTag, itemTag = 0x0a, 0x12
	if len(data) < 2 || data[0] != idTag {
		return false
	}
	end := 2 + int(data[1])
	return end < len(data) && data[end] == itemTag && !bytes.ContainsFunc(data[2:end], func(c rune) bool { return c < ' ' || c > '~' })
}

// namesPersonalData reports whether text gives a value to a name that the policy
// covers, as `"ifa":"x"` or `&ifa=x` do, under any escapes or in base64.
func (r *redactor) namesPersonalData(text []byte, about subject, depth int) bool {
	buffers := &r.buffers[depth]
	text = buffers.withoutEscapes(text)
	path := 0 // where the words start that dots join to this one
	for i := 0; i < len(text); {
		start := i
		if isWordByte(text[i]) && (i < len("a.") || text[i-1] != '.' || !isWordByte(text[i-2])) {
			path = i
		}
		for i < len(text) && isWordByte(text[i]) {
			i++
		}
		word := text[start:i]
		switch {
		case len(word) == 0:
			i++
		case isEncodedGzip(word):
			return true
		case isEncodedJSON(word):
			decoded, size := buffers.decodeBase64(text[start:])
			if depth == maxTextDepth || r.namesPersonalData(decoded, about, depth+1) {
				return true
			}
			// The last line that was taken may be no base64, but the start of a header.
			if last := bytes.LastIndexByte(text[start:start+size], '\n'); last >= 0 {
				size = last
			}
			i = max(i, start+size)
		case mayBeEncodedProtobuf(word) && buffers.isEncodedProtobuf(text[start:]):
			return true
		case isAssigned(text[i:]):
			treat, inner := r.treatmentOf(text[path:i], about)
			if bytes.EqualFold(word, []byte("uid")) && text[i] == '=' { // in a URL it is the user's
				treat, _ = r.treatmentOf(word, about|aboutUser)
			}
			if treat != keepMember && treat != withholdMember {
				return true
			}
			if text[i] != '=' {
				// Text may lack its brackets, so an object such as "user" never ends.
				about |= inner & (aboutUser | aboutDevice | aboutPlace)
			}
		}
	}
	return false
}

func isWordByte(c byte) bool { return (c|0x20)-'a' <= 'z'-'a' || c-'0' <= 9 || c == '_' || c == '-' }

// isAssigned reports whether the text after a name gives it a value. A macro that
// waits for one, as in "ip=${IP}", is none.
func isAssigned(rest []byte) bool {
	rest = bytes.TrimLeft(rest, "\"'] \t\r\n")
	if len(rest) < len(":x") {
		return false
	}
	return rest[0] == ':' || rest[0] == '=' && strings.IndexByte("&$[{%", rest[1]) < 0
}

// withoutEscapes decodes the escapes of JSON, URLs, HTML and HAProxy as far as names need it.
func (b *textBuffers) withoutEscapes(text []byte) []byte {
	const haproxyQuote = "#22"
	b.plain = b.plain[:0]
	for len(text) > 0 {
		c, size := decodeEscape(text)
		if c == '#' && bytes.HasPrefix(text, []byte(haproxyQuote)) {
			c, size = '"', len(haproxyQuote)
		}
		b.plain, text = append(b.plain, c), text[size:]
	}
	return b.plain
}

// decodeEscape returns the first byte that text spells, however often it was
// escaped, and the size of its spelling. The text must not be empty.
func decodeEscape(text []byte) (c byte, size int) {
	c, size = text[0], 1
	for (c == '%' || c == '\\' || c == '&') && size < len(text) {
		next, n := escapedBy(c, text[size:])
		if n == 0 {
			break
		}
		c, size = next, size+n
	}
	return c, size
}

// escapedBy decodes the rest of an escape that began with lead. The size is 0 if it is none.
func escapedBy(lead byte, rest []byte) (c byte, size int) {
	switch lead {
	case '%':
		return hexByte(rest, 0)
	case '&':
		for _, entity := range [...]struct {
			name string
			c    byte
		}{{"amp;", '&'}, {"quot;", '"'}, {"#34;", '"'}, {"#x22;", '"'}} {
			if bytes.HasPrefix(rest, mem.AsBytes(entity.name)) {
				return entity.c, len(entity.name)
			}
		}
		return 0, 0
	}
	switch {
	case rest[0] == 'x':
		return hexByte(rest, len("x"))
	case bytes.HasPrefix(rest, []byte("u00")):
		return hexByte(rest, len("u00"))
	case rest[0] == 'n' || rest[0] == 'r' || rest[0] == 't':
		return ' ', 1
	}
	return rest[0], 1
}

// hexByte decodes the two digits at text[i], and returns their end, or 0.
func hexByte(text []byte, i int) (c byte, end int) {
	var decoded [1]byte
	if end = i + 2; end > len(text) {
		return 0, 0
	}
	if _, err := hex.Decode(decoded[:], text[i:end]); err != nil {
		return 0, 0
	}
	return decoded[0], end
}

// isEncodedProtobuf reports whether text starts with a request or response in base64.
func (b *textBuffers) isEncodedProtobuf(text []byte) bool {
	var head [176]byte // enough for an ID of 127 bytes; a copy, since decodeBase64 respells it
	decoded, _ := b.decodeBase64(head[:copy(head[:], text)])
	return isProtobufDocument(decoded)
}

// decodeBase64 decodes the start of text in either alphabet, across line breaks, and
// returns how much it took. It respells that part of text in the standard alphabet.
func (b *textBuffers) decodeBase64(text []byte) (decoded []byte, size int) {
	for ; size < len(text) && (isWordByte(text[size]) || strings.IndexByte("+/\r\n", text[size]) >= 0); size++ {
		switch text[size] {
		case '-':
			text[size] = '+'
		case '_':
			text[size] = '/'
		}
	}
	b.decoded, _ = base64.RawStdEncoding.AppendDecode(b.decoded[:0], text[:size]) // the part before a fault is judged
	return b.decoded, size
}
