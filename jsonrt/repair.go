package jsonrt

import "strconv"

// MaxRepairs is the most repairs that a decoder lists for one document. Further
// ones are made, but not listed.
const MaxRepairs = 64

// Repair is one thing that a decoder mended.
type Repair struct {
	// Path names the value, as in imp[0].secure.
	Path string
	Kind RepairKind
}

// String returns the path and the kind.
func (r Repair) String() string { return r.Path + ": " + r.Kind.String() }

// RepairKind says what was wrong with a repaired value.
type RepairKind uint8

// The kinds of repair, each with what the decoder made of it.
const (
	RepairNullElement     RepairKind = iota + 1 // null in an array: left out
	RepairQuotedNumber                          // "300": 300
	RepairEmptyNumber                           // "" for a number: absent
	RepairBoolForInteger                        // true, false: 1, 0
	RepairWholeFloat                            // 300.0 or 3e2 for an integer: 300
	RepairFraction                              // 466.7 for a measure: 466
	RepairNumberForString                       // 123: "123"
	RepairValueForArray                         // "IAB9": ["IAB9"]
	RepairArrayForObject                        // []: {}
	RepairArrayForString                        // ["a","b"]: "a,b"
	RepairObjectForString                       // an object: its JSON text
	RepairKeyCase                               // a key in another letter case: that field
	RepairDuplicateKey                          // a key twice: the last
	RepairInvalidUnicode                        // bad UTF-8 or a lone surrogate: U+FFFD
)

// repairKinds holds each kind's name, and what strict mode wants instead.
var repairKinds = [...]struct{ name, want string }{
	RepairNullElement:     {"null-element", "a value"},
	RepairQuotedNumber:    {"quoted-number", "a number"},
	RepairEmptyNumber:     {"empty-number", "a number"},
	RepairBoolForInteger:  {"bool-for-integer", "an integer"},
	RepairWholeFloat:      {"whole-float", "an integer"},
	RepairFraction:        {"fraction", "an integer"},
	RepairNumberForString: {"number-for-string", "a string"},
	RepairValueForArray:   {"value-for-array", "an array"},
	RepairArrayForObject:  {"array-for-object", "an object"},
	RepairArrayForString:  {"array-for-string", "a string"},
	RepairObjectForString: {"object-for-string", "a string"},
	RepairKeyCase:         {"key-case", "the key's exact spelling"},
	RepairDuplicateKey:    {"duplicate-key", "each key once"},
	RepairInvalidUnicode:  {"invalid-unicode", "valid Unicode"},
}

// String returns a stable name, such as "quoted-number".
func (k RepairKind) String() string {
	if k == 0 || int(k) >= len(repairKinds) {
		return "RepairKind(" + strconv.Itoa(int(k)) + ")"
	}
	return repairKinds[k].name
}

// MarshalText returns the name that String does.
func (k RepairKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// A note is a repair whose path has not been worked out: most are never asked for.
type note struct {
	offset int // the start of the value; for a duplicate key, its end
	kind   RepairKind
	name   string // the field that a key in another case stands for
}

// repair records that the value at i is mended, or refuses it in strict mode.
func (r *Reader) repair(i int, kind RepairKind) {
	if r.opts.Strict {
		panic(r.mismatch(i, ErrStrict, repairKinds[kind].want))
	}
	r.record(note{offset: i, kind: kind})
}

// repairKey is like repair for a fault in a member's key, at which the error points.
func (r *Reader) repairKey(n note, found string) {
	r.record(n)
	if r.opts.Strict {
		path, key := newPathFinder(r.source(), r.notes).find(n.offset, len(r.notes))
		if n.kind == RepairKeyCase {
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

// Repairs lists what was mended in the last document, in the order of the input.
// The result is the caller's. It is nil if nothing was, or if decoding failed.
func (r *Reader) Repairs() []Repair {
	if len(r.notes) == 0 {
		return nil
	}
	finder := newPathFinder(asString(r.spare()), r.notes)
	repairs := make([]Repair, len(r.notes))
	for i, n := range r.notes {
		before := i
		if n.kind == RepairKeyCase {
			before++ // the path has the field's own spelling
		}
		repairs[i].Path, _ = finder.find(n.offset, before)
		repairs[i].Kind = n.kind
	}
	return repairs
}
