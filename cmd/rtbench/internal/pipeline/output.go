package pipeline

import (
	"context"
	"io"
	"sync"
)

// spillBytes is how much output a batch may hold back. A small record can
// make a great deal: indentation, or a finding for every three bytes.
const spillBytes = 512 << 10

// Output collects what a Worker writes until it is its turn.
type Output struct {
	// Data is for the Worker to append to.
	Data []byte

	diagnostics []diagnostic
	sink        *sink
	turn        <-chan struct{}
}

type diagnostic struct {
	after int // bytes of Data
	text  []byte
}

// Diagnose queues a message, which keeps its place among the data.
func (o *Output) Diagnose(text []byte) {
	o.diagnostics = append(o.diagnostics, diagnostic{len(o.Data), text})
}

// Spill writes Data out if it has grown large, once the earlier records are
// done. Call it now and then while making a record's output, if that can be long.
func (o *Output) Spill() {
	if len(o.Data) >= spillBytes {
		o.flush(func() {})
	}
}

func (o *Output) flush(commit func()) {
	<-o.turn
	o.sink.write(o.Data, o.diagnostics, commit)
	o.Data, o.diagnostics = o.Data[:0], o.diagnostics[:0]
}

// sink is the end of the pipeline that all lanes share.
type sink struct {
	mu                sync.Mutex
	ctx               context.Context
	stop              context.CancelCauseFunc
	data, diagnostics io.Writer
}

func (s *sink) write(data []byte, diagnostics []diagnostic, commit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return
	}
	commit()
	written := 0
	for _, d := range diagnostics {
		if !s.writeData(data[written:d.after]) {
			return
		}
		written = d.after
		_, _ = s.diagnostics.Write(d.text) // losing these is no reason to lose data
	}
	s.writeData(data[written:])
}

func (s *sink) writeData(data []byte) bool {
	if len(data) == 0 {
		return true
	}
	_, err := s.data.Write(data)
	if err != nil {
		s.stop(err)
	}
	return err == nil
}

// settle waits for a write that began before the pipeline was stopped.
func (s *sink) settle() { s.write(nil, nil, nil) }
