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
	for i := range s.columns {
		dst = append(s.appendText(dst, []byte(s.columns[i].name)), ',')
	}
	dst[len(dst)-1] = '\n'
	return dst
}

// AppendCSV appends the row. Strings lose their JSON quoting, null is an empty
// cell, and arrays and objects stay JSON.
func (s *Selector) AppendCSV(dst []byte) []byte {
	start := len(dst)
	for i := range s.columns {
		if value := s.value(i); rawjson.KindOf(value) == rawjson.Number {
			dst = append(dst, value...)
		} else {
			dst = s.appendText(dst, plainText(value))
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
func (s *Selector) appendText(dst, text []byte) []byte {
	formula := !s.NoGuard && isFormula(text)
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
