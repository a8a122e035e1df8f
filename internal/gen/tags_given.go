package gen

import (
	"fmt"
	"go/types"
	"reflect"
	"strconv"
	"strings"

	"github.com/rtbench/rtbench/internal/prebidtag"
)

// A givenTag is a tag from the command line, for a field that its user cannot edit.
type givenTag struct {
	field string // T.Field, package.T.Field or import/path.T.Field
	text  string // as it would stand in the source
	used  bool
}

// giveTags reads values of --tag.
func (b *builder) giveTags(list []string) {
	for _, given := range list {
		field, text, ok := strings.Cut(given, "=")
		if !strings.Contains(text, `:"`) {
			text = "rtb:" + strconv.Quote(text)
		}
		_, hasJSON := reflect.StructTag(text).Lookup("json")
		_, hasRTB := reflect.StructTag(text).Lookup("rtb")
		if !ok || !strings.Contains(field, ".") || !hasJSON && !hasRTB {
			b.errs = append(b.errs, fmt.Errorf(`--tag %s: want Type.Field=options, or Type.Field=json:"..." rtb:"..."`, given))
			continue
		}
		b.givenTags = append(b.givenTags, givenTag{field: field, text: text})
	}
}

// refuseUnusedTags makes sure that a misspelled name does not go unnoticed.
func (b *builder) refuseUnusedTags() {
	for _, given := range b.givenTags {
		if !given.used {
			b.errs = append(b.errs, fmt.Errorf("--tag %s: the types reach no such field; name it by its Go name, on the struct that declares it", given.field))
		}
	}
}

// tagOf returns the tag of a field of owner. Of two equal keys in a tag the first
// counts, so a given tag goes before the field's own, and the preset after it.
func (b *builder) tagOf(owner types.Type, field *types.Var, own string) string {
	named, ok := types.Unalias(owner).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return own
	}
	pkg, name := named.Obj().Pkg(), named.Obj().Name()+"."+field.Name()
	text := own
	for i := range b.givenTags {
		if given := &b.givenTags[i]; given.field == name || given.field == pkg.Name()+"."+name || given.field == pkg.Path()+"."+name {
			text, given.used = given.text+" "+text, true
		}
	}
	if b.prebid && prebidtag.Covers(pkg.Path()) {
		text += " rtb:" + strconv.Quote(prebidtag.Options(reflect.StructTag(own), shapeOf(field.Type())))
	}
	return text
}

func shapeOf(t types.Type) (shape prebidtag.Shape) {
	for {
		switch u := t.Underlying().(type) {
		case *types.Pointer:
			t = u.Elem()
		case *types.Slice:
			if shape.List {
				return prebidtag.Shape{}
			}
			t, shape.List = u.Elem(), true
		case *types.Basic:
			shape.Integer, shape.String = u.Info()&types.IsInteger != 0 && u.Kind() != types.Byte, u.Kind() == types.String
			return shape
		default:
			return shape
		}
	}
}
