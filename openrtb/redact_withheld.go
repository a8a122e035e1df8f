package openrtb

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/rtbench/rtbench/internal/jsonpath"
)

// ErrWithheld says that redaction removed a whole value because it could not
// vouch for it. What is left of the document is redacted and safe to pass on.
var ErrWithheld = errors.New("withheld, since redaction can't vouch for it")

// A withholding counts the values that were withheld, and knows where the first was.
type withholding struct {
	count int
	field uintptr       // the address of the model's field that held it
	steps jsonpath.Path // from the value up to that field, innermost first
}

func (w *withholding) add() { w.count++ }

// locate is called with each field that was scanned, once that is done.
func (w *withholding) locate(field uintptr) {
	if w.count > 0 && w.field == 0 {
		w.field = field
	}
}

// report returns the error for the document that root points to. The path is
// worked out only here, so that the walk need not keep track of where it is.
func (w *withholding) report(root any) error {
	if w.count == 0 {
		return nil
	}
	steps, _ := stepsUpFrom(w.field, reflect.ValueOf(root), w.steps)
	slices.Reverse(steps)
	place := steps.String()
	if place == "" {
		place = "the unknown keys"
	}
	if w.count > 1 {
		place = fmt.Sprintf("%s and %d more", place, w.count-1)
	}
	return fmt.Errorf("%s: %w", place, ErrWithheld)
}

// stepsUpFrom appends the steps between a field and v, innermost first, if v holds it.
func stepsUpFrom(field uintptr, v reflect.Value, steps jsonpath.Path) (_ jsonpath.Path, found bool) {
	switch v = reflect.Indirect(v); {
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Struct:
		for i := range v.Len() {
			if steps, found = stepsUpFrom(field, v.Index(i), steps); found {
				return append(steps, jsonpath.Step{Kind: jsonpath.Element, Index: i}), true
			}
		}
	case v.Kind() == reflect.Struct:
		for member, value := range v.Fields() {
			if !member.IsExported() {
				continue
			}
			if found = value.Addr().Pointer() == field; !found {
				steps, found = stepsUpFrom(field, value, steps)
			}
			if !found {
				continue
			}
			if key, _, _ := strings.Cut(member.Tag.Get("json"), ","); key != "-" {
				steps = append(steps, jsonpath.Step{Key: key})
			}
			return steps, true
		}
	}
	return steps, false
}
