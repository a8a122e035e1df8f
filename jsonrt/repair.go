package jsonrt

import (
	"strconv"

	"github.com/rtbench/rtbench/internal/mem"
)

// MaxRepairs is the most repairs that a decoder lists for one document. Further
// ones are made, but not listed.
const MaxRepairs = 64

// Repair is one fault in the input that a decoder corrected.
type Repair struct {
	// Path names the value in the repaired document, as in imp[0].secure.
	Path string
	Kind RepairKind
}

// String returns the path and the kind.
func (r Repair) String() string { return r.Path + ": " + r.Kind.String() }

// A note is a repair whose path has not been worked out: most are never asked for.
type note struct {
	offset int // the start of the value; for a duplicate key, its end
	kind   RepairKind
	name   string // the field that a key in another case stands for
}

// repair records that the value at i is repaired, or fails if the options refuse that kind.
func (r *Reader) repair(i int, kind RepairKind) {
	if r.opts.refuses(kind) {
		panic(r.mismatch(i, ErrStrict, repairKinds[kind].want))
	}
	r.record(note{offset: i, kind: kind})
}

// repairKey is like repair for a fault in a member's key, at which the error points.
func (r *Reader) repairKey(n note, found string) {
	r.record(n)
	if r.opts.refuses(n.kind) {
		finder := newPathFinder(r.source())
		path, key := finder.inputPath(n.offset, r.notes)
		if n.kind == RepairKeyCase {
			// The path ends in the spelling that is wanted, and the message has the other.
			path = finder.pathTo(n.offset, []note{n}, true)
			found = "the key " + strconv.Quote(shorten(found))
		}
		panic(bailout{&Error{Offset: key, Path: path, Want: repairKinds[n.kind].want, Found: found, Err: ErrStrict}})
	}
}

func (r *Reader) record(n note) {
	if len(r.notes) < MaxRepairs {
		r.notes = append(r.notes, n)
	}
}

// Repairs lists what was repaired in the last document, in the order of the input.
// The result is the caller's. It is nil if nothing was, or if decoding failed.
func (r *Reader) Repairs() []Repair {
	if len(r.notes) == 0 {
		return nil
	}
	if r.notes[0].offset == located {
		return r.locatedRepairs()
	}
	finder := newPathFinder(mem.AsString(r.spare()))
	repairs := make([]Repair, len(r.notes))
	for i, n := range r.notes {
		before := i
		if n.kind == RepairKeyCase {
			before++ // the path has the field's own spelling
		}
		repairs[i].Path = finder.pathTo(n.offset, r.notes[:before], true)
		repairs[i].Kind = n.kind
	}
	return repairs
}
