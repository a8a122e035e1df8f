package gen

import "strings"

// emitRedaction writes the walk that takes each personal field to the code that
// redacts it. Every field must be classed by its tag, so none can be overlooked:
//
//	personal:"no"          the field is left alone, and what it holds is walked
//	personal:"userID"      it is passed to redactUserID; several classes go in turn
//	personal:"about=user"  what it holds is walked with aboutUser added to the subject
//
// The package declares those functions and constants, and the types redactor and
// subject. Fields with the rtb option unknown or wire have the class of that name.
func emitRedaction(w *writer) error {
	walk := redactionWalk{writer: w}
	for _, r := range w.roots {
		walk.method(r.node)
	}
	w.flush()
	return walk.err
}

type redactionWalk struct {
	*writer
	err error // the first refusal
}

// method returns the name of the redactor's method that walks the struct t.
func (w *redactionWalk) method(t *node) string {
	return w.want("walk"+t.name, func(name string) {
		w.line("func (r *redactor) %s(v *%s, about subject) {", name, w.spell(t.goType))
		w.eachField(t, w.field)
		w.line("}")
	})
}

func (w *redactionWalk) field(f *field, x string) {
	classes, about := personalClasses(f), "about"
	switch {
	case classes == "":
		w.refuse(f, `say whether it is personal data, with the tag personal:"no" or personal:"CLASS"`)
		return
	case classes == "no" && f.typ.leaf().kind != kindStruct && !f.typ.leaf().scalar():
		w.refuse(f, `it can hold anything, so it needs a class other than personal:"no"`)
	}
	for class := range strings.SplitSeq(classes, ",") {
		if name, ok := strings.CutPrefix(class, "about="); ok {
			about += "|about" + upperFirst(name)
		} else if class != "no" {
			w.ifSet(f.typ, x, func() { w.line("redact%s(r, &%s, about)", upperFirst(class), x) })
		}
	}
	switch t := f.typ; {
	case t.leaf().kind != kindStruct:
	case t.kind == kindPointer && t.elem.kind == kindStruct:
		w.ifSet(t, x, func() { w.line("r.%s(%s, %s)", w.method(t.elem), x, about) })
	case t.kind == kindSlice && t.elem.kind == kindStruct:
		w.line("for i := range %s {\nr.%s(&%[1]s[i], %[3]s)\n}", x, w.method(t.elem), about)
	default:
		w.refuse(f, "redaction follows only a pointer to a struct, or a slice of structs")
	}
}

func (w *redactionWalk) ifSet(t *node, x string, body func()) {
	if w.zero(t.goType) == "nil" {
		w.when(body, x+" != nil")
	} else {
		body()
	}
}

func (w *redactionWalk) refuse(f *field, reason string) {
	if w.err == nil {
		w.err = w.refusal(f, reason)
	}
}

func personalClasses(f *field) string {
	if option := f.tag.Get("rtb"); option == "unknown" || option == "wire" {
		return option
	}
	return f.tag.Get("personal")
}
