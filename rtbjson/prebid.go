package rtbjson

import (
	"reflect"

	"github.com/rtbench/rtbench/internal/prebidtag"
	"github.com/rtbench/rtbench/jsonrt"
)

// Prebid returns a Config that makes every repair on the structs of
// github.com/prebid/openrtb, as package openrtb does on its own, within the same limits.
func Prebid() Config {
	return Config{
		Repairs:   jsonrt.AllRepairs(),
		Tags:      prebidTag,
		MaxBytes:  jsonrt.DefaultMaxBytes,
		MaxDepth:  jsonrt.DefaultMaxDepth,
		MaxMemory: jsonrt.DefaultMaxMemory,
	}
}

func prebidTag(owner reflect.Type, field reflect.StructField) string {
	if !prebidtag.Covers(owner.PkgPath()) {
		return ""
	}
	var shape prebidtag.Shape
	t := field.Type
	for ; t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice && !shape.List; t = t.Elem() {
		shape.List = shape.List || t.Kind() == reflect.Slice
	}
	shape.Integer, shape.String = isInteger(t.Kind()), t.Kind() == reflect.String
	return prebidtag.Options(field.Tag, shape)
}
