package rtbjson

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// A field is a field of a struct that has a key in JSON. It may be promoted from
// embedded structs.
type field struct {
	reflect.StructField
	owner reflect.Type // the struct that declares it
	key   string
	named bool // the tag gives the key

	omitEmpty, omitZero, quoted bool

	route
}

// A route leads from the start of a struct to one of its fields.
type route struct {
	hops   []hop
	offset uintptr  // from the target of the last hop
	index  []int    // as for reflect.Type.FieldByIndex
	embeds []string // the names of the embedded fields on the way
}

// A hop follows an embedded pointer.
type hop struct {
	offset   uintptr
	target   reflect.Type
	exported bool
}

// to returns the route that goes on from r, which leads to a struct, to its field f.
func (r route) to(f *reflect.StructField) route {
	r.offset += f.Offset
	r.index = append(slices.Clip(r.index), f.Index[0])
	return r
}

// An embedding is a struct whose fields are promoted.
type embedding struct {
	typ   reflect.Type
	twice bool // it is embedded more than once at this depth, so its fields clash with themselves
	route
}

// fieldsOf lists the fields of a struct type by encoding/json's rules, in order.
func fieldsOf(t reflect.Type) []*field {
	var fields []*field
	settled := map[string]bool{} // keys that a shallower depth has taken, or clashed over
	visited := map[reflect.Type]bool{t: true}
	for level := []embedding{{typ: t}}; len(level) > 0; {
		var candidates []*field
		candidates, level = expand(level, visited)
		fields = append(fields, winners(candidates, settled)...)
	}
	slices.SortFunc(fields, func(a, b *field) int { return slices.Compare(a.index, b.index) })
	return fields
}

// expand returns the fields of the structs at one depth, and the structs at the next.
func expand(level []embedding, visited map[reflect.Type]bool) (candidates []*field, deeper []embedding) {
	for _, e := range level {
		for declared := range e.typ.Fields() {
			f, promotes := describeField(e, declared)
			switch {
			case f == nil:
			case promotes == nil && e.twice:
				candidates = append(candidates, f, f)
			case promotes == nil:
				candidates = append(candidates, f)
			case !visited[promotes]:
				visited[promotes] = true
				deeper = append(deeper, embed(f, promotes))
			default:
				if i := slices.IndexFunc(deeper, func(e embedding) bool { return e.typ == promotes }); i >= 0 {
					deeper[i].twice = true
				}
			}
		}
	}
	return candidates, deeper
}

func embed(f *field, t reflect.Type) embedding {
	r := f.route
	r.embeds = append(slices.Clip(r.embeds), f.Name)
	if f.Type.Kind() == reflect.Pointer {
		r.hops, r.offset = append(slices.Clip(r.hops), hop{r.offset, t, f.IsExported()}), 0
	}
	return embedding{typ: t, route: r}
}

// describeField returns nil for a field that JSON leaves out. For one whose own fields
// are promoted, it also returns their struct.
func describeField(in embedding, declared reflect.StructField) (f *field, promotes reflect.Type) {
	target := declared.Type
	if target.Kind() == reflect.Pointer && target.Name() == "" {
		target = target.Elem()
	}
	embedsStruct := declared.Anonymous && target.Kind() == reflect.Struct
	tag := declared.Tag.Get("json")
	if tag == "-" || !declared.IsExported() && !embedsStruct {
		return nil, nil
	}

	key, options, _ := strings.Cut(tag, ",")
	if strings.ContainsFunc(key, isBadInKey) {
		key = ""
	}
	f = &field{StructField: declared, owner: in.typ, key: cmp.Or(key, declared.Name), named: key != "", route: in.to(&declared)}
	for option := range strings.SplitSeq(options, ",") {
		f.omitEmpty = f.omitEmpty || option == "omitempty"
		f.omitZero = f.omitZero || option == "omitzero"
		f.quoted = f.quoted || option == "string" && isScalar(target.Kind())
	}
	if embedsStruct && !f.named {
		return f, target
	}
	return f, nil
}

func isBadInKey(c rune) bool {
	return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune(" !#$%&()*+-./:;<=>?@[]^_{|}~", c)
}

func isSigned(k reflect.Kind) bool   { return reflect.Int <= k && k <= reflect.Int64 }
func isUnsigned(k reflect.Kind) bool { return reflect.Uint <= k && k <= reflect.Uintptr }
func isInteger(k reflect.Kind) bool  { return isSigned(k) || isUnsigned(k) }
func isScalar(k reflect.Kind) bool {
	return reflect.Bool <= k && k <= reflect.Float64 || k == reflect.String
}

// winners returns the candidates of one depth that get their keys. Where several want
// a key, it goes to the only one whose tag names it, or else to none.
func winners(candidates []*field, settled map[string]bool) []*field {
	type rivals struct{ all, named int }
	byKey := make(map[string]rivals, len(candidates))
	for _, f := range candidates {
		count := byKey[f.key]
		if count.all++; f.named {
			count.named++
		}
		byKey[f.key] = count
	}
	won := slices.DeleteFunc(candidates, func(f *field) bool {
		count := byKey[f.key]
		return settled[f.key] || count.all > 1 && (!f.named || count.named > 1)
	})
	for key := range byKey {
		settled[key] = true
	}
	return won
}
