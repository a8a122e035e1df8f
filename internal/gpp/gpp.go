// Package gpp reads the header of a Global Privacy Platform string, which lists
// the sections that follow it. It decodes no section.
package gpp

import (
	"errors"
	"math/bits"
	"strings"

	"github.com/rtbench/rtbench/internal/form"
)

// The sections that have a meaning here.
const (
	tcfSection       = 2
	headerSection    = 3
	integritySection = 4
	usPrivacySection = 6
)

// maxSection is far above the 27 IDs in use, and keeps [Sections] small.
const maxSection = 255

// Sections is a set of section IDs.
type Sections [(maxSection + 1) / 64]uint64

// Has reports whether the section is in the set.
func (s *Sections) Has(id int) bool { return uint(id) <= maxSection && s[id/64]>>(id%64)&1 == 1 }

// IsSignal reports whether an ID in gpp_sid calls for a section after the header.
// Consent platforms write -1 or 0 if none applies, and a header lists neither
// itself nor the signal integrity section.
func IsSignal(id int) bool { return id > 0 && id != headerSection && id != integritySection }

// Each error completes a sentence that starts with the string.
var (
	errHeader    = errors.New("has a header that can't be read")
	errTooFew    = errors.New("has fewer sections than its header lists")
	errTooMany   = errors.New("has more sections than its header lists")
	errTCF       = errors.New("has a section 2 that is not a TCF version 2 string")
	errUSPrivacy = errors.New("has a section 6 that is not a US Privacy string")
)

// Read returns the sections that the header of a GPP string lists, and checks
// that just those follow. If only that check fails, the set is still whole.
func Read(text string) (listed Sections, whole bool, err error) {
	header, rest, more := strings.Cut(text, "~")
	if !readHeader(header, &listed) {
		return listed, false, errHeader
	}
	for word, ids := range listed {
		for ; ids != 0; ids &= ids - 1 {
			var section string
			section, rest, more = strings.Cut(rest, "~")
			switch id := word*64 + bits.TrailingZeros64(ids); {
			case section == "":
				return listed, true, errTooFew
			case id == tcfSection && !form.IsTCF(section):
				return listed, true, errTCF
			case id == usPrivacySection && !form.IsUSPrivacy(section):
				return listed, true, errUSPrivacy
			}
		}
	}
	if more {
		return listed, true, errTooMany
	}
	return listed, true, nil
}

// readHeader reads a type, a version, a count, and that many IDs or runs of
// IDs. Each number is the distance from the ID before it.
func readHeader(header string, listed *Sections) bool {
	r := bitReader{text: header}
	if r.number(6) != headerSection || r.number(6) != 1 {
		return false
	}
	last := 0
	for range r.number(12) {
		isRun := r.number(1) == 1
		first := last + r.fibonacci()
		if last = first; isRun {
			last += r.fibonacci()
		}
		if r.failed || last > maxSection {
			return false
		}
		for id := first; id <= last; id++ {
			listed[id/64] |= 1 << (id % 64)
		}
	}
	return !r.failed
}

// bitReader reads six bits from each character of URL-safe base64.
type bitReader struct {
	text   string
	held   uint32 // its lowest bits are those that were decoded but not yet read
	left   uint   // how many those are
	failed bool
}

const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

// digits holds each character's place in the alphabet, or -1.
var digits = func() (table [256]int8) {
	for c := range table {
		table[c] = int8(strings.IndexByte(alphabet, byte(c)))
	}
	return table
}()

// number reads up to 12 bits. At the end of the text, or at a foreign character, it returns 0.
func (r *bitReader) number(width uint) int {
	for ; r.left < width; r.left += 6 {
		if r.text == "" || digits[r.text[0]] < 0 {
			r.failed = true
			return 0
		}
		r.held, r.text = r.held<<6|uint32(digits[r.text[0]]), r.text[1:]
	}
	r.left -= width
	return int(r.held >> r.left & (1<<width - 1))
}

// fibonacci reads bits that stand for 1, 2, 3, 5, 8 and so on, up to two ones in a row.
func (r *bitReader) fibonacci() (n int) {
	previous := 0
	for weight, next := 1, 2; weight <= 2*maxSection; weight, next = next, weight+next {
		bit := r.number(1)
		if bit&previous == 1 {
			return n
		}
		n, previous = n+bit*weight, bit
	}
	r.failed = true
	return 0
}
