package findings

import (
	"cmp"
	"fmt"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/termtext"
	"github.com/rtbench/rtbench/internal/rawjson"
)

// AppendText lays the summary out for people: by rule, by field, and by the value
// at the path named by. A list after the first has at most top lines, unless top is 0.
func (s *Summary) AppendText(dst []byte, by string, top int) []byte {
	dst = fmt.Appendf(dst, "%s (%s, %s", termtext.Plural(s.Records(), "record"), termtext.Plural(s.Requests, "request"), termtext.Plural(s.Responses, "response"))
	if s.Refused > 0 {
		dst = fmt.Appendf(dst, ", %d refused", s.Refused)
	}
	dst = fmt.Appendf(dst, "): %d valid, %d invalid\n", s.Records()-s.Invalid, s.Invalid)
	for _, r := range s.Rules() {
		dst = fmt.Appendf(dst, "%10d  %-7s  %s\n", r.Count, r.Grade, r.Rule)
	}
	if fields := s.Fields(); len(fields) > 0 && s.Records() > 1 {
		dst = appendFields(append(dst, "\nBy field\n"...), fields, top)
	}
	groups := s.Groups()
	if len(groups) > 0 {
		dst = fmt.Appendf(dst, "\nBy %s\n", termtext.Line(by))
	}
	for i, g := range groups {
		if i == top && top > 0 {
			return fmt.Appendf(dst, "and %d more (--top 0 shows all)\n", len(groups)-top)
		}
		dst = fmt.Appendf(dst, "%s: %d of %s invalid (%.1f%%)\n",
			termtext.Line(g.Value), g.Invalid, termtext.Plural(g.Records(), "record"), 100*float64(g.Invalid)/float64(g.Records()))
		dst = appendFields(dst, g.Fields(), top)
	}
	return dst
}

func appendFields(dst []byte, fields []FieldCount, top int) []byte {
	for i, f := range fields {
		if i == top && top > 0 {
			return fmt.Appendf(dst, "%10s  and %d more (--top 0 shows all)\n", "", len(fields)-top)
		}
		dst = fmt.Appendf(dst, "%10d  %-7s  %s (%s)\n", f.Count, f.Grade, termtext.Line(cmp.Or(f.Path, "the record")), f.Rule)
	}
	return dst
}

// AppendRulesJSON appends one line of JSON for each rule.
func (s *Summary) AppendRulesJSON(dst []byte) []byte {
	for _, r := range s.Rules() {
		dst = fmt.Appendf(dst, `{"severity":%q,"rule":%q,"count":%d}`+"\n", r.Grade, r.Rule, r.Count)
	}
	return dst
}

// AppendFieldsJSON appends one line of JSON for each field.
func (s *Summary) AppendFieldsJSON(dst []byte) []byte {
	for _, f := range s.Fields() {
		dst = append(f.appendJSON(dst), '\n')
	}
	return dst
}

// AppendGroupsJSON appends one line of JSON for each group.
func (s *Summary) AppendGroupsJSON(dst []byte) []byte {
	for _, g := range s.Groups() {
		dst = rawjson.AppendString(append(dst, `{"value":`...), g.Value)
		dst = fmt.Appendf(dst, `,"records":%d,"invalid":%d,"findings":[`, g.Records(), g.Invalid)
		for i, f := range g.Fields() {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = f.appendJSON(dst)
		}
		dst = append(dst, "]}\n"...)
	}
	return dst
}

func (f FieldCount) appendJSON(dst []byte) []byte {
	dst = fmt.Appendf(dst, `{"severity":%q,"rule":%q,"path":`, f.Grade, f.Rule)
	return fmt.Appendf(rawjson.AppendString(dst, f.Path), `,"count":%d}`, f.Count)
}
