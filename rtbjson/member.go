package rtbjson

import (
	"encoding/binary"
	"math/bits"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/rtbench/rtbench/jsonrt"
)

// A member is a field of a struct as the decoder sees it. What the usual path reads comes first.
type member struct {
	head       [2]uint64 // the first 16 bytes of the key, and then zeros
	length     int       // of the key
	offset     uintptr
	bit        uint64 // its bit in [keysSeen], or 0 if no repair asks which keys came
	plan       *decodePlan
	sibling    *member // the next with the same hash
	op         decodeOp
	roundabout bool // only [decoder.unusualMember] can store it
	flags      jsonrt.Flags

	field  *field
	parent reflect.Type // the struct that is being decoded
}

const (
	headSize  = 16
	lowerCase = 0x2020202020202020 // the bit in which the two cases of a letter differ
)

// headMasks keeps as many bytes of a head as the key has.
var headMasks = func() (masks [headSize + 1][2]uint64) {
	for n := range masks {
		masks[n] = headOf(strings.Repeat("\xff", n))
	}
	return masks
}()

func headOf(key string) [2]uint64 {
	var head [headSize]byte
	copy(head[:], key)
	return [2]uint64{binary.LittleEndian.Uint64(head[:]), binary.LittleEndian.Uint64(head[8:])}
}

// A memberTable finds a member by its key. It is a hash table and not a guess at the
// next key, so it is as fast for each order of keys, and nothing in it is ever written.
type memberTable struct {
	slots      []*member
	multiplier uint64
	shift      uint8
	ascii      bool // all keys are, so a key in another case has the same hash or is not ASCII
	list       []member
}

// slot hashes a key by its length and its first eight bytes, whatever their case.
func (t *memberTable) slot(firstWord uint64, length int) **member {
	return &t.slots[(firstWord|lowerCase+uint64(length))*t.multiplier>>(t.shift&63)]
}

// lacks reports whether it is sure that no member has such an ASCII key, in any case.
func (t *memberTable) lacks(firstWord uint64, length int) bool {
	for m := *t.slot(firstWord, length); m != nil; m = m.sibling {
		if m.length == length && m.head[0]|lowerCase == firstWord|lowerCase {
			return false
		}
	}
	return t.ascii
}

func newMemberTable(list []member) memberTable {
	slotBits := bits.Len(uint(len(list))) + 2
	t := memberTable{slots: make([]*member, 1<<slotBits), shift: uint8(64 - slotBits), ascii: true, list: list}
	for i := range list {
		m := &list[i]
		m.head, m.length = headOf(m.field.key), len(m.field.key)
		t.ascii = t.ascii && isASCII(m.field.key)
	}

	// Any multiplier is correct. A few are tried, for one that leaves the chains short.
	const first, step, tries = 0x9e3779b97f4a7c15, 0xd1342543de82ef95, 24
	best, fewest := uint64(0), len(list)+1
	for try, multiplier := 0, uint64(first); try < tries && fewest > 0; try, multiplier = try+1, multiplier*step {
		if collisions := t.fill(multiplier); collisions < fewest {
			best, fewest = multiplier, collisions
		}
	}
	t.fill(best)
	return t
}

// fill chains the members in the order of their fields, and counts the collisions.
func (t *memberTable) fill(multiplier uint64) (collisions int) {
	t.multiplier = multiplier
	clear(t.slots)
	for i := len(t.list) - 1; i >= 0; i-- {
		m := &t.list[i]
		slot := t.slot(m.head[0], m.length)
		if m.sibling, *slot = *slot, m; m.sibling != nil {
			collisions++
		}
	}
	return collisions
}

// find returns the member with that key, or else the first that has it in another case.
func (t *memberTable) find(key string) (found *member, exact bool) {
	matches := func(m *member) bool {
		if found == nil && strings.EqualFold(m.field.key, key) {
			found = m
		}
		return m.field.key == key
	}
	if t.ascii && isASCII(key) {
		for m := *t.slot(headOf(key)[0], len(key)); m != nil; m = m.sibling {
			if matches(m) {
				return m, true
			}
		}
		return found, false
	}
	for i := range t.list {
		if matches(&t.list[i]) {
			return &t.list[i], true
		}
	}
	return found, false
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
