package gen

import (
	"errors"
	"go/types"
	"strings"
)

// A protoDecoder writes the arena's methods that read protobuf. In that code r is
// the protort.Reader, and f the field at hand. The runtime stores scalars and lists
// of them by a layout; the methods see to messages, which need typed slabs.
type protoDecoder struct {
	*writer
	errs []error
}

func (d *protoDecoder) root(m *protoMessage) {
	d.line("\n// readProto%s also returns the text that the result's strings point into.", m.name)
	d.line("func (a *%s) readProto%s(data []byte, opts *jsonrt.Options) (*%s, []byte, error) {", d.decoder.arena, m.name, d.spell(m.goType))
	d.line("var r protort.Reader\nv := &a.root%s", m.name)
	d.line("err := r.Decode(&a.Reader, data, opts, &%s, func(whole protort.Item) {", m.description())
	d.line("*v = %s\na.%s(&r, v, whole, 1)\n})", d.initial(m), d.method(m))
	d.line("if err != nil {\nreturn nil, nil, err\n}\nreturn v, r.Text(), nil\n}")
}

// initial spells the struct of an empty message.
func (d *protoDecoder) initial(m *protoMessage) string {
	var missing []string
	for _, f := range m.typed() {
		if f.typ.kind == kindString {
			missing = append(missing, f.selector+": jsonrt.MissingFrom("+f.mark+")")
		}
	}
	return d.spell(m.goType) + "{" + strings.Join(missing, ", ") + "}"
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
	case t.elem.kind == kindStruct:
		return "OpMessage"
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

func (d *protoDecoder) layout(m *protoMessage) string {
	name, typ := d.declare(m.description()+"Layout"), d.spell(m.goType)
	d.line("var %s = protort.Layout[%s]{Message: &%s, Slots: protort.Slots{", name, typ, m.description())
	for _, f := range m.typed() {
		op := f.op()
		if op == "" || f.selector != f.variable.Name() {
			d.errs = append(d.errs, d.refusal(f.field, "the protobuf decoder cannot store this field"))
		}
		if f.is("OverflowOnly") {
			op += " | protort.OpOverflowOnly"
		}
		d.line("%d: {Op: protort.%s, Offset: uint16(%s.Offsetof(%s{}.%s))},", f.number, op, d.use("unsafe", "unsafe"), typ, f.selector)
	}
	d.line("}}\n")
	return name
}

func (d *protoDecoder) method(m *protoMessage) string {
	return d.want("decodeProto"+m.name, func(name string) {
		if !m.complete() {
			d.errs = append(d.errs, errors.New(m.title+" needs fields for ext, unknown keys and unknown protobuf fields"))
			return
		}
		layout := d.layout(m)
		d.line("func (a *%s) %s(r *protort.Reader, v *%s, in protort.Item, depth int) {", d.decoder.arena, name, d.spell(m.goType))
		d.line("r.Enter(in, depth)\nvar others protort.Item")
		d.line("for i := in.Start; i < in.End; {\nf := %s.Next(r, v, i, in.End)", layout)
		d.line("switch i = f.End; f.Number() {\ncase 0:")
		for _, f := range m.typed() {
			if f.message != nil {
				d.nested(m, f)
			}
		}
		d.line("default:\nothers = others.Through(f)\n}\n}")
		d.rest(m, name)
		d.line("}")
	})
}

func (d *protoDecoder) nested(m *protoMessage, f *protoField) {
	x, slab := "v."+f.selector, d.decoder.slabs.field(f.message.node, "Slab")
	d.line("case %d:", f.number)
	if f.is("Repeated") {
		d.line("p := protort.Append(r, &a.%s, f, &%s, &%s)", slab, m.description(), x)
		d.line("*p = %s", d.initial(f.message))
	} else {
		taken := []string{f.present()}
		if f.is("Oneof") {
			taken = m.rivals(maxSlot + 1)
		}
		d.line("if %s {\nr.Occupied(&%s)\n}", anyOf(taken), m.description())
		d.line("p := protort.New(r, &a.%s, f)", slab)
		d.line("*p = %s\n%s = p", d.initial(f.message), x)
	}
	d.line("a.%s(r, p, f, depth+1)", d.method(f.message))
}

func (d *protoDecoder) rest(m *protoMessage, method string) {
	rival := "false"
	if m.markup != nil {
		rival = anyOf(m.rivals(maxSlot + 1))
	}
	rest, own := m.restFields()
	d.line("if others.Present() {\nvar rest protort.Rest")
	d.line("typed := r.Rest(&rest, &%s, others, %s, depth)", m.description(), rival)
	d.line("%s = rest.%s", strings.Join(own, ", "), strings.Join(rest, ", rest."))
	d.line("if typed.Present() {\nouter := r.Widen(&%s)", m.description())
	d.line("a.%s(r, v, typed, depth)\nr.Widen(outer)\n}\n}", method)
}
