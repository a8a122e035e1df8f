package protort

import (
	"bytes"
	"strconv"

	"github.com/rtbench/rtbench/internal/jsonpath"
	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/jsonrt"
)

// reader holds the state of decoding one document. On bad input its methods panic
// with a private value, which [Decode] turns into an error.
//
// Its methods expect what every protobuf library writes: each message in one piece,
// and the elements of a list side by side. When they meet anything else, Decode
// regroups the input (see [regrouper]) and starts again.
type reader struct {
	text  []byte // a copy of the input, with padding after it
	arena *mem.Arena
	owner *jsonrt.Reader // of the copy and the arena; it also lists the repairs
	opts  jsonrt.Options
	root  *Message
	slabs address // of the struct that holds the typed slabs

	depth     int      // of the message that is being filled
	widened   *Message // the message whose overflow is being read
	regrouped bool
	repairs   int
	unknowns  int // how many unknown fields the translation to JSON has passed over
}

// A bailout is the panic with which a reader abandons a document.
type bailout struct{ err *jsonrt.Error }

// scattered is the panic with which a reader asks for the input to be regrouped.
type scattered struct{}

// decode copies data into the memory of r.owner, and decodes it into root.
func (r *reader) decode(data []byte, opts *jsonrt.Options, root object) error {
	r.arena, r.root = r.owner.Arena(), root.Message
	again, err := r.attempt(data, opts, root)
	if again {
		err = r.decodeRegrouped(opts, root)
	}
	if err != nil {
		r.owner.ClearRepairs()
		return err
	}
	return nil
}

func (r *reader) attempt(data []byte, opts *jsonrt.Options, root object) (again bool, err *jsonrt.Error) {
	if r.text, err = r.owner.Borrow(data, opts, &r.opts); err != nil {
		return false, err
	}
	r.widened, r.repairs = nil, 0
	defer recoverInto(&again, &err)
	root.Reset(root.at)
	r.fillFrom(root, 0, len(r.text), 1)
	if !r.arena.WithinLimit() {
		panic(r.overBudget(len(r.text)))
	}
	return false, nil
}

func (r *reader) decodeRegrouped(opts *jsonrt.Options, root object) *jsonrt.Error {
	source := *r
	source.text = bytes.Clone(r.text) // the next attempt overwrites the copy
	g := regrouper{reader: &source, sought: -1}
	if err := g.run(); err != nil {
		return err
	}
	r.regrouped = true
	_, err := r.attempt(g.out, opts, root)
	if err != nil {
		err.Offset = g.sourceOffset(err.Offset)
	}
	return err
}

// recoverInto must be deferred. It stores why a reader gave up, if one did.
func recoverInto(again *bool, err **jsonrt.Error) {
	switch p := recover().(type) {
	case nil:
	case scattered:
		*again = true
	case bailout:
		*err = p.err
	default:
		panic(p)
	}
}

// enter checks that the message in it may lie at this depth. The outermost is at 1.
func (r *reader) enter(it item, depth int) {
	if depth > r.opts.MaxDepth {
		r.tooDeep(it.At)
	}
}

func (r *reader) tooDeep(at int) {
	panic(r.fail(at, &fault{jsonrt.ErrTooDeep, "at most " + strconv.Itoa(r.opts.MaxDepth) + " levels", "more"}))
}

// occupied reports that a field of m has come whose place is taken, by an earlier
// part of itself or by its rival in a oneof. If it returns, the field is to be set.
func (r *reader) occupied(m *Message) {
	if !r.regrouped && r.widened != m {
		panic(scattered{})
	}
}

// cut returns the field at i, in a message at this depth that goes up to end.
func (r *reader) cut(i, end, depth int) item {
	if it := cutUsual(r.text[:end], i); it.present() {
		return it
	}
	it, bad := cut(r.text, i, end, r.opts.MaxDepth-depth)
	if bad != nil {
		panic(r.fail(i, bad))
	}
	return it
}

// number reads a number of kind k at i, within the field it.
func (r *reader) number(k Kind, it item, i int) (bits uint64, next int) {
	if i < it.End && k <= Bool && r.text[i] < 0x80 {
		return uint64(r.text[i]), i + 1
	}
	bits, next, bad := number(r.text, k.wireType(), i, it.End)
	if bad != nil {
		panic(r.fail(it.At, bad))
	}
	return bits, next
}

func (r *reader) bytes(it item) []byte { return r.text[it.Start:it.End:it.End] }

// expect fails unless it has a wire type that suits f.
func (r *reader) expect(f *Field, it item) {
	if !f.accepts(it.wireType()) {
		panic(r.wrongType(f.Kind.wireType(), it))
	}
}

// repairUnicode lists the repair of a string that is not UTF-8, or fails if the options refuse it.
func (r *reader) repairUnicode(it item) {
	const kind = jsonrt.RepairInvalidUnicode
	if r.opts.Strict || r.opts.Refuse.Has(kind) {
		panic(r.fail(it.At, &fault{jsonrt.ErrStrict, "valid UTF-8", "a string that is not"}))
	}
	if r.repairs++; r.repairs <= jsonrt.MaxRepairs && r.owner != nil {
		r.owner.AddRepair(jsonrt.Repair{Path: r.pathTo(it.At), Kind: kind})
	}
}

func (r *reader) fail(at int, bad *fault) bailout {
	return bailout{&jsonrt.Error{Offset: at, Path: r.pathTo(at), Want: bad.want, Found: bad.found, Err: bad.cause}}
}

func (r *reader) overBudget(at int) bailout {
	return r.fail(at, &fault{jsonrt.ErrMemory, "at most " + strconv.Itoa(r.opts.MaxMemory) + " bytes of decoded memory", "more"})
}

// pathTo names the innermost known field that holds the offset at.
func (r *reader) pathTo(at int) string {
	var path []byte
	for m, it := r.root, (item{End: len(r.text)}); m != nil && it.Start <= at && at < it.End; {
		var index int
		it, index = r.fieldAt(m, it, at)
		if it.number() == OverflowNumber && it.Start <= at && at < it.End {
			part, _ := r.fieldAt(&Overflow, it, at)
			if part.number() == overflowExt {
				return string(jsonpath.AppendKey(path, "ext"))
			}
			if it = part; part.number() == overflowFields {
				continue
			}
			break
		}
		k := m.index(it.number())
		if k < 0 {
			break
		}
		f := &m.Fields[k]
		if path = jsonpath.AppendKey(path, f.Name); f.is(Repeated) && f.Kind >= String {
			path = jsonpath.AppendIndex(path, index)
		}
		if m = f.Message; m == &Value || f.is(Map) || it.wireType() != wireBytes {
			break
		}
	}
	return string(path)
}

// fieldAt returns the field of a message that holds the offset at, and how often
// its number came before it. A malformed field holds all that follows it.
func (r *reader) fieldAt(m *Message, message item, at int) (found item, index int) {
	var counts [MaxFields]int
	for i := message.Start; ; i = found.End {
		var bad *fault
		found, bad = cut(r.text, i, message.End, r.opts.MaxDepth)
		if k := m.index(found.number()); k >= 0 {
			index = counts[k]
			counts[k]++
		}
		if bad != nil || at < found.End {
			return found, index
		}
	}
}
