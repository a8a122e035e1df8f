package selector

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rtbench/rtbench/internal/rawjson"
)

// AppendCSVHeader appends the line of column names.
func (s *Selector) AppendCSVHeader(dst []byte) []byte {
	for i := range s.cells {
		dst = append(appendText(dst, []byte(s.cells[i].name)), ',')
	}
	dst[len(dst)-1] = '\n'
	return dst
}

// AppendCSV appends one row. Strings lose their JSON quoting, null is an empty
// cell, and arrays and objects stay JSON. The record must be valid JSON.
func (s *Selector) AppendCSV(dst, record []byte) []byte {
	s.fill(record)
	start := len(dst)
	for i := range s.cells {
		value := s.cells[i].text
		if s.cells[i].list {
			s.list = s.cells[i].appendJSON(s.list[:0])
			value = s.list
		}
		switch rawjson.KindOf(value) {
		case rawjson.String:
			dst = appendText(dst, rawjson.Unescape(value[1:len(value)-1]))
		case rawjson.Array, rawjson.Object:
			dst = appendText(dst, value)
		case rawjson.Number, rawjson.Bool:
			dst = append(dst, value...)
		}
		dst = append(dst, ',')
	}
	if dst = dst[:len(dst)-1]; len(dst) == start {
		dst = append(dst, `""`...) // readers skip an empty line
	}
	return append(dst, '\n')
}

// appendText writes a cell that a spreadsheet will take as text. Unlike
// encoding/csv it quotes semicolons and tabs, at which some locales would
// split the cell and so expose a formula.
func appendText(dst, text []byte) []byte {
	formula := isFormula(text)
	if !formula && !bytes.ContainsAny(text, "\",;\t\r\n") {
		return append(dst, text...)
	}
	dst = append(dst, '"')
	if formula {
		dst = append(dst, '\'')
	}
	for _, c := range text {
		if c == '"' {
			dst = append(dst, c)
		}
		dst = append(dst, c)
	}
	return append(dst, '"')
}

func isFormula(text []byte) bool {
	if len(text) > 0 && (text[0] == '\t' || text[0] == '\r') {
		return true
	}
	text = bytes.TrimLeftFunc(text, func(r rune) bool { return r <= ' ' || unicode.IsSpace(r) })
	first, _ := utf8.DecodeRune(text)
	return strings.ContainsRune("=+-@＝＋－＠", first)
}
