package unwrap

import (
	"bytes"
	"slices"

	"github.com/rtbench/rtbench/internal/rawjson"
)

// text looks for JSON, as it is or in disguise, among other text. It needs no
// columns: how the first key is quoted shows which escapes are in use, and they
// show where the value ends.
func (f *Finder) text(text []byte, c context) {
	inLine := c.inLine
	c.inLine = false
	for i := 0; i < len(text); i++ {
		if !opensValue[text[i]] {
			continue
		}
		coding, ok := codingAt(text, i)
		if !ok {
			continue
		}
		first, damaged := len(f.found), f.damaged
		if inLine {
			c.nth++
		}
		var cell []byte
		var end int
		if inLine {
			cell, end = f.escapedCell(text, i)
		}
		if end += i; cell != nil {
			f.layer(cell, c, TSV)
		} else {
			end = f.stretch(text, i, coding, c)
		}
		if coding == Base64 && len(f.found) == first && inLine {
			c.nth-- // it was only a word
		}
		if inLine && len(f.Nth) > 0 && !slices.Contains(f.Nth, c.nth) {
			f.found, f.damaged = f.found[:first], damaged
		}
		i = max(i, end-1)
	}
}

// stretch looks in the value that starts at text[i], and returns where it ends.
func (f *Finder) stretch(text []byte, i int, coding Codings, c context) int {
	var inside []byte
	var n int
	switch coding {
	case 0:
		return f.json(text, i, c)
	case InString, Nginx:
		inside, n = f.unescape(text[i:])
	case CSV:
		inside, n = f.undouble(text[i:])
	case HAProxy:
		inside, n = f.unhex(text[i:], '#', `"|}`)
	case URL:
		inside, n = f.unhex(text[i:], '%', "\"& \t")
	case Base64:
		return i + f.base64(text[i:], c)
	}
	f.layer(inside, c, coding)
	return i + n
}

// layer looks in text from which a coding was removed.
func (f *Finder) layer(text []byte, c context, coding Codings) {
	c.codings |= coding
	switch c.layers++; {
	case c.layers > maxLayers:
	case string(text) == "{}":
		f.json(text, 0, c)
	default:
		f.text(text, c)
	}
}

// json looks in the JSON value that starts at text[start].
func (f *Finder) json(text []byte, start int, c context) (end int) {
	first := len(f.found)
	if c.inEnvelope {
		end = f.value(text, start, c)
	} else {
		end = f.root(text, start, c)
	}
	if end >= 0 && !isFragment(text[:start], text[end:]) {
		return end
	}
	// Only what is sure can be told from the parts of a damaged document.
	kept := slices.DeleteFunc(f.found[first:], func(d Document) bool { return d.Certainty != Sure })
	f.found = f.found[:first+len(kept)]
	switch expected := !c.inEnvelope || c.role == named || c.chosen; {
	case f.damaged.counts:
	case len(kept) > 0:
		// If the last document reaches the end, its decoder will find the fault.
		if last := kept[len(kept)-1]; end < 0 && !bytes.HasSuffix(text, last.Text) && expected {
			f.damaged = damage{text[start:], true}
		}
	case end >= 0 && expected:
		f.damaged = damage{text: text} // the object is whole, but what holds it is not
	case end < 0 && (expected || c.role == carrier):
		if hasID := signsOf(text[start:]).id; expected || hasID {
			f.damaged = damage{text[start:], expected && hasID}
		}
	}
	if end = rawjson.ValueEnd(text, start); end < 0 {
		return len(text)
	}
	return end
}

// damage is JSON that is cut short or malformed, where a document could be.
type damage struct {
	text   []byte
	counts bool // it is a bad record even beside a sure document
}

// isFragment reports whether a value with this text around it is part of a larger one.
func isFragment(before, after []byte) bool {
	before, after = bytes.TrimRight(before, " \t\r\n"), after[rawjson.SkipSpace(after, 0):]
	switch {
	case bytes.HasSuffix(before, []byte(`":`)):
		return true
	case len(after) == 0:
		return false
	case after[0] == ',':
		next := rawjson.SkipSpace(after, 1)
		_, value := cutKey(after, next)
		return value >= 0 || next < len(after) && after[next] == '{'
	}
	closes := after[0] == '}' || after[0] == ']'
	return closes && !bytes.HasSuffix(before, []byte{after[0] - 2}) // in ASCII, the opener of either kind
}

// opensValue holds the bytes at which codingAt may find something.
var opensValue = [256]bool{'{': true, '[': true, '#': true, '%': true, 'e': true, 'H': true, 'C': true, 'W': true}

// codingAt reports whether JSON seems to start at text[i], and in what coding.
func codingAt(text []byte, i int) (coding Codings, ok bool) {
	rest := text[i:]
	switch rest[0] {
	case '#':
		return HAProxy, hasPrefixFold(rest, "#7b")
	case '%':
		return URL, hasPrefixFold(rest, "%7b")
	case '[':
		next := rawjson.SkipSpace(rest, 1)
		if next == len(rest) || rest[next] != '{' {
			return 0, bytes.HasPrefix(rest[next:], []byte(`"{\"`))
		}
		return codingAt(rest, next)
	case '{':
	default:
		return Base64, (i == 0 || !isBase64[text[i-1]]) && mayBeBase64(rest)
	}
	switch key := rest[rawjson.SkipSpace(rest, 1):]; {
	case len(key) < 2:
	case key[0] == '"' && key[1] == '"' && !bytes.HasPrefix(key[2:], []byte(":")):
		return CSV, true
	case key[0] == '"':
		return 0, true
	case key[0] == '\\' && isQuotedTwice(key):
		return CSV, true
	case key[0] == '\\' && key[1] == 'x':
		return Nginx, true
	case key[0] == '\\':
		return InString, true
	case key[0] == '#':
		return HAProxy, hasPrefixFold(key, "#22") || hasPrefixFold(key, "#0a") || hasPrefixFold(key, "#0d") || hasPrefixFold(key, "#09")
	}
	return 0, false
}

// isQuotedTwice knows the start of a key in a string in a cell of CSV, as in \""id.
func isQuotedTwice(key []byte) bool { return bytes.HasPrefix(bytes.TrimLeft(key, `\`), []byte(`""`)) }

// mayHoldDocument reports whether the inside of a JSON string is worth a look.
func mayHoldDocument(raw []byte) bool {
	return bytes.IndexByte(raw, '{') >= 0 || mayBeBase64(raw) ||
		bytes.Contains(raw, []byte("7B")) || bytes.Contains(raw, []byte("%7b")) || bytes.Contains(raw, []byte("eyJ"))
}

func hasPrefixFold(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && bytes.EqualFold(text[:len(prefix)], []byte(prefix))
}
