package openrtb

import (
	"net/netip"
	"strings"
)

// textForm is the shape that one kind of string should have.
type textForm struct {
	rule      ruleKey
	matches   func(string) bool
	complaint string
}

var (
	ipv4Form        = textForm{ruleIPForm, isIPv4, "is not an IPv4 address"}
	ipv6Form        = textForm{ruleIPForm, isIPv6, "is not an IPv6 address"}
	currencyForm    = textForm{ruleCurrencyForm, isThreeCapitals, `is not a currency code such as "USD"`}
	countryForm     = textForm{ruleCountryForm, isThreeCapitals, `is not a three-letter country code such as "USA"`}
	languageForm    = textForm{ruleLanguageForm, isLanguageCode, `is not a two-letter language code such as "en"`}
	languageTagForm = textForm{ruleLanguageForm, isLanguageTag, `is not a language tag such as "en-US"`}
	category1Form   = textForm{ruleCategoryForm, isCategory1, `is not like "IAB7" or "IAB7-1"; another taxonomy needs cattax`}
	laterIDForm     = textForm{ruleCategoryForm, isLaterCategory, "is not an ID of the taxonomy in use"}
	domainForm      = textForm{ruleDomainForm, isDomain, `is not a bare domain such as "example.com"`}
	mccmncForm      = textForm{ruleMCCMNCForm, isMCCMNC, `is not a carrier code such as "262-01"`}
	tcfForm         = textForm{ruleTCFForm, isTCFString, "is not a TCF version 2 consent string"}
	usPrivacyForm   = textForm{ruleUSPrivacyForm, isUSPrivacyString, `is not a US Privacy string such as "1YNN"`}
	gppForm         = textForm{ruleGPPForm, isGPPString, "is not a GPP string"}
)

// form checks an optional string. An empty one says nothing, and passes.
func (c *checker) form(f *textForm, at *place, key string, s *string) {
	if s != nil && *s != "" {
		c.text(f, at, key, *s)
	}
}

func (c *checker) text(f *textForm, at *place, key, s string) {
	if c.severities[f.rule] != SeverityOff && !f.matches(s) {
		c.reportText(f.rule, at, key, s, f.complaint)
	}
}

func (c *checker) forms(f *textForm, at *place, key string, list []string) {
	if len(list) > 0 {
		c.texts(f, at, key, list)
	}
}

func (c *checker) texts(f *textForm, at *place, key string, list []string) {
	if c.severities[f.rule] == SeverityOff {
		return
	}
	for i, s := range list {
		if !f.matches(s) {
			c.reportText(f.rule, at.element(key, i), "", s, f.complaint)
		}
	}
}

// currency checks even an empty string, since that hides the default.
func (c *checker) currency(at *place, key string, s *string) {
	if s != nil {
		c.text(&currencyForm, at, key, *s)
	}
}

func (c *checker) language(at *place, code, tag *string) {
	c.form(&languageForm, at, "language", code)
	c.form(&languageTagForm, at, "langb", tag)
	if given(code) && given(tag) {
		c.report(ruleEitherOr, at, "langb", "should not be used with language")
	}
}

func (c *checker) categories(at *place, key string, list []string, taxonomy CategoryTaxonomy) {
	if len(list) > 0 {
		c.categoryIDs(at, key, list, taxonomy)
	}
}

func (c *checker) categoryIDs(at *place, key string, list []string, taxonomy CategoryTaxonomy) {
	switch {
	case taxonomy == CatTaxIABContent10:
		c.texts(&category1Form, at, key, list)
	case taxonomy < firstPrivateValue && categoryTaxonomyList.allows(taxonomy):
		c.texts(&laterIDForm, at, key, list)
	}
}

// byteClass is 1 at its members.
type byteClass [256]uint8

func alphanumericsAnd(others string) (class byteClass) {
	for _, b := range []byte("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz" + others) {
		class[b] = 1
	}
	return class
}

var (
	alphanumericBytes = alphanumericsAnd("")
	base64URLBytes    = alphanumericsAnd("-_")
	nameBytes         = alphanumericsAnd("-_.")
	gppBytes          = alphanumericsAnd("-_.~")
)

// holdsAll doesn't branch on the text: consent strings run to a kilobyte.
func (class *byteClass) holdsAll(s string) bool {
	all := uint8(1)
	for ; len(s) >= 8; s = s[8:] {
		all &= class[s[0]] & class[s[1]] & class[s[2]] & class[s[3]] &
			class[s[4]] & class[s[5]] & class[s[6]] & class[s[7]]
	}
	for i := range len(s) {
		all &= class[s[i]]
	}
	return all == 1
}

func allBetween(s string, low, high byte) bool {
	for i := range len(s) {
		if s[i] < low || s[i] > high {
			return false
		}
	}
	return true
}

func isDecimal(s string) bool { return s != "" && allBetween(s, '0', '9') }

func isThreeCapitals(s string) bool { return len(s) == 3 && allBetween(s, 'A', 'Z') }

func isLanguageCode(s string) bool { return len(s) == 2 && allBetween(s, 'a', 'z') }

// isLanguageTag checks the outline of BCP 47: a language, or the "x" or "i" of
// a private or old tag, and then subtags of up to eight letters and digits.
func isLanguageTag(s string) bool {
	language, rest, more := strings.Cut(s, "-")
	special := more && (equalFoldASCII(language, "x") || equalFoldASCII(language, "i"))
	if !special && (len(language) < 2 || len(language) > 3) {
		return false
	}
	for i := range len(language) {
		if b := lowerASCII(language[i]); b < 'a' || b > 'z' {
			return false
		}
	}
	for more {
		var subtag string
		subtag, rest, more = strings.Cut(rest, "-")
		if subtag == "" || len(subtag) > 8 || !alphanumericBytes.holdsAll(subtag) {
			return false
		}
	}
	return true
}

func isIPv4(s string) bool {
	addr, err := netip.ParseAddr(s)
	return err == nil && addr.Is4()
}

// isIPv6 refuses a zone, which means nothing to another host.
func isIPv6(s string) bool {
	if strings.Contains(s, "%") {
		return false
	}
	addr, err := netip.ParseAddr(s)
	return err == nil && addr.Is6()
}

// isCategory1 matches "IAB", a number from 1 to 26, and perhaps a dash and a number under 100.
func isCategory1(s string) bool {
	s, ok := strings.CutPrefix(s, "IAB")
	top, s := cutSmallNumber(s)
	if !ok || top < 1 || top > 26 {
		return false
	}
	if s == "" {
		return true
	}
	sub, rest := cutSmallNumber(s[1:])
	return s[0] == '-' && sub > 0 && rest == ""
}

// cutSmallNumber takes a number from 1 to 99 off the start of s, or returns 0.
func cutSmallNumber(s string) (n byte, rest string) {
	switch {
	case s == "" || s[0]-'1' > 8:
		return 0, s
	case len(s) == 1 || s[1]-'0' > 9:
		return s[0] - '0', s[1:]
	}
	return (s[0]-'0')*10 + s[1] - '0', s[2:]
}

// isLaterCategory catches only a mix-up: later taxonomies have IDs of no one shape.
func isLaterCategory(s string) bool { return s != "" && !isCategory1(s) }

const maxDomainLength = 253

// isDomain lets an international name pass, as it does any byte beyond ASCII.
func isDomain(s string) bool {
	dots, previous := 0, byte('.')
	for i := range len(s) {
		b := s[i]
		if b == '.' {
			if previous == '.' {
				return false
			}
			dots++
		} else if b < 0x80 && base64URLBytes[b] == 0 {
			return false
		}
		previous = b
	}
	return dots > 0 && previous != '.' && len(s) <= maxDomainLength
}

func isMCCMNC(s string) bool {
	return (len(s) == 6 || len(s) == 7) && isDecimal(s[:3]) && s[3] == '-' && isDecimal(s[4:])
}

// isTCFString matches URL-safe base64 in segments joined by dots. The first six
// bits are the version, and the fixed fields alone take 213 bits.
func isTCFString(s string) bool {
	const fixedFields = (213 + 5) / 6
	return len(s) >= fixedFields && s[0] == 'C' && nameBytes.holdsAll(s)
}

func isUSPrivacyString(s string) bool {
	answer := func(b byte) bool { return b == 'Y' || b == 'N' || b == '-' }
	return len(s) == 4 && s[0] == '1' && answer(s[1]) && answer(s[2]) && answer(s[3])
}

// isGPPString matches a header of type 3 ("D") and version 1 ("B"), and sections after tildes.
func isGPPString(s string) bool {
	return len(s) >= 4 && s[:2] == "DB" && gppBytes.holdsAll(s)
}

func isMajorMinor(s string) bool {
	major, minor, _ := strings.Cut(s, ".")
	return isDecimal(major) && isDecimal(minor)
}

func lowerASCII(b byte) byte {
	if 'A' <= b && b <= 'Z' {
		return b + 'a' - 'A'
	}
	return b
}

func equalFoldASCII(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) {
		if lowerASCII(a[i]) != lowerASCII(b[i]) {
			return false
		}
	}
	return true
}
