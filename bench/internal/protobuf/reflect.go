package protobuf

import (
	"errors"
	"fmt"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// eachMessage visits m, and then each message that it still holds.
func eachMessage(m protoreflect.Message, visit func(protoreflect.Message)) {
	visit(m)
	m.Range(func(f protoreflect.FieldDescriptor, v protoreflect.Value) bool {
		switch {
		case f.Message() == nil:
		case f.IsList():
			for i := range v.List().Len() {
				eachMessage(v.List().Get(i).Message(), visit)
			}
		default:
			eachMessage(v.Message(), visit)
		}
		return true
	})
}

func clearExt(m protoreflect.Message) { clearField(m, "ext") }

func clearField(m protoreflect.Message, name protoreflect.Name) {
	if f := m.Descriptor().Fields().ByName(name); f != nil {
		m.Clear(f)
	}
}

// firstDifference names a field in which two messages of one type differ.
func firstDifference(got, want protoreflect.Message) error {
	fields := want.Descriptor().Fields()
	for i := range fields.Len() {
		f := fields.Get(i)
		a, b := got.Get(f), want.Get(f)
		switch {
		case got.Has(f) != want.Has(f):
			return fmt.Errorf("%s: present is %t, want %t", f.Name(), got.Has(f), want.Has(f))
		case !got.Has(f) || a.Equal(b):
		case f.IsList() && a.List().Len() != b.List().Len():
			return fmt.Errorf("%s: %d elements, want %d", f.Name(), a.List().Len(), b.List().Len())
		case f.IsList():
			for k := range a.List().Len() {
				if x, y := a.List().Get(k), b.List().Get(k); !x.Equal(y) {
					return within(fmt.Sprintf("%s[%d]", f.Name(), k), f, x, y)
				}
			}
		default:
			return within(string(f.Name()), f, a, b)
		}
	}
	return errors.New("(unknown fields)")
}

func within(step string, f protoreflect.FieldDescriptor, got, want protoreflect.Value) error {
	if f.Message() != nil {
		return fmt.Errorf("%s.%w", step, firstDifference(got.Message(), want.Message()))
	}
	return fmt.Errorf("%s: %q, want %q", step, got, want)
}
