package pipeline

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"github.com/rtbench/rtbench/internal/frame"
)

type funcWorker struct {
	work   func(frame.Record, *Output)
	commit func()
}

func (w funcWorker) Work(rec frame.Record, out *Output) { w.work(rec, out) }
func (w funcWorker) Commit()                            { w.commit() }

func echo(rec frame.Record, out *Output) { out.Data = append(append(out.Data, rec.Text...), '\n') }

func newPipeline(out io.Writer, newWorker func() Worker) *Pipeline {
	if newWorker == nil {
		newWorker = func() Worker { return funcWorker{echo, func() {}} }
	}
	return &Pipeline{Limits: frame.Limits{MaxBytes: 8 << 20, MaxDepth: 8}, NewWorker: newWorker, Data: out, Diagnostics: out}
}

func TestOutputAndCommitsKeepTheirOrder(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	var input, want, got bytes.Buffer
	const records = 20_000
	for line := 1; line <= records; line++ {
		padding := line % 100
		if line%5000 == 0 {
			padding = 2 * spillBytes
		}
		fmt.Fprintf(io.MultiWriter(&input, &want), `{"n":%d,"p":"%s"}`+"\n", line, strings.Repeat("x", padding))
		if line%7 == 0 {
			want.WriteString("note\n")
		}
	}
	var committed []int
	p := newPipeline(&got, func() Worker {
		var lines []int
		return funcWorker{
			work: func(rec frame.Record, out *Output) {
				lines = append(lines, rec.Line)
				echo(rec, out)
				if rec.Line%7 == 0 {
					out.Diagnose([]byte("note\n"))
					runtime.Gosched()
				}
			},
			commit: func() { committed, lines = append(committed, lines...), nil },
		}
	})
	if err := p.Run(t.Context(), io.NopCloser(&input)); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got.Bytes(), want.Bytes()) {
		t.Error("the output differs from the input")
	}
	if len(committed) != records || !slices.IsSorted(committed) {
		t.Errorf("%d commits, sorted: %t", len(committed), slices.IsSorted(committed))
	}
}

func TestLargeRecordsTakeTurns(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	var working atomic.Int32
	p := newPipeline(io.Discard, func() Worker {
		return funcWorker{
			work: func(frame.Record, *Output) {
				if working.Add(1) > 1 {
					t.Error("two large records are in flight")
				}
				for range 1000 {
					runtime.Gosched()
				}
			},
			commit: func() { working.Add(-1) },
		}
	})
	line := `{"p":"` + strings.Repeat("x", maxInFlight/2) + "\"}\n"
	if err := p.Run(t.Context(), io.NopCloser(strings.NewReader(strings.Repeat(line, 4)))); err != nil {
		t.Fatal(err)
	}
}

func TestLiveInputIsAnsweredAtOnce(t *testing.T) {
	src, feed := io.Pipe()
	results, dst := io.Pipe()
	done := make(chan error)
	go func() { done <- newPipeline(dst, nil).Run(t.Context(), src) }()

	lines := bufio.NewScanner(results)
	for _, record := range []string{`{"n":1}`, `{"n":2}`} {
		fmt.Fprintln(feed, record)
		if !lines.Scan() || lines.Text() != record {
			t.Fatalf("got %q, want %q", lines.Text(), record)
		}
	}

	// A failed write ends the run, although the source stays open and silent.
	full := errors.New("disk full")
	results.CloseWithError(full)
	fmt.Fprintln(feed, `{"n":3}`)
	if err := <-done; !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
	feed.Close()
}

func TestReadErrorComesAfterTheRecords(t *testing.T) {
	var got bytes.Buffer
	broken := errors.New("broken")
	src := io.MultiReader(strings.NewReader("{}\n{}\n{"), iotest.ErrReader(broken))
	err := newPipeline(&got, nil).Run(t.Context(), io.NopCloser(src))
	if e, ok := errors.AsType[*ReadError](err); !ok || e.Line != 3 || !errors.Is(err, broken) || got.String() != "{}\n{}\n" {
		t.Errorf("got %q, %#v", got.String(), err)
	}
}
