package gen

import (
	"fmt"
	"go/token"
	"strings"
)

// emit returns the generated file: the exported API first, then the decoder,
// encoder, cloner and comparer. Each of those is an unexported type with a
// method for each type that needs one.
func emit(m *model, cfg Config) ([]byte, error) {
	w := newWriter(m.pkg, lowerFirst(m.roots[0].name))
	for _, name := range declaredNames(w, m, cfg) {
		if obj := m.pkg.Scope().Lookup(name); obj != nil {
			return nil, fmt.Errorf("package %s already declares %s, which the generated code needs", m.pkg.Name(), name)
		}
	}

	w.line("// If this does not compile, the file and the runtime do not fit each other:")
	w.line("// update github.com/rtbench/rtbench, then run go generate.")
	w.line("const _ = jsonrt.SupportsGeneratedCodeV1")

	decoder, encoder, cloner, comparer := newDecoder(w), newEncoder(w, m), newCloner(w), newComparer(w)
	for _, r := range m.roots {
		if !cfg.ArenaOnly {
			decoder.api(r)
		}
	}
	decoder.emit(m.roots)
	encoder.emit(m.roots)
	if cfg.Copies {
		cloner.arena = decoder
	}
	cloner.emit(m.roots)
	comparer.emit(m.roots)
	if cfg.Getters {
		emitGetters(w, m)
	}
	return w.source(m.constraint)
}

func declaredNames(w *writer, m *model, cfg Config) []string {
	names := []string{"jsonrt", w.prefix + "Arena", w.prefix + "Encoder", w.prefix + "Cloner", w.prefix + "Comparer"}
	names = append(names, strings.Fields("append bool byte error false int len make new nil string true")...)
	for _, r := range m.roots {
		if !cfg.ArenaOnly {
			names = append(names, r.name+"Decoder")
		}
		if !r.local {
			names = append(names, r.function("AppendJSON"), r.function("Clone"), r.function("Equal"))
		}
	}
	return names
}

// function returns the name of the method, or of the function that stands for it
// where the root cannot have methods: AppendTJSON, CloneT, EqualT.
func (r root) function(method string) string {
	if r.local {
		return method
	}
	verb, isJSON := strings.CutSuffix(method, "JSON")
	name := verb + upperFirst(r.name)
	if isJSON {
		name += "JSON"
	}
	if !token.IsExported(r.name) {
		return lowerFirst(name)
	}
	return name
}

// guard returns the condition under which a promoted field of v exists, or "".
func guard(v string, p *place) string {
	var conditions []string
	for _, e := range p.through {
		conditions = append(conditions, v+"."+e.selector+" != nil")
	}
	return strings.Join(conditions, " && ")
}

// when writes body inside an if statement, unless all the conditions are empty.
func (w *writer) when(body func(), conditions ...string) {
	var parts []string
	for _, c := range conditions {
		if c != "" {
			parts = append(parts, c)
		}
	}
	if len(parts) == 0 {
		body()
		return
	}
	w.line("if %s {", strings.Join(parts, " && "))
	body()
	w.line("}")
}

// A store is a struct field that holds the values of one type: a slab or a batch.
type store struct {
	name string
	of   *jsonType
}

type stores []store

// field returns the name of the store, which it adds if need be.
func (s *stores) field(t *jsonType, suffix string) string {
	name := lowerFirst(t.name) + suffix
	for _, have := range *s {
		if have.name == name {
			return name
		}
	}
	*s = append(*s, store{name, t})
	return name
}
