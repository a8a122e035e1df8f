package gen

import (
	"errors"
	"fmt"
	"go/types"
	"strconv"
	"strings"
)

// A protoDecoder writes a protort.Layout for each struct, by which one loop in the
// runtime fills them all. That takes far fewer instructions than a call for each field.
type protoDecoder struct {
	*writer
	errs []error
}

func (d *protoDecoder) root(m *protoMessage) {
	d.line("\n// readProto%s also returns the text that the result's strings point into.", m.name)
	d.line("func (a *%s) readProto%s(data []byte, opts *jsonrt.Options) (*%s, []byte, error) {", d.decoder.arena, m.name, d.spell(m.goType))
	d.line("text, err := protort.Decode(a, &a.Reader, &a.root%s, &%s, data, opts)", m.name, d.layout(m, false))
	d.line("if err != nil {\nreturn nil, nil, err\n}\nreturn &a.root%s, text, nil\n}", m.name)
}

// op returns the name of the protort.Op that stores f, or "" if there is none. The
// runtime writes through the field's offset, so the type must be exactly the Op's.
func (f *protoField) op() string {
	t := f.typ
	if t.is(types.String) {
		return "OpString"
	}
	switch pointer := t.kind == kindPointer; {
	case !pointer && t.kind != kindSlice || len(f.through) != 0:
	case t.elem.kind == kindStruct && pointer:
		return "OpStructPtr"
	case t.elem.kind == kindStruct:
		return "OpStructs"
	case t.elem.is(types.String) && pointer:
		return "OpStringPtr"
	case t.elem.is(types.String):
		return "OpStrings"
	case t.elem.is(types.Float64) && pointer:
		return "OpFloatPtr"
	case t.elem.basic() != types.Int:
	case pointer && f.kind == "Bool":
		return "OpFlagPtr"
	case pointer:
		return "OpIntPtr"
	case f.kind == "Int32":
		return "OpInts"
	}
	return ""
}

// layout returns the variable that describes the struct of m, which is a root unless it is nested.
func (d *protoDecoder) layout(m *protoMessage, nested bool) string {
	return d.want(m.description()+"Layout", func(name string) {
		if !m.complete() || m.recursive() {
			d.errs = append(d.errs, errors.New(m.title+" needs fields for ext, unknown keys and unknown protobuf fields, and must not hold itself"))
			return
		}
		typ, unsafe := d.spell(m.goType), d.use("unsafe", "unsafe")
		offset := func(p *place) string { return fmt.Sprintf("uint16(%s.Offsetof(%s{}.%s))", unsafe, typ, p.selector) }
		var required, oneof []string
		d.line("var %s = protort.Layout{\nSlots: [64]protort.Slot{", d.declare(name))
		for _, f := range m.typed() {
			d.slot(f, offset(&f.place))
			if f.typ.kind == kindString {
				required = append(required, f.selector+": jsonrt.MissingFrom("+f.mark+")")
			}
			if f.is("Oneof") {
				oneof = append(oneof, strconv.Itoa(f.number))
			}
		}
		d.line("},\nMessage: &%s,\nSize: int(%s.Sizeof(%s{})),", m.description(), unsafe, typ)
		d.line("Reset: func(p %[1]s.Pointer) { *(*%[2]s)(p) = %[2]s{%[3]s} },", unsafe, typ, strings.Join(required, ", "))
		if oneof != nil {
			d.line("Oneof: []uint8{%s},", strings.Join(oneof, ", "))
		}
		for _, f := range m.restFields() {
			d.line("%s: %s,", f.name, offset(f.place))
		}
		if nested {
			d.line("Slab: %s.Offsetof(%s{}.%s),", unsafe, d.decoder.arena, d.decoder.slabs.field(m.node, "Slab"))
			d.line("Grow: protort.Grow[%s],", typ)
		}
		d.line("}")
	})
}

func (d *protoDecoder) slot(f *protoField, offset string) {
	op, more := f.op(), ""
	if op == "" || f.selector != f.variable.Name() {
		d.errs = append(d.errs, d.refusal(f.field, "the protobuf decoder cannot store this field"))
	}
	if f.is("OverflowOnly") {
		op += " | protort.OpOverflowOnly"
	}
	if f.is("Oneof") {
		more += ", Oneof: true"
	}
	if f.message != nil {
		more += ", Struct: &" + d.layout(f.message, true)
	}
	d.line("%d: {Op: protort.%s, Offset: %s%s},", f.number, op, offset, more)
}
