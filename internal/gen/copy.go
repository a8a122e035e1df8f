package gen

import (
	"go/types"
	"slices"
)

// A cloner writes the cloner type and its methods, in which c is the cloner. A
// copy takes two passes: count adds up the memory that a value needs, so that each
// type takes one allocation, and deepen turns a shallow copy into a deep one.
type cloner struct {
	*writer
	name    string
	blocks  string // the variable that supplies the batches from one allocation, if there is one
	batches stores
}

// fewBatches is how many batches may each allocate for themselves. A jsonrt.Blocks
// has tables of its own, which would outweigh what it saves a small type.
const fewBatches = 2

func emitCloner(w *writer) error {
	cloned, detached := w.rootsWith(partClone), w.rootsWith(partParse)
	if w.cfg.Copies {
		detached = w.roots
	}
	if len(cloned)+len(detached) == 0 {
		return nil
	}
	c := &cloner{writer: w}
	if !w.cfg.sharesArena() && w.roots[0].flat() { // the one root needs no cloner
		for _, r := range cloned {
			c.api(r)
		}
		return nil
	}
	c.name = w.declare(w.prefix + "Cloner")
	for _, r := range w.roots {
		c.batch(r.node) // Blocks takes the first batches for the roots
	}
	// The methods are written first, since they show which batches there are.
	c.capture(func() {
		for _, r := range cloned {
			c.count(r.node, "*v")
		}
		for _, r := range slices.Concat(cloned, detached) {
			c.deepen(r.node, "*v")
		}
	})
	methods := c.capture(c.flush)
	if len(c.batches) > fewBatches {
		c.blocks = w.declare(w.prefix + "Blocks")
	}

	for _, r := range cloned {
		c.api(r)
	}
	c.line("\n// %s counts what a copy needs, then deepens a shallow copy with it.", c.name)
	c.line("type %s struct {\njsonrt.Cloner\n", c.name)
	for _, batch := range c.batches {
		c.line("%s jsonrt.Batch[%s]", batch.name, c.spell(batch.of.goType))
	}
	c.line("}")
	if c.blocks != "" {
		c.line("\nvar %s jsonrt.Blocks[%s]", c.blocks, c.name)
	}
	c.line("%s", methods)
	if len(detached) > 0 {
		c.detach(detached)
	}
	if w.cfg.Copies {
		c.reuse(w.roots)
	}
	return nil
}

func (c *cloner) api(r root) {
	name, typ := c.methodName(r, partClone), c.spell(r.goType)
	c.line("\n// %s returns a deep copy of v, which outlives v's decoder and input.", name)
	if r.local {
		c.line("func (v *%[1]s) %[2]s() *%[1]s {", typ, name)
	} else {
		c.line("func %[2]s(v *%[1]s) *%[1]s {", typ, name)
	}
	c.line("if v == nil {\nreturn nil\n}")
	if r.flat() {
		c.line("copied := *v\nreturn &copied\n}")
		return
	}
	c.line("var c %s", c.name)
	c.count(r.node, "*v")
	c.line("c.%s.Want++\nc.Allocate()", c.batch(r.node))
	c.copyRoot(r, "v")
}

// copyRoot writes the end of a function that has counted what a copy of *original needs.
func (c *cloner) copyRoot(r root, original string) {
	if c.blocks != "" {
		c.line("%s.Supply(&c)", c.blocks)
	}
	c.line("copied := c.%s.Ptr(%s)", c.batch(r.node), original)
	c.deepen(r.node, "*copied")
	c.line("return copied\n}")
}

// detach writes a Clone for each root that takes its counts from the slabs.
func (c *cloner) detach(roots []root) {
	c.line("func (c *%s) countArena(a *%s) {", c.name, c.decoder.arena)
	for _, batch := range c.batches {
		if slab := lowerFirst(batch.of.name) + "Slab"; slices.Contains(c.decoder.slabs, store{slab, batch.of}) {
			c.line("c.%s.Want = a.%s.Len()", batch.name, slab)
		}
	}
	c.line("}")
	for _, r := range roots {
		c.line("\n// detach%s copies the value that a has just read from data out of the arena.", r.node.name)
		c.line("// If share is set, the copy's text points into data.")
		c.line("func (a *%s) detach%s(data []byte, share bool) *%s {", c.decoder.arena, r.node.name, c.spell(r.goType))
		if r.local && r.has(partClone) {
			c.line("if !share && a.MostlyUnescaped() {\nreturn a.root%s.%s()\n}", r.node.name, r.parts[partClone])
		}
		c.line("var c %s\nc.countArena(a)\nc.Detach(&a.Reader, data, share)", c.name)
		c.line("c.%s.Want++", c.batch(r.node))
		c.copyRoot(r, "&a.root"+r.node.name)
	}
}

// reuse writes a Clone for each root that overwrites the cloner's last copy.
func (c *cloner) reuse(roots []root) {
	c.line("\nfunc (c *%s) reuse() {\nc.Reuse()", c.name)
	for _, batch := range c.batches {
		c.line("c.%s.Reuse()", batch.name)
	}
	c.line("}")
	for _, r := range roots {
		c.line("\n// copy%s makes *copied a copy of *v that shares its strings, in the memory of the last copy.", r.node.name)
		c.line("func (c *%s) copy%s(copied, v *%s) {", c.name, r.node.name, c.spell(r.goType))
		c.line("c.reuse()\n*copied = *v")
		c.deepen(r.node, "*copied")
		c.line("}")
	}
}

// holdsText reports whether a decoded t can point into the decoder's copy of its input.
func (t *node) holdsText() bool {
	isText := func(u *node) bool {
		return u.kind == kindString || u.kind == kindNumber || u.kind == kindRaw || u.kind == kindMap || u.kind == kindBytes
	}
	return isText(t) || t.holds(isText)
}

// flat reports whether assignment copies all of a t.
func (t *node) flat() bool {
	switch t.kind {
	case kindBool, kindInt, kindFloat, kindTime:
		return true
	case kindOpaque:
		return !hasReferences(t.goType)
	case kindArray:
		return t.elem.flat()
	case kindStruct:
		return len(t.embeds)+len(t.transient) == 0 && !slices.ContainsFunc(t.fields, func(f *field) bool { return !f.typ.flat() })
	}
	return false
}

// hasReferences reports whether a t can share memory that may change.
func hasReferences(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return false
	case *types.Array:
		return hasReferences(u.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return hasReferences(f.Type()) })
	}
	return true
}

// batch returns the field that hands out values of t.
func (c *cloner) batch(t *node) string {
	switch {
	case t.is(types.String):
		return "Strings"
	case t.basic() == types.Int:
		return "Ints"
	case t.is(types.Float64):
		return "Floats"
	}
	return c.batches.field(t, "Batch")
}

// counted reports whether count writes anything for a t.
func (t *node) counted() bool {
	return !t.flat() && t.kind != kindOpaque && t.kind != kindAny
}

func (c *cloner) count(t *node, x string) {
	switch {
	case !t.counted():
	case t.kind == kindString, t.kind == kindNumber, t.kind == kindBytes, t.kind == kindRaw:
		c.line("c.Bytes.Want += len(%s)", x)
	case t.kind == kindPointer:
		c.line("if %s != nil {\nc.%s.Want++", x, c.batch(t.elem))
		c.count(t.elem, deref(x))
		c.line("}")
	case t.kind == kindSlice && t.elem.is(types.String):
		c.line("c.CountStrings(%s)", x)
	case t.kind == kindSlice && !t.elem.counted():
		c.line("c.%s.Want += len(%s)", c.batch(t.elem), x)
	default:
		c.line("c.%s(%s)", c.method("count", t, c.countInside), addr(x))
	}
}

func (c *cloner) method(verb string, t *node, body func(*node)) string {
	return c.want(verb+t.name, func(name string) {
		c.line("func (c *%s) %s(v *%s) {", c.name, name, c.spell(t.goType))
		body(t)
		c.line("}")
	})
}

func (c *cloner) countInside(t *node) {
	switch t.kind {
	case kindStruct:
		for _, e := range t.embeds {
			c.when(func() { c.line("c.%s.Want++", c.batch(e.elem)) }, guard("v", &e.place), "v."+e.selector+" != nil")
		}
		c.eachField(t, func(f *field, x string) { c.count(f.typ, x) })
	case kindMap:
		if t.key.isString {
			c.line("for key := range *v {\nc.Bytes.Want += len(key)\n}")
		}
		if t.elem.counted() {
			c.line("for _, value := range *v {")
			c.count(t.elem, "value")
			c.line("}")
		}
	default:
		if t.kind == kindSlice {
			c.line("c.%s.Want += len(*v)", c.batch(t.elem))
		}
		c.eachElement(func(x string) { c.count(t.elem, x) })
	}
}

// deepen writes statements after which x shares nothing with its original.
func (c *cloner) deepen(t *node, x string) {
	replace := func(with string) { c.line("if %[1]s != nil {\n%[1]s = %[2]s(%[1]s)\n}", x, with) }
	replaceInts := func(with string) { c.line("if %[1]s != nil {\n%[1]s = jsonrt.%[2]s(&c.Cloner, %[1]s)\n}", x, with) }

	switch {
	case t.flat():
	case t.kind == kindOpaque:
		c.deepenOpaque(t, x)
	case t.kind == kindString, t.kind == kindNumber:
		c.line("%s = %s", x, c.cloneString(x, t.goType))
	case t.kind == kindBytes, t.kind == kindRaw:
		replace("c.Raw")
	case t.kind == kindAny:
		replace("jsonrt.CloneAny")
	case t.kind == kindPointer && t.elem.is(types.String):
		replace("c.StringPtr")
	case t.kind == kindSlice && t.elem.is(types.String):
		replace("c.StringSlice")
	case t.kind == kindPointer && t.elem.basic() == types.Int:
		replaceInts("CloneIntPtr")
	case t.kind == kindSlice && t.elem.basic() == types.Int:
		replaceInts("CloneInts")
	case t.kind == kindPointer:
		c.line("if %[1]s != nil {\n%[1]s = c.%[2]s.Ptr(%[1]s)", x, c.batch(t.elem))
		c.deepen(t.elem, deref(x))
		c.line("}")
	case t.kind == kindSlice, t.kind == kindMap:
		c.line("if %s != nil {\nc.%s(%s)\n}", x, c.method("deepen", t, c.deepenInside), addr(x))
	default:
		c.line("c.%s(%s)", c.method("deepen", t, c.deepenInside), addr(x))
	}
}

func (c *cloner) cloneString(x string, t types.Type) string {
	str := types.Typ[types.String]
	return c.convert("c.String("+c.convert(x, t, str)+")", str, t)
}

// deepenOpaque uses the type's Clone method, or else its marshalers.
func (c *cloner) deepenOpaque(t *node, x string) {
	switch {
	case hasMethod(t.goType, "Clone", nil, []types.Type{t.goType}):
		c.line("%s = %s.Clone()", x, operand(x))
	case hasMethod(t.goType, "Clone", nil, []types.Type{types.NewPointer(t.goType)}):
		c.line("%s = *%s.Clone()", x, operand(x))
	default:
		c.line("jsonrt.CloneMarshaled(%s)", addr(x))
	}
}

func (c *cloner) deepenInside(t *node) {
	switch t.kind {
	case kindStruct:
		c.deepenStruct(t)
	case kindMap:
		key := "key"
		if t.key.isString {
			key = c.cloneString(key, t.key.goType)
		}
		c.line("copied := make(%s, len(*v))", c.spell(t.goType))
		c.line("for key, value := range *v {")
		c.deepen(t.elem, "value")
		c.line("copied[%s] = value\n}\n*v = copied", key)
	default:
		if t.kind == kindSlice {
			c.line("*v = c.%s.Slice(*v)", c.batch(t.elem))
		}
		c.eachElement(func(x string) { c.deepen(t.elem, x) })
	}
}

func (c *cloner) deepenStruct(t *node) {
	for _, e := range t.embeds {
		x := "v." + e.selector
		c.when(func() { c.line("%[1]s = c.%[2]s.Ptr(%[1]s)", x, c.batch(e.elem)) }, guard("v", &e.place), x+" != nil")
	}
	c.eachField(t, func(f *field, x string) { c.deepen(f.typ, x) })
	for _, p := range t.transient {
		c.when(func() { c.line("v.%s = %s", p.selector, c.zero(p.variable.Type())) }, guard("v", p))
	}
}
