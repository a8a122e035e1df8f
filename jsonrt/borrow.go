package jsonrt

// This file lets the decoder of another wire format use a Reader's memory, so that
// one arena, one pool and one way of detaching serve both formats.

// Borrow is [Reader.Begin] for a document that is not JSON. It returns the copy of
// data, after which at least 64 more bytes can be read, and sets applied to opts
// with the default limits filled in.
func (r *Reader) Borrow(data []byte, opts, applied *Options) ([]byte, *Error) {
	r.opts, r.notes = *opts, r.notes[:0]
	*applied = *opts
	applied.MaxBytes, applied.MaxDepth, applied.MaxMemory = opts.maxBytes(), opts.maxDepth(), opts.maxMemory()
	r.arena.Restart(applied.MaxMemory)
	if len(data) > applied.MaxBytes {
		return nil, tooLarge(len(data), applied.MaxBytes)
	}
	if half := len(r.buffer) / 2; len(data)+padding > half {
		r.growBuffer(len(data))
	}
	r.size = copy(r.buffer, data)
	return r.buffer[:r.size], nil
}

// AddRepair adds to what [Reader.Repairs] returns for a borrowed Reader.
func (r *Reader) AddRepair(repair Repair) {
	r.record(note{offset: located, kind: repair.Kind, name: repair.Path})
}

// ClearRepairs forgets the repairs of a document that has failed.
func (r *Reader) ClearRepairs() { r.notes = r.notes[:0] }

// located is the offset of a note whose name is its whole path.
const located = -1

func (r *Reader) locatedRepairs() []Repair {
	repairs := make([]Repair, len(r.notes))
	for i, n := range r.notes {
		repairs[i] = Repair{Path: n.name, Kind: n.kind}
	}
	return repairs
}

// growBuffer makes room for an input of n bytes, and returns the size of each half.
func (r *Reader) growBuffer(n int) (half int) {
	half = (max(n, min(len(r.buffer), r.opts.maxBytes())) + padding + 63) &^ 63
	r.buffer = make([]byte, 2*half)
	return half
}
