package pairing

import "github.com/rtbench/rtbench/cmd/rtbench/internal/source"

// The bytes of requests that are remembered, at least. Until a response shows that
// they are needed, they are few enough to stay in a core's cache.
const (
	shortMemory = 1 << 20
	longMemory  = 16 << 20
)

// overhead is about what a request takes beside its text.
const overhead = 160

// Recent holds the last requests of a run, in bounded memory. The zero value is
// ready. Calls must not overlap.
type Recent struct {
	// Needed says that responses are expected. The first of them sets it.
	Needed bool

	// When the newer generation is full, the older is emptied and takes its place.
	newer, older generation
	forgot       bool
}

type generation struct {
	Batch
	size int
}

// Drain adds a batch and empties it.
func (r *Recent) Drain(batch *Batch) {
	r.Needed = r.Needed || batch.asked
	memory := shortMemory
	if r.Needed {
		memory = longMemory
	}
	for _, request := range batch.requests {
		if r.newer.size >= memory {
			r.forgot = r.forgot || r.older.size > 0
			r.newer, r.older = r.older, r.newer
			r.newer.empty()
			r.newer.size = 0
		}
		r.newer.add(request)
	}
	batch.empty()
}

func (g *generation) add(r Request) {
	const chunk = shortMemory + shortMemory/4
	if n := len(r.id) + len(r.text); cap(g.bytes)-len(g.bytes) < n {
		g.bytes = make([]byte, 0, max(n, chunk)) // growing would keep each copy alive
	}
	r.id, r.text = keep(&g.bytes, r.id), keep(&g.bytes, r.text)
	g.requests = append(g.requests, r)
	g.size += len(r.id) + len(r.text) + overhead
}

// Find returns the last request of a log with this ID, or nil. It is valid until the next Drain.
func (r *Recent) Find(log *source.Log, id string) *Request {
	if found := r.newer.Find(log, id); found != nil {
		return found
	}
	return r.older.Find(log, id)
}

// Forgot reports whether any request has been dropped.
func (r *Recent) Forgot() bool { return r.forgot }
