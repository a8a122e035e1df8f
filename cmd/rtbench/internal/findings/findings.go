// Package findings prints and sums up what is wrong with the documents of a log.
package findings

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/document"
	"github.com/rtbench/rtbench/cmd/rtbench/internal/termtext"
	"github.com/rtbench/rtbench/internal/frame"
	"github.com/rtbench/rtbench/internal/rawjson"
	"github.com/rtbench/rtbench/jsonrt"
	"github.com/rtbench/rtbench/openrtb"
)

// A Grade is a severity, or the lesser one of a repair.
type Grade uint8

// The grades, from the worst.
const (
	Error Grade = iota
	Warning
	Repair
)

func (g Grade) String() string { return [...]string{"error", "warning", "repair"}[g] }

// A Kind is a rule, as it is graded.
type Kind struct {
	Grade Grade
	Rule  string
}

// A Finding is a broken rule, a repair, or the reason that a record was refused.
type Finding struct {
	Kind
	Path, Message, Section string
}

// A Place is the document that a finding is about.
type Place struct {
	File string
	Line int
	ID   string
	// Within is the document's path in its envelope, if it has one.
	Within string
}

// OfRule returns the finding for a broken rule.
func OfRule(f openrtb.Finding) Finding {
	g := Warning
	if f.Severity == openrtb.SeverityError {
		g = Error
	}
	return Finding{Kind{g, f.Rule}, f.Path, f.Message, f.Section}
}

var repairMessages = map[openrtb.RepairKind]string{
	jsonrt.RepairNullElement:     "a null element was left out",
	jsonrt.RepairQuotedNumber:    "a quoted number was read as the number",
	jsonrt.RepairEmptyNumber:     "an empty string for a number was read as absent",
	jsonrt.RepairBoolForInteger:  "true or false was read as 1 or 0",
	jsonrt.RepairWholeFloat:      "a whole number with a point or exponent was read as an integer",
	jsonrt.RepairFraction:        "a fraction was truncated",
	jsonrt.RepairNumberForString: "a number was read as a string",
	jsonrt.RepairValueForArray:   "a single value was read as an array of one",
	jsonrt.RepairArrayForObject:  "an empty array was read as an empty object",
	jsonrt.RepairArrayForString:  "an array of strings was joined with commas",
	jsonrt.RepairObjectForString: "an object was read as its JSON text",
	jsonrt.RepairKeyCase:         "the key is in another letter case",
	jsonrt.RepairDuplicateKey:    "the key is there more than once",
	jsonrt.RepairInvalidUnicode:  "invalid Unicode was replaced with U+FFFD",
	jsonrt.RepairStringForArray:  "a list in a string was split into an array",
	jsonrt.RepairEmptyForArray:   "an empty string for an array was read as absent",
	jsonrt.RepairObjectForArray:  "an empty object was read as an empty array",
	jsonrt.RepairArrayForScalar:  "an array of one was read as its element",
	jsonrt.RepairQuotedBool:      "a quoted true or false was read without its quotes",
}

// OfRepair returns the finding for a repair.
func OfRepair(r openrtb.Repair) Finding {
	return Finding{Kind: Kind{Repair, r.Kind.String()}, Path: r.Path, Message: cmp.Or(repairMessages[r.Kind], "repaired")}
}

// OfError returns the finding for a record that gave no document.
func OfError(err error) Finding {
	f := Finding{Kind: Kind{Error, "json-syntax"}, Message: err.Error()}
	if e, ok := errors.AsType[*openrtb.Error](err); ok {
		f.Path, f.Message = e.Path, fmt.Sprintf("want %s, found %s, at offset %d", e.Want, e.Found, e.Offset)
	}
	switch flaw, _ := errors.AsType[*frame.Flaw](err); {
	case errors.Is(err, openrtb.ErrType), errors.Is(err, openrtb.ErrRange):
		f.Rule = "json-type"
	case errors.Is(err, openrtb.ErrStrict):
		f.Rule = "json-strict"
	case errors.Is(err, openrtb.ErrTooLarge), errors.Is(err, openrtb.ErrTooDeep), errors.Is(err, openrtb.ErrMemory), flaw != nil && flaw.TooLarge:
		f.Rule = "json-limit"
	case errors.Is(err, document.ErrNoDocument):
		f.Rule = "no-document"
	case errors.Is(err, document.ErrCondition):
		f.Rule = "where"
	}
	return f
}

// AppendText appends the finding as a line for people.
func (f Finding) AppendText(dst []byte, at Place) []byte {
	dst = append(termtext.Append(dst, at.File), ':')
	dst = append(strconv.AppendInt(dst, int64(at.Line), 10), ": "...)
	dst = append(append(dst, f.Grade.String()...), ": "...)
	if f.Path != "" {
		dst = append(termtext.Append(dst, f.Path), ": "...)
	}
	dst = append(append(termtext.Append(dst, f.Message), " ("...), f.Rule...)
	if f.Section != "" {
		dst = append(append(dst, ", section "...), f.Section...)
	}
	if dst = append(dst, ')'); at.Within != "" {
		dst = termtext.Append(append(dst, " in "...), at.Within)
	}
	return append(dst, '\n')
}

// AppendJSON appends the finding as a line of JSON.
func (f Finding) AppendJSON(dst []byte, at Place) []byte {
	const maxID = 256 // it is repeated in every finding
	dst = rawjson.AppendString(append(dst, `{"file":`...), at.File)
	dst = strconv.AppendInt(append(dst, `,"line":`...), int64(at.Line), 10)
	dst = rawjson.AppendString(append(dst, `,"id":`...), at.ID[:min(len(at.ID), maxID)])
	dst = rawjson.AppendString(append(dst, `,"severity":`...), f.Grade.String())
	dst = rawjson.AppendString(append(dst, `,"rule":`...), f.Rule)
	dst = rawjson.AppendString(append(dst, `,"path":`...), f.Path)
	dst = rawjson.AppendString(append(dst, `,"message":`...), f.Message)
	dst = rawjson.AppendString(append(dst, `,"section":`...), f.Section)
	if at.Within != "" {
		dst = rawjson.AppendString(append(dst, `,"within":`...), at.Within)
	}
	return append(dst, "}\n"...)
}
