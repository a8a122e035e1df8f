package source

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/unwrap"
	"github.com/rtbench/rtbench/internal/frame"
	"github.com/rtbench/rtbench/internal/jsonpath"
	"github.com/rtbench/rtbench/internal/rawjson"
)

const (
	// usualHead is how much of a log is read at first. The head grows while it
	// shows no document, up to a little more than the largest record.
	usualHead = 64 << 10
	// enoughRecords is how many records with documents settle a layout.
	enoughRecords = 16
	// maxHeaderLines is how many lines before the first document can be a table's header.
	maxHeaderLines = 5
)

var errBinary = errors.New("this is binary data of no known kind: want text, length-prefixed protobuf, " +
	"or those in tar, zip, gzip, zstd, xz, bzip2, lz4 or framed snappy (--input-format overrides this)")

// A layout is what the start of a log shows.
type layout struct {
	form          Form
	prefix        prefix // of Protobuf
	har           bool
	start         int // the offset of the first record
	wrapped       bool
	onlyResponses bool
	damaged       bool // something in the head is no whole record
	err           error
}

// survey reads until a document shows the layout, and so holds up no live log. It
// returns what it read, and the reader of the rest.
func (f *Files) survey(src io.Reader) (head []byte, rest io.Reader, l layout) {
	head = make([]byte, 0, usualHead)
	for {
		seen := len(head)
		n, err := src.Read(head[seen:cap(head)])
		head = head[:seen+n]
		if seen <= usualHead && endsLinesWithCR(head) {
			replaceCR(head)
			src = crReader{src}
		}
		full := len(head) == cap(head)
		last := err != nil || full && len(head) > f.Limits.MaxBytes
		// Looking again after every read of a long head would take quadratic time.
		if last || full || n > 0 && len(head) <= usualHead || n > 0 && n < 512 && head[len(head)-1] == '\n' {
			if l, settled := f.layoutOf(head, last, errors.Is(err, io.EOF)); settled || last {
				return head, src, l
			}
		}
		if full {
			head = slices.Grow(head, len(head))
		}
	}
}

func (f *Files) layoutOf(head []byte, last, atEOF bool) (l layout, settled bool) {
	if f.Form == Protobuf || f.Form == Message {
		prefix, found := prefixOf(head, atEOF)
		if found || f.Form == Protobuf {
			return layout{form: Protobuf, prefix: prefix}, found
		}
	}
	binary := f.Form == Message && isBinary(head)
	switch {
	case f.Form == Text:
		l, _ = f.textLayout(head, last)
		return l, true
	case f.Unwrap == nil && !binary:
		return layout{}, len(head) >= 16 || bytes.HasSuffix(bytes.TrimSpace(head), []byte("}"))
	}
	if start := harEntries(head); start > 0 && f.Unwrap != nil && !slices.ContainsFunc(f.Unwrap.At, startsAboveEntries) {
		return layout{har: true, start: start, wrapped: true}, true
	}
	asJSON, objects := f.jsonLayout(head, last)
	if f.Form == Message && f.Unwrap != nil {
		if asText, lines := f.textLayout(head, last); lines.text > lines.json || objects == 0 && last && lines.unclear > 0 {
			return asText, true
		}
	}
	if objects == 0 && binary {
		return layout{err: errBinary}, false
	}
	return asJSON, objects > 0
}

func (f *Files) newFinder() *unwrap.Finder {
	if f.Unwrap == nil {
		return new(unwrap.Finder)
	}
	return &unwrap.Finder{Options: *f.Unwrap}
}

// A census counts the documents of a head.
type census struct {
	records, wrapped    int
	requests, responses int
}

// add reports whether a record holds a whole document.
func (c *census) add(documents []unwrap.Document, err error) bool {
	if err == nil && (len(documents) == 0 || documents[0].Damaged) {
		return false
	}
	c.records++
	if err != nil || documents[0].Place != (unwrap.Place{}) {
		c.wrapped++
	}
	for _, d := range documents {
		if d.Kind == unwrap.Request {
			c.requests++
		} else {
			c.responses++
		}
	}
	return true
}

func (c *census) onlyResponses() bool { return c.requests == 0 && c.responses >= enoughRecords }

// jsonLayout also returns how many whole objects hold a document.
func (f *Files) jsonLayout(head []byte, last bool) (l layout, objects int) {
	var c census
	finder, records := f.newFinder(), frame.NewReader(bytes.NewReader(head), f.Limits)
	lastLine := 1 + bytes.Count(head, []byte("\n"))
	tail := bytes.TrimPrefix(head[bytes.LastIndexByte(head, '\n')+1:], []byte(byteOrderMark))
	endsInJSON := len(tail) == 0 || isInsideJSON(tail) || isOnlyJSON(tail)
	for c.records < enoughRecords {
		rec, err := records.Next()
		if err != nil {
			break
		}
		unfinished := !last && rec.LineAt(len(rec.Text)) >= lastLine-1 && len(bytes.TrimSpace(records.Unread())) == 0
		if rec.Flaw != nil {
			l.damaged = l.damaged || !unfinished || rec.Flaw.Found != frame.EndOfInput
			continue
		}
		documents, err := finder.InJSON(rec.Text)
		if err == nil && len(documents) > 0 && documents[0].Damaged {
			l.damaged = l.damaged || !unfinished
			if end := rawjson.ValueEnd(rec.Text, 0); end > 0 { // a line of several objects
				documents, err = finder.InJSON(rec.Text[:end])
			}
		}
		// On an unfinished line, a small object may be a key, and any may have text around it.
		sure := err != nil || slices.ContainsFunc(documents, func(d unwrap.Document) bool { return d.Certainty == unwrap.Sure })
		if sure && endsInJSON || last || rec.LineAt(len(rec.Text)) < lastLine {
			c.add(documents, err)
		}
	}
	l.wrapped, l.onlyResponses = c.wrapped > 0 && 2*c.wrapped >= c.records, c.onlyResponses()
	return l, c.records
}

// votes counts the lines that hold a document, by what a reader of JSON would make of them.
type votes struct{ json, text, unclear int }

func (f *Files) textLayout(head []byte, last bool) (l layout, v votes) {
	if !last {
		head = head[:bytes.LastIndexByte(head, '\n')+1]
	}
	var c census
	finder, lines := f.newFinder(), newLineReader(bytes.NewReader(head), f.Limits.MaxBytes, 1)
	for c.records < enoughRecords {
		rec, err := lines.Next()
		if err != nil {
			break
		}
		if !c.add(finder.InText(rec.Text)) {
			continue
		}
		if c.records == 1 {
			l.start = headerEnd(head, rec.Line-1)
		}
		switch line := rec.Text; {
		case startsWithEmptyColumn(line):
			v.text++
		case isInsideJSON(line):
			v.unclear++
		case isOnlyJSON(line):
			v.json++
		default:
			v.text++
		}
	}
	l.form, l.wrapped, l.onlyResponses = Text, true, c.onlyResponses()
	return l, v
}

// startsWithEmptyColumn tells a row of TSV from JSON that is indented with tabs.
func startsWithEmptyColumn(line []byte) bool {
	rest := bytes.TrimLeft(line, "\t")
	if len(rest) == len(line) || !bytes.HasPrefix(rest, []byte("{")) {
		return false
	}
	end := rawjson.ValueEnd(rest, 0)
	return end > 0 && bytes.HasPrefix(rest[end:], []byte("\t")) && !isOnlyJSON(rest)
}

// isInsideJSON reports whether a line may be from the middle of a JSON text.
func isInsideJSON(line []byte) bool { return insideJSON.Match(line[:min(len(line), 256)]) }

var insideJSON = regexp.MustCompile(`^([\s,}\]]|"[^"]*"\s*:|\[\s*(\{|$))`)

// isOnlyJSON reports whether a line is JSON objects and nothing else. It is not if
// tabs make columns of them, or if the first of two could be a Kafka key.
func isOnlyJSON(line []byte) bool {
	var objects [][]byte
	spaced := false
	for rest := line; len(rest) > 0 && len(objects) < 3; {
		if rest[0] != '{' {
			return len(objects) > 0 && len(bytes.Trim(rest, " \t,]")) == 0
		}
		end := rawjson.ValueEnd(rest, 0)
		if end < 0 {
			break
		}
		objects = append(objects, rest[:end])
		spaced = spaced || bytes.HasPrefix(rest[end:], []byte(" "))
		rest = bytes.TrimLeft(rest[end:], " \r")
	}
	if len(objects) != 2 || !spaced {
		return true
	}
	documents, _ := new(unwrap.Finder).InJSON(objects[0])
	return len(documents) > 0 && documents[0].Certainty == unwrap.Sure
}

// headerEnd returns the offset past the first lines, if they can be a table's header.
func headerEnd(head []byte, lines int) (end int) {
	if lines > maxHeaderLines {
		return 0
	}
	for range lines {
		end += bytes.IndexByte(head[end:], '\n') + 1
	}
	if end > 1024 || bytes.ContainsAny(head[:end], "{}") {
		return 0
	}
	return end
}

// startsAboveEntries reports whether a path is one of a whole HAR file, and not of an entry.
func startsAboveEntries(path jsonpath.Path) bool {
	return len(path) == 0 || path[0].Key == "log" || len(path) > 1 && path[1].Key == "entries"
}

// harEntries returns the offset of the array of entries in a HAR file, or 0.
func harEntries(head []byte) int {
	text := bytes.TrimPrefix(head, []byte(byteOrderMark))
	c := rawjson.NewCursor(text)
	if string(c.Token()) != "{" || c.Peek() != '"' || string(c.Key()) != "log" || string(c.Token()) != "{" {
		return 0
	}
	for ; c.More(); c.Value() {
		if string(c.Key()) == "entries" && c.Peek() == '[' {
			return len(head) - len(text) + c.Pos
		}
	}
	return 0
}

// isBinary reports whether the start of a file has a zero byte, or more than one
// in ten that no text would have.
func isBinary(head []byte) bool {
	head = head[:min(len(head), 4096)]
	odd := 0
	for _, r := range string(head) {
		if r == utf8.RuneError || isControl(r) {
			odd++
		}
	}
	return bytes.IndexByte(head, 0) >= 0 || 10*odd > len(head)
}

// isControl leaves out white space, and the escape that colours a log.
func isControl(r rune) bool { return r < ' ' && r != '\n' && r != '\r' && r != '\t' && r != '\x1b' }
