package gen

import (
	"go/types"
	"strconv"
)

// emitGetters gives the package's structs a method for each field that is safe
// on a nil receiver, unless they have something of that name.
func emitGetters(w *writer, m *model) {
	for _, t := range m.types {
		named, ok := types.Unalias(t.goType).(*types.Named)
		if !ok || t.kind != kindStruct || named.Obj().Pkg() != m.pkg || named.TypeArgs().Len() > 0 {
			continue
		}
		written := map[string]bool{}
		getter := func(p *place, typ *jsonType, fallback string) {
			name := "Get" + p.field.Name()
			if _, index, _ := types.LookupFieldOrMethod(named, true, m.pkg, name); len(index) != 1 && !written[name] {
				written[name] = true
				emitGetter(w, named, name, p, typ, fallback)
			}
		}
		for _, member := range t.members {
			getter(&member.place, member.typ, member.fallback)
		}
		if t.unknown != nil {
			getter(t.unknown, &jsonType{goType: t.unknown.field.Type(), kind: kindRaw}, "")
		}
	}
}

func emitGetter(w *writer, receiver types.Type, name string, p *place, t *jsonType, fallback string) {
	x, isSet, when := "v."+p.selector, "", "v is nil"
	if t.kind == kindPointer && t.elem.scalar() {
		t, x, isSet, when = t.elem, deref(x), x+" != nil", "it or v is nil"
	}
	switch {
	case fallback == "":
		fallback = w.zero(t.goType)
	case t.basic() == types.String:
		fallback = strconv.Quote(fallback)
	}
	w.line("\n// %s returns %s, or %s if %s.", name, p.field.Name(), fallback, when)
	w.line("func (v *%s) %s() %s {", w.spell(receiver), name, w.spell(t.goType))
	w.when(func() { w.line("return %s", x) }, "v != nil", guard("v", p), isSet)
	w.line("return %s\n}", fallback)
}
