package gen

import (
	"go/types"
	"strconv"
)

// emitGetters gives the package's structs a method for each field that is safe
// on a nil receiver, unless they have something of that name.
func emitGetters(w *writer) error {
	for t, named := range w.ownStructs() {
		written := map[string]bool{}
		for _, r := range w.roots {
			for _, p := range methodParts {
				if types.Identical(r.goType, named) {
					written[r.parts[p]] = true
				}
			}
		}
		getter := func(p *place, typ *node, fallback string) {
			name := "Get" + p.variable.Name()
			if _, index, _ := types.LookupFieldOrMethod(named, true, w.pkg, name); len(index) != 1 && !written[name] {
				written[name] = true
				emitGetter(w, named, name, p, typ, fallback)
			}
		}
		for _, member := range t.json.members {
			getter(&member.place, member.typ, member.fallback)
		}
		if t.json.unknown != nil {
			getter(t.json.unknown, &node{goType: t.json.unknown.variable.Type(), kind: kindRaw}, "")
		}
	}
	return nil
}

func emitGetter(w *writer, receiver types.Type, name string, p *place, t *node, fallback string) {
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
	w.line("\n// %s returns %s, or %s if %s.", name, p.variable.Name(), fallback, when)
	w.line("func (v *%s) %s() %s {", w.spell(receiver), name, w.spell(t.goType))
	w.when(func() { w.line("return %s", x) }, "v != nil", guard("v", p), isSet)
	w.line("return %s\n}", fallback)
}
