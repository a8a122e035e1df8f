package rtbjson

import (
	"math"
	"math/bits"
	"reflect"
	"slices"

	"github.com/rtbench/rtbench/jsonrt"
)

// Most fields of a typical struct are empty and left out, in a pattern that the CPU
// cannot predict. So the encoder first tests a whole group of fields without a branch,
// and then visits only those that are there.

const groupSize = 64

// A fieldGroup is a row of the fields of a struct.
type fieldGroup struct {
	fields []outField
	probes []probe
	always uint64 // a bit for each field that no probe can rule out
}

// A probe finds whether a field is empty from one word of its struct.
type probe struct {
	offset, mask uintptr
	bit          uint64
}

// An outField is a field of a struct as the encoder sees it.
type outField struct {
	head    [32]byte // the start of key, to be copied in one move
	key     string   // with the comma before it and the colon after it
	offset  uintptr
	plan    *encodePlan
	op      encodeOp
	unusual bool // only [outField.locate] can tell where it is, or whether it is left out

	field *field
}

type zeroer interface{ IsZero() bool }

var zeroerType = reflect.TypeFor[zeroer]()

func (g *fieldGroup) add(parent reflect.Type, out outField) {
	f, bit := out.field, uint64(1)<<len(g.fields)
	if p, ok := probeFor(parent, f); ok {
		p.bit = bit
		g.probes = append(g.probes, p)
	} else {
		g.always |= bit
		out.unusual = f.omitEmpty || f.omitZero || len(f.hops) > 0
	}
	g.fields = append(g.fields, out)
}

// probeFor returns the probe for a field that is left out exactly when some bits are zero.
func probeFor(parent reflect.Type, f *field) (probe, bool) {
	t, offset, size := f.Type, f.offset, wordSize
	if !f.omitEmpty && !f.omitZero || len(f.hops) > 0 || uintptr(parent.Align()) < wordSize || f.omitZero && hasIsZero(t) {
		return probe{}, false
	}
	switch kind := t.Kind(); {
	case kind == reflect.String, kind == reflect.Slice && f.omitEmpty:
		offset += wordSize // the length
	case kind == reflect.Pointer, kind == reflect.Interface, kind == reflect.Slice, kind == reflect.Map && !f.omitEmpty:
	case isScalar(kind) && t.Size() <= wordSize:
		size = t.Size()
	default:
		return probe{}, false
	}

	// Setting the field's bits in a word of memory gives the mask in either byte order.
	word := new(uintptr)
	at := add(addressOf(word), offset%wordSize)
	switch t.Kind() {
	case reflect.Float64: // minus zero is zero too
		*as[uint64](at) = math.MaxInt64
	case reflect.Float32:
		*as[uint32](at) = math.MaxInt32
	default:
		copy(bytesAt(at, int(size)), "\xff\xff\xff\xff\xff\xff\xff\xff")
	}
	return probe{offset: offset - offset%wordSize, mask: *word}, true
}

func hasIsZero(t reflect.Type) bool {
	return t.Implements(zeroerType) || (t.PkgPath() != "" || t.Kind() == reflect.Struct) && reflect.PointerTo(t).Implements(zeroerType)
}

// present returns a bit for each field of the struct at p that may have to be written.
func (g *fieldGroup) present(p address) uint64 {
	present := g.always
	for i := range g.probes {
		probe := &g.probes[i]
		bit := probe.bit
		if wordAt(add(p, probe.offset))&probe.mask == 0 {
			bit = 0
		}
		present |= bit
	}
	return present
}

// object appends the struct at p. Each member starts with a comma, and the first comma
// becomes the brace at the end.
func (e *encoder) object(b []byte, plan *encodePlan, p address) []byte {
	start := len(b)
	for i := range plan.groups {
		g := &plan.groups[i]
		for present := g.present(p); present != 0; present &= present - 1 {
			f := &g.fields[bits.TrailingZeros64(present)]
			var at address
			if !f.unusual {
				at = add(p, f.offset)
			} else if at = f.locate(p); at == nil {
				continue
			}

			if n := len(b); cap(b)-n >= len(f.head) && len(f.key) <= len(f.head) {
				*(*[len(f.head)]byte)(b[n : n+len(f.head)]) = f.head
				b = b[:n+len(f.key)]
			} else {
				b = append(slices.Grow(b, 2*len(f.head)), f.key...)
			}

			switch f.op {
			case encodeString:
				b = appendString(b, *as[string](at))
			case encodeInt64:
				b = jsonrt.AppendInt(b, *as[int64](at))
			case encodeInt8:
				b = jsonrt.AppendInt(b, int64(*as[int8](at)))
			default:
				if b = e.value(b, f.plan, at); e.err != nil {
					e.inMember(f.field.key)
					return b
				}
			}
		}
	}
	return jsonrt.CloseObject(b, start)
}

// locate returns the address of the field in the struct at p, or nil if it is left out.
func (f *outField) locate(p address) address {
	for _, hop := range f.field.hops {
		if p = *as[address](add(p, hop.offset)); p == nil {
			return nil
		}
	}
	p = add(p, f.offset)
	if f.field.omitEmpty && isEmpty(f.field.Type, p) || f.field.omitZero && isZero(valueAt(f.field.Type, p)) {
		return nil
	}
	return p
}

// isEmpty is the test of the tag option "omitempty".
func isEmpty(t reflect.Type, p address) bool {
	switch kind := t.Kind(); {
	case kind == reflect.Map:
		return *as[address](p) == nil || valueAt(t, p).Len() == 0
	case kind == reflect.String, kind == reflect.Slice, kind == reflect.Array:
		return valueAt(t, p).Len() == 0
	case kind == reflect.Pointer, kind == reflect.Interface, isScalar(kind):
		return valueAt(t, p).IsZero()
	}
	return false
}

// isZero is the test of the tag option "omitzero". It never calls a method on nil.
func isZero(v reflect.Value) bool {
	holder := v
	if v.Kind() != reflect.Interface && v.Kind() != reflect.Pointer {
		holder = v.Addr()
	} else if v.IsNil() {
		return true
	} else if v.Kind() == reflect.Interface && !v.Type().Implements(zeroerType) {
		return false
	}
	own, ok := reflect.TypeAssert[zeroer](holder)
	if !ok {
		return v.IsZero()
	}
	if held := reflect.ValueOf(own); held.Kind() == reflect.Pointer && held.IsNil() {
		return true
	}
	return own.IsZero()
}
