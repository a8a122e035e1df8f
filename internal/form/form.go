// Package form checks the shapes of the strings that OpenRTB carries, such as
// country codes and domains. It knows no model, and a match allocates nothing.
package form

import (
	"net/netip"
	"strings"
)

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

// IsThreeCapitals matches the shape of an ISO 4217 currency or an ISO 3166-1 alpha-3 country.
func IsThreeCapitals(s string) bool { return len(s) == 3 && allBetween(s, 'A', 'Z') }

// IsLanguageCode matches the shape of an ISO 639-1 language.
func IsLanguageCode(s string) bool { return len(s) == 2 && allBetween(s, 'a', 'z') }

// IsLanguageTag checks the outline of BCP 47: a language, or the "x" or "i" of
// a private or old tag, and then subtags of up to eight letters and digits.
func IsLanguageTag(s string) bool {
	language, rest, more := strings.Cut(s, "-")
	special := more && (EqualFold(language, "x") || EqualFold(language, "i"))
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

// IsIPv4 matches four decimal numbers with dots.
func IsIPv4(s string) bool {
	addr, err := netip.ParseAddr(s)
	return err == nil && addr.Is4()
}

// IsIPv6 refuses a zone, which means nothing to another host.
func IsIPv6(s string) bool {
	if strings.Contains(s, "%") {
		return false
	}
	addr, err := netip.ParseAddr(s)
	return err == nil && addr.Is6()
}

// IsCategory1 matches "IAB", a number from 1 to 26, and perhaps a dash and a number under 100.
func IsCategory1(s string) bool {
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

// IsLaterCategory catches only a mix-up: later taxonomies have IDs of no one shape.
func IsLaterCategory(s string) bool { return s != "" && !IsCategory1(s) }

// MaxDomainLength is the most bytes that DNS allows in a name.
const MaxDomainLength = 253

// IsDomain lets an international name pass, as it does any byte beyond ASCII.
func IsDomain(s string) bool {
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
	return dots > 0 && previous != '.' && len(s) <= MaxDomainLength
}

// IsMCCMNC matches a mobile country code, a dash and a network code.
func IsMCCMNC(s string) bool {
	return (len(s) == 6 || len(s) == 7) && isDecimal(s[:3]) && s[3] == '-' && isDecimal(s[4:])
}

// IsTCF matches URL-safe base64 in segments joined by dots. The first six
// bits are the version, and the fixed fields alone take 213 bits.
func IsTCF(s string) bool {
	const fixedFields = (213 + 5) / 6
	return len(s) >= fixedFields && s[0] == 'C' && nameBytes.holdsAll(s)
}

// IsUSPrivacy matches a US Privacy string of version 1.
func IsUSPrivacy(s string) bool {
	answer := func(b byte) bool { return b == 'Y' || b == 'N' || b == '-' }
	return len(s) == 4 && s[0] == '1' && answer(s[1]) && answer(s[2]) && answer(s[3])
}

// IsGPP matches a header of type 3 ("D") and version 1 ("B"), and sections after tildes.
func IsGPP(s string) bool {
	return len(s) >= 4 && s[:2] == "DB" && gppBytes.holdsAll(s)
}

// IsMajorMinor matches a version such as "1.0".
func IsMajorMinor(s string) bool {
	major, minor, _ := strings.Cut(s, ".")
	return isDecimal(major) && isDecimal(minor)
}

func lowerASCII(b byte) byte {
	if 'A' <= b && b <= 'Z' {
		return b + 'a' - 'A'
	}
	return b
}

// EqualFold compares two texts in any case of ASCII letters.
func EqualFold[T string | []byte](a T, b string) bool {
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

// HasPrefixFold is strings.HasPrefix in any case of ASCII letters.
func HasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && EqualFold(s[:len(prefix)], prefix)
}

// HasSuffixFold is strings.HasSuffix in any case of ASCII letters.
func HasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && EqualFold(s[len(s)-len(suffix):], suffix)
}

// ToLower returns s with its ASCII letters in lower case.
func ToLower(s string) string {
	lower := []byte(s)
	for i, b := range lower {
		lower[i] = lowerASCII(b)
	}
	return string(lower)
}

// IsName reports whether s has only letters, digits, dashes, underscores and dots.
func IsName(s string) bool { return nameBytes.holdsAll(s) }

// Host returns the host of a URL, or a domain as it is, less any final dot.
func Host(s string) string {
	if !IsName(s) {
		s = strings.TrimSpace(s)
		if i := strings.IndexAny(s, "/?#"); i >= 0 && strings.HasPrefix(s[i:], "//") {
			s = s[i+len("//"):]
		}
		if i := strings.IndexAny(s, "/?#:"); i >= 0 {
			s = s[:i]
		}
	}
	return strings.TrimSuffix(s, ".")
}

// IsHostName is a quicker and looser [IsDomain], for the many names in a request.
// It catches a URL, a list or a single word.
func IsHostName(s string) bool {
	return IsName(s) && strings.IndexByte(s, '.') > 0 || IsDomain(s)
}

// IsURL matches text that starts with a scheme and "://", and goes on.
func IsURL(s string) bool {
	if len(s) > len("https://") && s[:len("https://")] == "https://" {
		return true
	}
	scheme, rest, _ := strings.Cut(s, "://")
	return scheme != "" && rest != "" && IsName(scheme)
}

// IsNoticeURL matches a URL that an exchange can call.
func IsNoticeURL(s string) bool {
	return IsURL(s) && (HasPrefixFold(s, "https:") || HasPrefixFold(s, "http:"))
}

// IsLink matches whatever a device can load or open without a base path: a URL
// of any scheme, such as data: or an app's own, or one that starts with "//".
func IsLink(s string) bool {
	scheme, rest, _ := strings.Cut(s, ":")
	return scheme != "" && rest != "" && !strings.ContainsAny(scheme, "/?#<\" ") || strings.HasPrefix(s, "//")
}

// IsMIMEType matches a type and a subtype with a slash between them.
func IsMIMEType(s string) bool {
	slash := strings.IndexByte(s, '/')
	return slash > 0 && slash < len(s)-1 && s[slash+1] != '/' && IsName(s[:slash])
}

// IsUSState matches two letters, alone or after the "US-" of ISO 3166-2.
func IsUSState(s string) bool {
	s = strings.TrimPrefix(s, "US-")
	return len(s) == 2 && lowerASCII(s[0])-'a' < 26 && lowerASCII(s[1])-'a' < 26
}

// IsCookieSafe matches printable ASCII without the space and the semicolon, which
// end a cookie's value. The spec names no alphabet, and allows quotation marks.
func IsCookieSafe(s string) bool { return allBetween(s, '!', '~') && !strings.Contains(s, ";") }
