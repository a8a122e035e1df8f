// Package pipeline works through the records of a log on all cores, in bounded
// memory, and writes the results in the order of the input.
package pipeline

import (
	"context"
	"io"
	"runtime"

	"golang.org/x/sync/semaphore"

	"github.com/rtbench/rtbench/internal/frame"
)

const (
	// A batch is large enough to make handing it over cheap, and small enough
	// to stay in a core's cache.
	batchBytes   = 128 << 10
	batchRecords = 512

	// maxInFlight bounds the input being worked on, however many cores there
	// are. Decoding takes a multiple of it.
	maxInFlight = 6 << 20

	// A lane that has seen a batch larger than this is dropped, with all the
	// memory that its Worker grew.
	maxKeptBatch = 4 * batchBytes
)

// A Worker handles records, one at a time. Several run at once, and any may be
// discarded after a Commit.
type Worker interface {
	// Work handles a record, whose text is valid until the Commit that follows.
	Work(rec frame.Record, out *Output)
	// Commit is the place to add to shared totals. Calls never overlap, and
	// come in the order of the input.
	Commit()
}

// A Pipeline says what to do with a log.
type Pipeline struct {
	Limits            frame.Limits
	NewWorker         func() Worker
	Data, Diagnostics io.Writer
}

// A ReadError is a failure of the source. All records before it were handled.
type ReadError struct {
	Line int
	Err  error
}

func (e *ReadError) Error() string { return e.Err.Error() }
func (e *ReadError) Unwrap() error { return e.Err }

// Run handles every record of src, and closes it. It returns a *ReadError, the
// error from writing data, or that of ctx. In the last two cases it does not
// wait for a read that is under way, but nothing more is written or committed.
func (p *Pipeline) Run(ctx context.Context, src io.ReadCloser) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	// Twice the cores, so that none idles while a lane waits for its turn. Lanes
	// beyond the batches that may be in flight would only hold memory.
	lanes := min(2*runtime.GOMAXPROCS(0), maxInFlight/batchBytes)
	d := &dispatcher{
		Pipeline: p,
		ctx:      ctx,
		sink:     &sink{ctx: ctx, stop: stop, data: p.Data, diagnostics: p.Diagnostics},
		src:      src,
		idle:     make(chan *lane, lanes),
		inFlight: semaphore.NewWeighted(maxInFlight),
		lastDone: make(chan struct{}),
	}
	close(d.lastDone)
	for range lanes {
		d.idle <- new(lane)
	}

	result := make(chan error, 1)
	go func() {
		err := d.dispatch()
		_ = src.Close() // it was only read
		result <- err
	}()
	select {
	case err := <-result:
		if ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
	}
	d.sink.settle()
	return context.Cause(ctx)
}

// A lane carries one batch of records at a time through a Worker.
type lane struct {
	worker  Worker
	text    []byte
	records []frame.Record
	out     Output
}

type dispatcher struct {
	*Pipeline
	ctx      context.Context
	sink     *sink
	src      io.Reader
	idle     chan *lane
	inFlight *semaphore.Weighted
	filling  *lane
	lastDone chan struct{} // closed once all batches so far are written
}

func (d *dispatcher) dispatch() error {
	records := frame.NewReader(d, d.Limits)
	for {
		rec, err := records.Next()
		if err == nil {
			d.add(rec)
			continue
		}
		d.send()
		<-d.lastDone
		if err == io.EOF { //nolint:errorlint // an error that wraps EOF is a failure
			return nil
		}
		return &ReadError{Line: records.Line(), Err: err}
	}
}

// Read sends off the batch first, so that no record waits for later input.
func (d *dispatcher) Read(p []byte) (int, error) {
	d.send()
	if err := d.ctx.Err(); err != nil {
		return 0, err
	}
	return d.src.Read(p)
}

func (d *dispatcher) add(rec frame.Record) {
	if l := d.filling; l != nil && (len(l.records) == batchRecords || len(rec.Text) > cap(l.text)-len(l.text)) {
		d.send()
	}
	if d.filling == nil {
		d.filling = <-d.idle
		if size := max(len(rec.Text), batchBytes+batchBytes/4); cap(d.filling.text) < size {
			d.filling.text = make([]byte, 0, size)
		}
	}
	l := d.filling
	start := len(l.text)
	l.text = append(l.text, rec.Text...)
	rec.Text = l.text[start:len(l.text):len(l.text)]
	l.records = append(l.records, rec)
}

func (d *dispatcher) send() {
	l := d.filling
	if l == nil {
		return
	}
	// Batches in flight always finish, so this wait needs no way out.
	weight := int64(min(len(l.text), maxInFlight))
	_ = d.inFlight.Acquire(context.Background(), weight)

	done := make(chan struct{})
	l.out.sink, l.out.turn = d.sink, d.lastDone
	d.filling, d.lastDone = nil, done
	go func() {
		d.work(l)
		close(done)
		if len(l.text) > maxKeptBatch {
			*l = lane{}
		}
		l.text, l.records = l.text[:0], l.records[:0]
		d.inFlight.Release(weight)
		d.idle <- l
	}()
}

func (d *dispatcher) work(l *lane) {
	if l.worker == nil {
		l.worker = d.NewWorker()
	}
	for _, rec := range l.records {
		l.worker.Work(rec, &l.out)
		l.out.Spill()
	}
	l.out.flush(l.worker.Commit)
}
