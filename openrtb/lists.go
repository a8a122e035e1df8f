package openrtb

import "strconv"

// firstPrivateValue starts the range that some lists leave to vendors.
const firstPrivateValue = 500

// valueList is one of the spec's enumerations. Its type holds any other int
// too, since the lists grow and receivers have to tolerate that.
type valueList[T ~int] struct {
	name    string
	private bool             // values from firstPrivateValue up are legal
	values  []listedValue[T] // ascending
}

type listedValue[T ~int] struct {
	value T
	label string
}

// label returns "" for a value that the list lacks.
func (l *valueList[T]) label(v T) string {
	for _, listed := range l.values {
		if listed.value == v {
			return listed.label
		}
	}
	return ""
}

// describe prints a value that the list lacks like "DeviceType(42)".
func (l *valueList[T]) describe(v T) string {
	if label := l.label(v); label != "" {
		return label
	}
	return l.name + "(" + strconv.Itoa(int(v)) + ")"
}

// allows reports whether v is listed or private.
func (l *valueList[T]) allows(v T) bool {
	// Nearly every list has no gaps, so a value's place is known.
	if i := uint(v - l.values[0].value); i < uint(len(l.values)) && l.values[i].value == v {
		return true
	}
	return l.private && v >= firstPrivateValue || l.label(v) != ""
}
