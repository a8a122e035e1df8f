package gen

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A part is something that the output declares for a root. Its value is its usual name.
type part string

const (
	partDecoder    part = "Decoder"
	partParse      part = "Parse"
	partAppendJSON part = "AppendJSON"
	partClone      part = "Clone"
	partEqual      part = "Equal"

	// The function ParseT comes with partParse, unless the package has one of its own.
	partParseFunction part = "ParseT"
)

var (
	methodParts = []part{partAppendJSON, partClone, partEqual}
	allParts    = append([]part{partDecoder, partParse}, methodParts...)
)

// has reports whether the output declares p for r.
func (r root) has(p part) bool { return r.parts[p] != "" }

// chooseParts gives each root the parts that cfg asks for, under their names.
func (b *builder) chooseParts(cfg Config) {
	for i := range b.roots {
		b.roots[i].parts = map[part]string{}
		for _, p := range allParts {
			if len(cfg.Only) == 0 {
				b.roots[i].parts[p] = string(p)
			}
		}
	}
	for _, choice := range cfg.Only {
		b.eachChosen("only", choice, func(r root, p part) {
			if r.parts[p] = string(p); p == partParse {
				r.parts[partDecoder] = string(partDecoder)
			}
		})
	}
	for _, choice := range cfg.Skip {
		b.eachChosen("skip", choice, func(r root, p part) { delete(r.parts, p) })
	}
	for _, rename := range cfg.Rename {
		choice, name, _ := strings.Cut(rename, "=")
		if !token.IsIdentifier(name) || name == "_" {
			b.errs = append(b.errs, fmt.Errorf("--rename %s: want a Go name after =, as in Clone=DeepCopy", rename))
			continue
		}
		b.eachChosen("rename", choice, func(r root, p part) {
			if r.has(p) {
				r.parts[p] = name
			}
		})
	}
	for _, r := range b.roots {
		if cfg.ArenaOnly || !r.has(partDecoder) {
			delete(r.parts, partDecoder)
			delete(r.parts, partParse)
		}
		b.yieldTakenNames(r)
	}
}

// eachChosen visits what a choice names: "Clone" of every root, or "T.Clone" of one.
func (b *builder) eachChosen(flag, choice string, visit func(root, part)) {
	typeName, name, ofOne := strings.Cut(choice, ".")
	if !ofOne {
		name = choice
	}
	roots := slices.DeleteFunc(slices.Clone(b.roots), func(r root) bool { return ofOne && r.name != typeName })
	switch {
	case !slices.Contains(allParts, part(name)):
		b.errs = append(b.errs, fmt.Errorf("--%s %s: no part %q: choose from %v", flag, choice, name, allParts))
	case len(roots) == 0:
		b.errs = append(b.errs, fmt.Errorf("--%s %s: %s is not among the types of --type", flag, choice, typeName))
	default:
		for _, r := range roots {
			visit(r, part(name))
		}
	}
}

// yieldTakenNames leaves out the parts of r that the package has written itself,
// and refuses those whose names are in use for something else.
func (b *builder) yieldTakenNames(r root) {
	const advice = "use --skip or --rename"
	taken := []string{"Decode", "Repairs", "Options", "arena"} // by the decoder
	if slices.Contains(taken, r.parts[partParse]) {
		b.errs = append(b.errs, fmt.Errorf("--rename: the decoder of %s has a %s already", r.name, r.parts[partParse]))
	}
	if own := b.pkg.Scope().Lookup(r.function(partParse)); own != nil && r.has(partParse) {
		b.warn(own, "the package declares this itself, so only the decoder gets the method "+r.parts[partParse]+"; to choose, "+advice)
		r.parts[partParseFunction] = ""
	} else {
		r.parts[partParseFunction] = r.parts[partParse]
	}

	for i, p := range methodParts {
		name := r.parts[p]
		if name != "" && slices.ContainsFunc(methodParts[:i], func(other part) bool { return r.parts[other] == name }) {
			b.errs = append(b.errs, fmt.Errorf("--rename: two parts of %s are named %s", r.name, name))
		}
		own, index, _ := types.LookupFieldOrMethod(r.goType, true, b.pkg, name)
		if !r.local || len(index) != 1 {
			continue
		}
		if _, isMethod := own.(*types.Func); isMethod {
			b.warn(own, r.name+" has this method already, so none is generated; to choose, "+advice)
			delete(r.parts, p)
		} else {
			b.refuse(own, r.name+" needs that name for a generated method: "+advice)
		}
	}
}

// function returns the name of a part that is a function: ParseT, and where the
// root cannot have methods, AppendTJSON, CloneT and EqualT.
func (r root) function(p part) string {
	verb, isJSON := strings.CutSuffix(r.parts[p], "JSON")
	name := verb + upperFirst(r.name)
	if isJSON {
		name += "JSON"
	}
	if !token.IsExported(r.name) {
		return lowerFirst(name)
	}
	return name
}

// methodName returns the name of the method for a part, or of the function that stands for it.
func (w *writer) methodName(r root, p part) string {
	if r.local {
		return r.parts[p]
	}
	return w.declare(r.function(p))
}

// rootsWith returns the roots that have a part.
func (s *schema) rootsWith(p part) []root {
	return slices.DeleteFunc(slices.Clone(s.roots), func(r root) bool { return !r.has(p) })
}
