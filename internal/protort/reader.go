package protort

import (
	"bytes"
	"strconv"

	"github.com/rtbench/rtbench/internal/jsonpath"
	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/jsonrt"
)

// Reader holds the state of decoding one document. On bad input its methods panic
// with a private value, which [Reader.Decode] turns into an error.
//
// Its methods expect what every protobuf library writes: each message in one piece,
// and the elements of a list side by side. When they meet anything else, Decode
// regroups the input (see [regrouper]) and starts again.
type Reader struct {
	text  []byte // a copy of the input, with padding after it
	arena *mem.Arena
	owner *jsonrt.Reader // of the copy and the arena; it also lists the repairs
	opts  jsonrt.Options
	root  *Message

	widened   *Message // the message whose overflow is being read
	regrouped bool
	repairs   int
	unknowns  int // how many unknown fields the translation to JSON has passed over
}

// A bailout is the panic with which a Reader abandons a document.
type bailout struct{ err *jsonrt.Error }

// scattered is the panic with which a Reader asks for the input to be regrouped.
type scattered struct{}

// Decode copies data into the memory of owner, and calls read to decode it as a
// message root. Read may be called twice, and must start afresh each time.
func (r *Reader) Decode(owner *jsonrt.Reader, data []byte, opts *jsonrt.Options, root *Message, read func(whole Item)) error {
	r.owner, r.arena, r.root = owner, owner.Arena(), root
	again, err := r.attempt(data, opts, read)
	if again {
		err = r.decodeRegrouped(opts, read)
	}
	if err != nil {
		owner.SetRepairs(nil)
		return err
	}
	return nil
}

func (r *Reader) attempt(data []byte, opts *jsonrt.Options, read func(Item)) (again bool, err *jsonrt.Error) {
	if r.text, err = r.owner.Borrow(data, opts, &r.opts); err != nil {
		return false, err
	}
	r.widened, r.repairs = nil, 0
	defer recoverInto(&again, &err)
	read(Item{End: len(r.text)})
	if !r.arena.WithinLimit() {
		panic(r.overBudget(len(r.text)))
	}
	return false, nil
}

func (r *Reader) decodeRegrouped(opts *jsonrt.Options, read func(Item)) *jsonrt.Error {
	source := *r
	source.text = bytes.Clone(r.text) // the next attempt overwrites the copy
	g := regrouper{Reader: &source, sought: -1}
	if err := g.run(); err != nil {
		return err
	}
	r.regrouped = true
	_, err := r.attempt(g.out, opts, read)
	if err != nil {
		err.Offset = g.sourceOffset(err.Offset)
	}
	return err
}

// recoverInto must be deferred. It stores why a Reader gave up, if one did.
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

// Text returns the input as it was decoded. The result's strings point into it.
func (r *Reader) Text() []byte { return r.text }

// Enter checks that the message in it may lie at this depth. The outermost is at 1.
func (r *Reader) Enter(it Item, depth int) {
	if depth > r.opts.MaxDepth {
		r.tooDeep(it.At)
	}
}

func (r *Reader) tooDeep(at int) {
	panic(r.fail(at, &fault{jsonrt.ErrTooDeep, "at most " + strconv.Itoa(r.opts.MaxDepth) + " levels", "more"}))
}

// Occupied reports that a field of m has come whose place is taken, by an earlier
// part of itself or by its rival in a oneof. If it returns, the field is to be set.
func (r *Reader) Occupied(m *Message) {
	if !r.regrouped && r.widened != m {
		panic(scattered{})
	}
}

// Widen makes the Reader take the fields of m as the overflow holds them, until it
// is called again with the result.
func (r *Reader) Widen(m *Message) (outer *Message) {
	outer, r.widened = r.widened, m
	return outer
}

// cut returns the field at i, in a message at this depth that goes up to end.
func (r *Reader) cut(i, end, depth int) Item {
	it, bad := cut(r.text, i, end, r.opts.MaxDepth-depth)
	if bad != nil {
		panic(r.fail(i, bad))
	}
	return it
}

// number reads a number of kind k at i, within the field it.
func (r *Reader) number(k Kind, it Item, i int) (bits uint64, next int) {
	bits, next, bad := number(r.text, k.wireType(), i, it.End)
	if bad != nil {
		panic(r.fail(it.At, bad))
	}
	return bits, next
}

func (r *Reader) bytes(it Item) []byte { return r.text[it.Start:it.End:it.End] }

// expect fails unless it has a wire type that suits f.
func (r *Reader) expect(f *Field, it Item) {
	if !f.accepts(it.wireType()) {
		want := f.Kind.wireType().String() + " in field " + strconv.Itoa(f.Number)
		panic(r.fail(it.At, &fault{jsonrt.ErrType, want, it.wireType().String()}))
	}
}

// repairUnicode lists the repair of a string that is not UTF-8, or fails if the options refuse it.
func (r *Reader) repairUnicode(it Item) {
	const kind = jsonrt.RepairInvalidUnicode
	if r.opts.Strict || r.opts.Refuse.Has(kind) {
		panic(r.fail(it.At, &fault{jsonrt.ErrStrict, "valid UTF-8", "a string that is not"}))
	}
	if r.repairs++; r.repairs <= jsonrt.MaxRepairs && r.owner != nil {
		r.owner.SetRepairs(append(r.owner.Repairs(), jsonrt.Repair{Path: r.pathTo(it.At), Kind: kind}))
	}
}

func (r *Reader) fail(at int, bad *fault) bailout {
	return bailout{&jsonrt.Error{Offset: at, Path: r.pathTo(at), Want: bad.want, Found: bad.found, Err: bad.cause}}
}

func (r *Reader) overBudget(at int) bailout {
	return r.fail(at, &fault{jsonrt.ErrMemory, "at most " + strconv.Itoa(r.opts.MaxMemory) + " bytes of decoded memory", "more"})
}

// pathTo names the innermost known field that holds the offset at.
func (r *Reader) pathTo(at int) string {
	var path []byte
	for m, it := r.root, (Item{End: len(r.text)}); m != nil && it.Start <= at && at < it.End; {
		var index int
		it, index = r.fieldAt(m, it, at)
		if it.Number() == OverflowNumber && it.Start <= at && at < it.End {
			part, _ := r.fieldAt(&Overflow, it, at)
			if part.Number() == overflowExt {
				return string(jsonpath.AppendKey(path, "ext"))
			}
			if it = part; part.Number() == overflowFields {
				continue
			}
			break
		}
		k := m.index(it.Number())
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
func (r *Reader) fieldAt(m *Message, message Item, at int) (found Item, index int) {
	var counts [MaxFields]int
	for i := message.Start; ; i = found.End {
		var bad *fault
		found, bad = cut(r.text, i, message.End, r.opts.MaxDepth)
		if k := m.index(found.Number()); k >= 0 {
			index = counts[k]
			counts[k]++
		}
		if bad != nil || at < found.End {
			return found, index
		}
	}
}
