package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/termtext"
	"github.com/rtbench/rtbench/internal/frame"
	"github.com/rtbench/rtbench/internal/rawjson"
	"github.com/rtbench/rtbench/jsonrt"
	"github.com/rtbench/rtbench/openrtb"
)

// A grade is a severity, or the lesser one of a repair.
type grade uint8

const (
	gradeError grade = iota
	gradeWarning
	gradeRepair
)

func (g grade) String() string { return [...]string{"error", "warning", "repair"}[g] }

// A finding is a broken rule, a repair, or the reason that a record was refused.
type finding struct {
	kind
	path, message, section string
}

// kind is what the summary counts findings by.
type kind struct {
	grade grade
	rule  string
}

// A place is the record that a finding is about.
type place struct {
	file string
	line int
	id   string
}

func ruleFinding(f openrtb.Finding) finding {
	g := gradeWarning
	if f.Severity == openrtb.SeverityError {
		g = gradeError
	}
	return finding{kind{g, f.Rule}, f.Path, f.Message, f.Section}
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

func repairFinding(r openrtb.Repair) finding {
	return finding{kind: kind{gradeRepair, r.Kind.String()}, path: r.Path, message: cmp.Or(repairMessages[r.Kind], "repaired")}
}

func refusalFinding(err error) finding {
	f := finding{kind: kind{gradeError, "json-syntax"}, message: err.Error()}
	if e, ok := errors.AsType[*openrtb.Error](err); ok {
		f.path, f.message = e.Path, fmt.Sprintf("want %s, found %s, at offset %d", e.Want, e.Found, e.Offset)
	}
	switch flaw, _ := errors.AsType[*frame.Flaw](err); {
	case errors.Is(err, openrtb.ErrType), errors.Is(err, openrtb.ErrRange):
		f.rule = "json-type"
	case errors.Is(err, openrtb.ErrStrict):
		f.rule = "json-strict"
	case errors.Is(err, openrtb.ErrTooLarge), errors.Is(err, openrtb.ErrTooDeep), errors.Is(err, openrtb.ErrMemory), flaw != nil && flaw.TooLarge:
		f.rule = "json-limit"
	}
	return f
}

func (f finding) appendText(dst []byte, at place) []byte {
	dst = append(termtext.Append(dst, at.file), ':')
	dst = append(strconv.AppendInt(dst, int64(at.line), 10), ": "...)
	dst = append(append(dst, f.grade.String()...), ": "...)
	if f.path != "" {
		dst = append(termtext.Append(dst, f.path), ": "...)
	}
	dst = append(append(termtext.Append(dst, f.message), " ("...), f.rule...)
	if f.section != "" {
		dst = append(append(dst, ", section "...), f.section...)
	}
	return append(dst, ")\n"...)
}

func (f finding) appendJSON(dst []byte, at place) []byte {
	const maxID = 256 // it is repeated in every finding
	dst = rawjson.AppendString(append(dst, `{"file":`...), at.file)
	dst = strconv.AppendInt(append(dst, `,"line":`...), int64(at.line), 10)
	dst = rawjson.AppendString(append(dst, `,"id":`...), at.id[:min(len(at.id), maxID)])
	dst = rawjson.AppendString(append(dst, `,"severity":`...), f.grade.String())
	dst = rawjson.AppendString(append(dst, `,"rule":`...), f.rule)
	dst = rawjson.AppendString(append(dst, `,"path":`...), f.path)
	dst = rawjson.AppendString(append(dst, `,"message":`...), f.message)
	dst = rawjson.AppendString(append(dst, `,"section":`...), f.section)
	return append(dst, "}\n"...)
}

// A summary counts records and findings.
type summary struct {
	requests, responses, refused int64
	invalid                      int64 // records with an error, the refused among them
	findings                     map[kind]int64
}

func (s *summary) records() int64 { return s.requests + s.responses + s.refused }

func (s *summary) count(f finding) { s.add(f.kind, 1) }

func (s *summary) add(k kind, n int64) {
	if s.findings == nil {
		s.findings = map[kind]int64{}
	}
	s.findings[k] += n
}

// drain adds a batch to s and empties it.
func (s *summary) drain(batch *summary) {
	s.requests += batch.requests
	s.responses += batch.responses
	s.refused += batch.refused
	s.invalid += batch.invalid
	for k, n := range batch.findings {
		s.add(k, n)
	}
	clear(batch.findings)
	*batch = summary{findings: batch.findings}
}

// kinds lists the worst first, and within a grade the commonest.
func (s *summary) kinds() []kind {
	return slices.SortedFunc(maps.Keys(s.findings), func(a, b kind) int {
		return cmp.Or(cmp.Compare(a.grade, b.grade), cmp.Compare(s.findings[b], s.findings[a]), cmp.Compare(a.rule, b.rule))
	})
}

func (s *summary) appendText(dst []byte) []byte {
	dst = fmt.Appendf(dst, "%s (%s, %s", plural(s.records(), "record"), plural(s.requests, "request"), plural(s.responses, "response"))
	if s.refused > 0 {
		dst = fmt.Appendf(dst, ", %d refused", s.refused)
	}
	dst = fmt.Appendf(dst, "): %d valid, %d invalid\n", s.records()-s.invalid, s.invalid)
	for _, k := range s.kinds() {
		dst = fmt.Appendf(dst, "%10d  %-7s  %s\n", s.findings[k], k.grade, k.rule)
	}
	return dst
}

func (s *summary) appendJSONL(dst []byte) []byte {
	for _, k := range s.kinds() {
		dst = fmt.Appendf(dst, `{"severity":%q,"rule":%q,"count":%d}`+"\n", k.grade, k.rule, s.findings[k])
	}
	return dst
}

func plural(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
