package source

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/logfile"
	"github.com/rtbench/rtbench/cmd/rtbench/internal/unwrap"
	"github.com/rtbench/rtbench/internal/frame"
)

// The path that stands for standard input, and its name in messages.
const (
	StdinPath = "-"
	StdinName = "<stdin>"
)

// Files is the Source of files, folders and archives. One that can't be read
// gives a record with an Err, and the next is read.
type Files struct {
	Paths  []string
	Stdin  io.Reader
	Limits frame.Limits
	// Unwrap says how documents will be looked for. If nil, they won't be, and so
	// all text is cut as JSON.
	Unwrap *unwrap.Options
	// Form is that of every file, unless it is Message: then each file's start shows it.
	Form Form
	// Count and Output are as in a [logfile.Walker].
	Count  func(n int)
	Output fs.FileInfo
}

// Read implements [Source].
func (f *Files) Read(ctx context.Context, feed Feed) error {
	walker := logfile.Walker{
		Count:  f.Count,
		Output: f.Output,
		Failed: func(name string, err error) {
			feed.Add(Record{Log: &Log{Name: name}, Err: err})
			feed.Flush()
		},
		Visit: func(name string, content io.Reader) error {
			f.readLog(name, &flushingReader{ctx, feed, content}, feed)
			feed.Flush()
			return ctx.Err()
		},
	}
	for _, path := range f.Paths {
		var err error
		if path == StdinPath {
			err = walker.Stream(StdinName, f.Stdin)
		} else {
			err = walker.Walk(path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A cutter cuts a stream into records, as a [frame.Reader] does.
type cutter interface {
	Next() (frame.Record, error)
	Line() int
}

func (f *Files) readLog(name string, src io.Reader, feed Feed) {
	head, src, layout := f.survey(src)
	log := &Log{Name: name, Form: layout.form, Wrapped: layout.wrapped, OnlyResponses: layout.onlyResponses}
	if layout.err != nil {
		feed.Add(Record{Log: log, Err: layout.err})
		return
	}
	log.Misaligned = layout.form == Protobuf && !layout.prefix.isAligned(head)
	// Protobuf whose start is missing can pass for text, and the JSON of its ext for records.
	mayBeProtobuf := layout.form != Protobuf && bytes.ContainsFunc(head, isControl)
	src = io.MultiReader(bytes.NewReader(head[layout.start:]), src)
	line := 1 + bytes.Count(head[:layout.start], []byte("\n"))

	var records cutter
	switch {
	case layout.har:
		records = &harReader{frame.NewArrayReader(src, f.Limits, line), src}
	case layout.form == Text:
		records = newLineReader(src, f.Limits.MaxBytes, line)
	case layout.form == Protobuf:
		records = newMessageReader(src, f.Limits.MaxBytes, layout.prefix)
	default:
		records = frame.NewReader(src, f.Limits)
	}
	afterDamage := layout.damaged // what comes next may be a part of what was damaged
	for first := true; ; first = false {
		rec, err := records.Next()
		if err == io.EOF { //nolint:errorlint // an error that wraps EOF is a failure
			return
		}
		if err != nil {
			feed.Add(Record{Record: frame.Record{Line: records.Line()}, Log: log, Err: err})
			return
		}
		anchored := rec.AtMargin && !isUnindented(rec.Text) && !afterDamage || rec.InArray && !layout.damaged
		afterDamage = rec.Flaw != nil
		adrift := layout.form == JSON && !anchored || layout.form == Protobuf && first || mayBeProtobuf
		feed.Add(Record{Record: rec, Log: log, Adrift: adrift})
	}
}

// isUnindented reports whether an object has its members at the margin, where the
// objects inside it then start too.
func isUnindented(object []byte) bool { return bytes.Contains(object, []byte("\n\"")) }

// flushingReader sees to it that no record waits for later input.
type flushingReader struct {
	ctx  context.Context
	feed Feed
	src  io.Reader
}

func (r *flushingReader) Read(p []byte) (int, error) {
	r.feed.Flush()
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.src.Read(p)
}

// harReader takes each entry of a HAR file for a record, so that the file's size doesn't matter.
type harReader struct {
	*frame.Reader
	src io.Reader
}

func (r *harReader) Next() (frame.Record, error) {
	rec, err := r.Reader.Next()
	if err != io.EOF { //nolint:errorlint // an error that wraps EOF is a failure
		return rec, err
	}
	rest, err := io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(r.Unread()), r.src), usualHead))
	switch {
	case err != nil:
		return rec, err
	case bytes.Contains(rest, []byte(`"entries"`)):
		return rec, errors.New("a second HAR file follows the first: give each as a file of its own")
	}
	return rec, io.EOF
}
