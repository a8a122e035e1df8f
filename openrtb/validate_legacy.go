package openrtb

import (
	"encoding/binary"

	"github.com/rtbench/rtbench/internal/rawjson"
)

func (c *checker) legacyRegs(at *place, ext []byte) {
	c.legacyKey(at, ext, "gdpr", "has moved to regs.gdpr")
	c.legacyKey(at, ext, "us_privacy", "has moved to regs.us_privacy")
	c.legacyKey(at, ext, "gpp", "has moved to regs.gpp")
	c.legacyKey(at, ext, "gpp_sid", "has moved to regs.gpp_sid")
}

func (c *checker) legacyUser(at *place, ext []byte) {
	c.legacyKey(at, ext, "consent", "has moved to user.consent")
	c.legacyKey(at, ext, "eids", "has moved to user.eids")
}

func (c *checker) legacySupplyChain(at *place, ext []byte) {
	c.legacyKey(at, ext, "schain", "has moved to source.schain")
}

func (c *checker) legacyRewarded(at *place, imp *Imp) {
}

func (c *checker) legacyKey(at *place, ext []byte, key, message string) {
	if mayMention(ext, key[:3]) && rawjson.LookupFold(ext, key) != nil {
		c.report(ruleLegacyLocation, at.member("ext"), key, message)
	}
}

// mayMention is false only if no key in text has the three given small letters
// in a row, in any case or spelling. It takes eight bytes a step, and so spares
// most exts a walk that costs as much as their decoding did. The letters must
// not be k or s, which have cases beyond ASCII.
func mayMention(text []byte, letters string) bool {
	const (
		ones   = 0x0101010101010101
		small  = 0x20 * ones // the bit that makes a letter small
		window = 8 + 2
	)
	if len(text) < window {
		return true
	}
	first, second, third := ones*uint64(letters[0]), ones*uint64(letters[1]), ones*uint64(letters[2])
	for i, last := 0, len(text)-window; i < last+8; i += 8 {
		w := text[min(i, last):][:window]
		a := binary.LittleEndian.Uint64(w) | small
		b := binary.LittleEndian.Uint64(w[1:]) | small
		c := binary.LittleEndian.Uint64(w[2:]) | small
		// Each has a zero byte where the letters, or a \u escape, start.
		word := (a ^ first) | (b ^ second) | (c ^ third)
		escape := (a ^ ('\\'*ones | small)) | (b ^ 'u'*ones)
		if ((word-ones)&^word|(escape-ones)&^escape)&(0x80*ones) != 0 {
			return true
		}
	}
	return false
}
