package jsonrt

import (
	"fmt"
	"strconv"
	"strings"
)

// RepairKind says what was wrong with a repaired value.
type RepairKind uint8

// The kinds of repair, each with what the decoder made of it.
const (
	RepairNullElement     RepairKind = iota + 1 // null in an array: left out
	RepairQuotedNumber                          // "300": 300
	RepairEmptyNumber                           // "" for a number: absent
	RepairBoolForInteger                        // true, false: 1, 0
	RepairWholeFloat                            // 300.0 or 3e2 for an integer: 300
	RepairFraction                              // 466.7 for a measure: 466
	RepairNumberForString                       // 123: "123"
	RepairValueForArray                         // "IAB9": ["IAB9"]
	RepairArrayForObject                        // []: {}
	RepairArrayForString                        // ["a","b"]: "a,b"
	RepairObjectForString                       // an object: its JSON text
	RepairKeyCase                               // a key in another letter case: that field
	RepairDuplicateKey                          // a key twice: the last
	RepairInvalidUnicode                        // bad UTF-8 or a lone surrogate: U+FFFD
	RepairStringForArray                        // "a, b": ["a","b"]
	RepairEmptyForArray                         // "" for an array: absent
	RepairObjectForArray                        // {}: []
	RepairArrayForScalar                        // [300]: 300
	RepairQuotedBool                            // "true": true

	repairKindEnd
)

// repairKinds holds each kind's name, and what is wanted instead when it is refused.
var repairKinds = [repairKindEnd]struct{ name, want string }{
	RepairNullElement:     {"null-element", "a value"},
	RepairQuotedNumber:    {"quoted-number", "a number"},
	RepairEmptyNumber:     {"empty-number", "a number"},
	RepairBoolForInteger:  {"bool-for-integer", "an integer"},
	RepairWholeFloat:      {"whole-float", "an integer"},
	RepairFraction:        {"fraction", "an integer"},
	RepairNumberForString: {"number-for-string", "a string"},
	RepairValueForArray:   {"value-for-array", "an array"},
	RepairArrayForObject:  {"array-for-object", "an object"},
	RepairArrayForString:  {"array-for-string", "a string"},
	RepairObjectForString: {"object-for-string", "a string"},
	RepairKeyCase:         {"key-case", "the key's exact spelling"},
	RepairDuplicateKey:    {"duplicate-key", "each key once"},
	RepairInvalidUnicode:  {"invalid-unicode", "valid Unicode"},
	RepairStringForArray:  {"string-for-array", "an array"},
	RepairEmptyForArray:   {"empty-for-array", "an array"},
	RepairObjectForArray:  {"object-for-array", "an array"},
	RepairArrayForScalar:  {"array-for-scalar", "a single value"},
	RepairQuotedBool:      {"quoted-bool", "a value without quotes"},
}

// String returns a stable name, such as "quoted-number".
func (k RepairKind) String() string {
	if k == 0 || k >= repairKindEnd {
		return "RepairKind(" + strconv.Itoa(int(k)) + ")"
	}
	return repairKinds[k].name
}

// MarshalText returns the name that String does.
func (k RepairKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText accepts the names that String returns.
func (k *RepairKind) UnmarshalText(name []byte) error {
	for kind := RepairNullElement; kind < repairKindEnd; kind++ {
		if repairKinds[kind].name == string(name) {
			*k = kind
			return nil
		}
	}
	return fmt.Errorf("unknown kind of repair %q: want one of %v", shorten(string(name)), AllRepairs())
}

// RepairSet is a set of kinds of repair. The zero value is empty, and the
// operators | and &^ join and subtract sets.
type RepairSet uint32

// RepairSetOf returns the set of the given kinds.
func RepairSetOf(kinds ...RepairKind) RepairSet {
	var set RepairSet
	for _, kind := range kinds {
		set |= 1 << kind
	}
	return set
}

// AllRepairs returns the set of every kind.
func AllRepairs() RepairSet { return 1<<repairKindEnd - 1<<RepairNullElement }

// Has reports whether kind is in the set.
func (s RepairSet) Has(kind RepairKind) bool { return s>>kind&1 != 0 }

// String returns the names of the kinds, with commas between them.
func (s RepairSet) String() string {
	var names []string
	for kind := RepairNullElement; kind < repairKindEnd; kind++ {
		if s.Has(kind) {
			names = append(names, kind.String())
		}
	}
	return strings.Join(names, ",")
}

// MarshalText returns what String does.
func (s RepairSet) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText accepts what String returns, so a set can be a flag or a setting.
func (s *RepairSet) UnmarshalText(names []byte) error {
	var set RepairSet
	for name := range listItems(string(names), ",") {
		var kind RepairKind
		if err := kind.UnmarshalText([]byte(name)); err != nil {
			return err
		}
		set |= RepairSetOf(kind)
	}
	*s = set
	return nil
}
