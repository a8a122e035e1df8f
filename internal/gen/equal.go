package gen

import (
	"fmt"
	"go/types"
	"strings"
)

// A comparer writes the comparer type and its methods, in which c is the comparer.
type comparer struct {
	*writer
	name string
}

func emitComparer(w *writer) error {
	roots := w.rootsWith(partEqual)
	if len(roots) == 0 {
		return nil
	}
	c := &comparer{w, w.declare(w.prefix + "Comparer")}
	for _, r := range roots {
		name, typ := c.methodName(r, partEqual), c.spell(r.goType)
		c.line("\n// %s reports whether v and other hold the same values. Absent differs from", name)
		c.line("// empty; the spelling of raw JSON and fields that JSON leaves out do not count.")
		if r.local {
			c.line("func (v *%[1]s) %[2]s(other *%[1]s) bool {", typ, name)
		} else {
			c.line("func %[2]s(v, other *%[1]s) bool {", typ, name)
		}
		c.line("return %s{}.%s(v, other)\n}", c.name, c.method(r.node))
	}
	c.line("\ntype %s struct{}", c.name)
	c.flush()
	return nil
}

// equal returns the condition that a and b are equal.
func (c *comparer) equal(t *node, a, b string) string {
	call := func(function string) string { return fmt.Sprintf("%s(%s, %s)", function, a, b) }
	switch {
	case t.scalar():
		return a + " == " + b
	case t.kind == kindTime, t.kind == kindOpaque && hasEqual(t.goType, t.goType):
		return operand(a) + ".Equal(" + b + ")"
	case t.kind == kindOpaque && hasEqual(t.goType, types.NewPointer(t.goType)):
		return operand(a) + ".Equal(" + addr(b) + ")"
	case t.kind == kindOpaque:
		return fmt.Sprintf("jsonrt.EqualMarshaled(%s, %s)", addr(a), addr(b))
	case t.kind == kindAny:
		return call("jsonrt.EqualAny")
	case t.kind == kindRaw:
		return call("jsonrt.EqualRaw")
	case t.kind == kindBytes, t.kind == kindSlice && t.elem.scalar():
		return call("jsonrt.EqualSlice")
	case t.kind == kindPointer && t.elem.scalar():
		return call("jsonrt.EqualPtr")
	case t.kind == kindPointer:
		return call("c." + c.method(t.elem))
	default:
		return fmt.Sprintf("c.%s(%s, %s)", c.method(t), addr(a), addr(b))
	}
}

// fillsItself reports whether a struct has an unmarshaler, which may set any of its fields.
func (t *node) fillsItself() bool { return t.json.decodeHook != noHook }

func hasEqual(t, other types.Type) bool {
	return hasMethod(t, "Equal", []types.Type{other}, []types.Type{boolType})
}

// method returns the method that compares two *t, which may be nil.
func (c *comparer) method(t *node) string {
	return c.want("equal"+t.name, func(name string) {
		c.line("func (c %s) %s(a, b *%s) bool {", c.name, name, c.spell(t.goType))
		c.line("if a == nil || b == nil {\nreturn a == b\n}")
		if t.kind == kindSlice || t.kind == kindMap {
			c.line("if len(*a) != len(*b) || (*a == nil) != (*b == nil) {\nreturn false\n}")
		}
		switch t.kind {
		case kindStruct:
			if t.fillsItself() {
				c.line("return jsonrt.EqualAny(a, b)")
			} else {
				c.line("return %s", c.equalMembers(t))
			}
		case kindMap:
			c.line("for key, value := range *a {")
			c.line("if other, ok := (*b)[key]; !ok || %s {\nreturn false\n}\n}\nreturn true", not(c.equal(t.elem, "value", "other")))
		case kindSlice, kindArray:
			c.line("for i := range *a {")
			c.line("if %s {\nreturn false\n}\n}\nreturn true", not(c.equal(t.elem, "(*a)[i]", "(*b)[i]")))
		default:
			c.line("return %s", c.equal(t, "*a", "*b"))
		}
		c.line("}")
	})
}

// not negates a result of equal.
func not(condition string) string {
	if strings.Contains(condition, " == ") {
		return strings.Replace(condition, " == ", " != ", 1)
	}
	return "!" + condition
}

func (c *comparer) equalMembers(t *node) string {
	var conditions []string
	// Embedded pointers come first, so later on a nil in a means a nil in b.
	add := func(p *place, condition string) {
		if exists := guard("a", p); exists != "" {
			condition = "(" + strings.NewReplacer("!=", "==", "&&", "||").Replace(exists) + " || " + condition + ")"
		}
		conditions = append(conditions, condition)
	}
	for _, e := range t.embeds {
		add(&e.place, fmt.Sprintf("(a.%[1]s == nil) == (b.%[1]s == nil)", e.selector))
	}
	for _, m := range t.json.members {
		add(&m.place, c.equal(m.typ, "a."+m.selector, "b."+m.selector))
	}
	if t.json.unknown != nil {
		add(t.json.unknown, fmt.Sprintf("jsonrt.EqualUnknown(a.%[1]s, b.%[1]s)", t.json.unknown.selector))
	}
	if len(conditions) == 0 {
		return "true"
	}
	return strings.Join(conditions, " &&\n")
}
