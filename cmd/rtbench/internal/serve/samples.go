package serve

import (
	"bytes"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rtbench/rtbench/internal/rawjson"
	"github.com/rtbench/rtbench/openrtb"
	"github.com/rtbench/rtbench/rtbhttp"
)

// These keep a sample's memory, which no budget counts, small.
const (
	maxSampleBytes  = 256 << 10
	maxSampleMemory = 2 << 20
	maxSampleQueue  = 4
)

// A sampleLog writes a few of the refused requests to a file, redacted, as JSON
// Lines. No request waits for the disk.
type sampleLog struct {
	path     string
	interval time.Duration
	failures *failureLog

	started time.Time
	due     atomic.Int64 // when the next sample may be taken, as a time since started
	queue   chan sample

	mu   sync.Mutex
	file *os.File
}

type sample struct {
	body   []byte
	format rtbhttp.Format
	policy openrtb.RedactPolicy
}

func newSampleLog(path string, interval time.Duration, failures *failureLog) *sampleLog {
	return &sampleLog{path: path, interval: interval, failures: failures, started: time.Now(), queue: make(chan sample, maxSampleQueue)}
}

// open switches to whatever file has the log's path now, as after a rotation.
func (l *sampleLog) open() error {
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		l.switchTo(file)
	}
	return err
}

func (l *sampleLog) switchTo(file *os.File) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file != nil {
		_ = l.file.Close() // each write has reported its own error
	}
	l.file = file
}

// offer takes the call's request as a sample if one is due.
func (l *sampleLog) offer(call *rtbhttp.Call, policy openrtb.RedactPolicy) {
	now, due := int64(time.Since(l.started)), l.due.Load()
	if now < due || len(call.Body()) > maxSampleBytes || !l.due.CompareAndSwap(due, now+int64(l.interval)) {
		return
	}
	select {
	case l.queue <- sample{bytes.Clone(call.Body()), call.Format(), policy}:
	default:
	}
}

// run writes samples until stop is closed and none is left.
func (l *sampleLog) run(stop <-chan struct{}) {
	defer l.switchTo(nil)
	for {
		select {
		case s := <-l.queue:
			l.write(s)
		case <-stop:
			for len(l.queue) > 0 {
				l.write(<-l.queue)
			}
			return
		}
	}
}

// write leaves out a request that doesn't decode, as it can't be redacted.
func (l *sampleLog) write(s sample) {
	dec := openrtb.Decoder{Options: openrtb.Options{MaxMemory: maxSampleMemory}}
	decode := dec.Request
	if s.format == rtbhttp.FormatProtobuf {
		decode = dec.RequestProto
	}
	req, err := decode(s.body)
	if err != nil {
		return
	}
	openrtb.Redact(req, s.policy)
	if req.Imp == nil {
		req.Imp = []openrtb.Imp{} // or the log commands could take the request for a no-bid
	}
	line, err := req.AppendJSON(nil)
	if err != nil {
		return
	}
	line = rawjson.AppendCompact(nil, line) // an ext keeps its own line breaks
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, err := l.file.Write(append(line, '\n')); err != nil {
		l.failures.report("samples", "a sample could not be written", "error", err)
	}
}
