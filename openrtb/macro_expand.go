package openrtb

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/rtbench/rtbench/internal/form"
)

// ErrExpansionTooLarge says that expanding macros would pass [Macros.MaxBytes].
var ErrExpansionTooLarge = errors.New("openrtb: expanded macros are too large")

// Expand replaces each macro in text with its value as it is, whatever the syntax
// around it, which is what the spec prescribes. Values are not searched for more
// macros, and names that the spec lacks stay for the next party.
//
// A macro whose encoding is unknown, or whose number is not finite, stays too, and
// gives an error beside the expanded text. So a price that was meant to be
// encrypted never goes out in the clear. A result beyond MaxBytes gives no text,
// and [ErrExpansionTooLarge].
func (m *Macros) Expand(text string) (string, error) { return m.expand(text, false) }

// ExpandEscaped is Expand with each value percent-encoded. IDs are chosen by other
// parties; this way they can't add a parameter to a URL or break out of the HTML,
// XML or JSON that holds it.
func (m *Macros) ExpandEscaped(text string) (string, error) { return m.expand(text, true) }

func (m *Macros) expand(text string, escape bool) (string, error) {
	limit := m.MaxBytes
	if limit <= 0 {
		limit = 4*len(text) + 64<<10
	}
	var (
		out      strings.Builder
		copied   int
		hidden   int // bytes that went into encoders and made no output
		firstErr error
	)
	for macro := (macroUse{}); macro.next(text, m.PercentEncoded); {
		plain, defined, err := m.value(macro.name)
		if !defined {
			continue
		}
		var value string
		if err == nil {
			value, err = m.encode(plain, &macro)
		}
		if err != nil {
			if firstErr == nil {
				firstErr = fmt.Errorf("openrtb: macro %.64q at byte %d: %w", text[macro.start:macro.end], macro.start, err)
			}
			continue
		}
		hidden += max(len(plain)-len(value), 0)
		if escape {
			value = percentEncode(value)
		}
		if macro.isPercentEncoded {
			value = percentEncode(value)
		}
		if copied == 0 {
			out.Grow(len(text) + len(value))
		}
		out.WriteString(text[copied:macro.start])
		out.WriteString(value)
		if copied = macro.end; out.Len()+hidden > limit {
			return "", tooLargeExpansion(limit)
		}
	}
	if out.Len()+len(text)-copied > limit {
		return "", tooLargeExpansion(limit)
	}
	if copied == 0 {
		return text, firstErr
	}
	out.WriteString(text[copied:])
	return out.String(), firstErr
}

func tooLargeExpansion(limit int) error {
	return fmt.Errorf("%w: over %d bytes", ErrExpansionTooLarge, limit)
}

// percentEncode never writes a plus, which is a space only in a query.
func percentEncode(value string) string {
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
}

// macroUse is one macro in a text.
type macroUse struct {
	start, end       int
	name, encoding   string // the name is what follows macroStem
	isEncoded        bool   // by a suffix such as ":B64"
	isPercentEncoded bool
}

const macroStem = "AUCTION_"

// next moves u to the next macro in text, and returns false if there is none.
func (u *macroUse) next(text string, percentEncoded bool) bool {
	for from := u.end; ; {
		i := strings.Index(text[from:], macroStem)
		if i < 0 {
			return false
		}
		before := text[u.end : from+i]
		from += i + len(macroStem)
		opener, inside, closer := "${", "", 0
		if strings.HasSuffix(before, opener) {
			inside, closer = cutPlainMacro(text[from:])
		} else if opener = percentOpener(before); percentEncoded && opener != "" {
			inside, closer = cutPercentMacro(text[from:])
		}
		if closer == 0 {
			continue
		}
		*u = macroUse{start: from - len(macroStem) - len(opener), end: from + len(inside) + closer, isPercentEncoded: opener != "${"}
		if u.isPercentEncoded {
			inside = colonDecoder.Replace(inside)
		}
		u.name, u.encoding, u.isEncoded = strings.Cut(inside, ":")
		return true
	}
}

var colonDecoder = strings.NewReplacer("%3A", ":", "%3a", ":")

// percentOpener returns the encoded "${" that text ends with, or "". Some
// encoders leave the dollar sign as it is.
func percentOpener(text string) string {
	for _, opener := range [...]string{"%24%7B", "$%7B"} {
		if form.HasSuffixFold(text, opener) {
			return opener
		}
	}
	return ""
}

// cutPlainMacro returns the text up to a closing brace, and the length of that
// brace, which is 0 if another macro starts first.
func cutPlainMacro(text string) (inside string, closer int) {
	if end := strings.IndexAny(text, "}$"); end >= 0 && text[end] == '}' {
		return text[:end], len("}")
	}
	return "", 0
}

// cutPercentMacro is cutPlainMacro for a percent-encoded brace.
func cutPercentMacro(text string) (inside string, closer int) {
	for end := 0; ; end++ {
		i := strings.IndexByte(text[end:], '%')
		if i < 0 {
			return "", 0
		}
		switch end += i; {
		case form.HasPrefixFold(text[end:], "%7D"):
			return text[:end], len("%7D")
		case !form.HasPrefixFold(text[end:], "%3A"):
			return "", 0
		}
	}
}
