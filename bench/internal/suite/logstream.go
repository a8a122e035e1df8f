package suite

import (
	"bufio"
	"bytes"
	"fmt"
	"io"

	"github.com/rtbench/rtbench/bench/internal/contender"
	"github.com/rtbench/rtbench/bench/internal/corpus"
	"github.com/rtbench/rtbench/bench/internal/measure"
	"github.com/rtbench/rtbench/bench/internal/schema"
	"github.com/rtbench/rtbench/bench/internal/schema/records"
	"github.com/rtbench/rtbench/bench/internal/verify"
)

// A logRace has one operation: to stream a whole JSON Lines log.
type logRace struct {
	*Race
	entries *Race // of the single lines, for their reference values
	text    []byte
}

func newLogRace(log []records.LogEntry) *logRace {
	lines := &corpus.Corpus{Shape: schema.LogEntry}
	for _, entry := range log {
		lines.Docs = append(lines.Docs, mustMarshal(entry))
	}
	text := append(bytes.Join(lines.Docs, []byte("\n")), '\n')
	return &logRace{newRace(&corpus.Corpus{Docs: [][]byte{text}}), newRace(lines), text}
}

func newLogReader(c *contender.Contender, d contender.Decoder) contender.LogReader {
	if c.NewLogReader != nil {
		return c.NewLogReader()
	}
	decode, buf := d.New(), make([]byte, bufio.MaxScanTokenSize)
	return func(r io.Reader, visit func(any)) error {
		lines := bufio.NewScanner(r)
		lines.Buffer(buf, len(buf))
		for lines.Scan() {
			entry, err := decode(lines.Bytes())
			if err != nil {
				return err
			}
			visit(entry)
		}
		return lines.Err()
	}
}

func (r *logRace) enterReader(c *contender.Contender) {
	r.decodes = true
	for _, d := range c.DecodersOf(schema.LogEntry) {
		newOp := func() measure.Op {
			read := newLogReader(c, d)
			return func(int) { _ = read(bytes.NewReader(r.text), func(any) {}) }
		}
		r.enter(&Entrant{Contender: c, New: newOp}, func() trial {
			return func(int) (difference, failure error) { return r.checkLog(newLogReader(c, d), r.text) }
		})
	}
}

// checkLog reads text, and compares its entries with the reference.
func (r *logRace) checkLog(read contender.LogReader, text []byte) (difference, failure error) {
	want := r.entries.reference(schema.LogRecord)
	n := 0
	failure = read(bytes.NewReader(text), func(entry any) {
		if difference == nil && n < len(want) {
			difference = verify.Diff(entry, want[n])
		}
		n++
	})
	if n != len(want) {
		difference = fmt.Errorf("the log has %d entries, want %d", n, len(want))
	}
	return difference, failure
}

// newLogWriter returns a function that writes the entries to a buffer that it reuses.
func newLogWriter(c *contender.Contender, e contender.Encoder, entries []any) func() ([]byte, error) {
	var out bytes.Buffer
	encode := e.New()
	return func() ([]byte, error) {
		out.Reset()
		write := func(entry any) error {
			line, err := encode(entry)
			out.Write(line)
			out.WriteByte('\n')
			return err
		}
		if c.StreamEncoder != nil {
			write = c.StreamEncoder(&out)
		}
		for _, entry := range entries {
			if err := write(entry); err != nil {
				return nil, err
			}
		}
		return out.Bytes(), nil
	}
}

func (r *logRace) enterWriter(c *contender.Contender) {
	std := contender.Named(contender.Std)
	for _, e := range c.EncodersOf(schema.LogEntry) {
		entries := r.entries.reference(e.Target)
		newOp := func() measure.Op {
			write := newLogWriter(c, e, entries)
			return func(int) { _, _ = write() }
		}
		r.enter(&Entrant{Contender: c, New: newOp}, func() trial {
			return func(int) (difference, failure error) {
				text, err := newLogWriter(c, e, entries)()
				if err != nil {
					return nil, err
				}
				return r.checkLog(newLogReader(std, std.DecodersOf(schema.LogEntry)[0]), text)
			}
		})
	}
}
