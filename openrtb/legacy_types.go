package openrtb

import (
	"strings"

	"github.com/rtbench/rtbench/jsonrt"
)

// presence says how much a value tells. The higher of two wins.
type presence uint8

const (
	absent presence = iota
	empty           // such as "" or [], which senders write for "I don't know"
	filled
)

func presenceIf(isSet, isFilled bool) presence {
	switch {
	case !isSet:
		return absent
	case !isFilled:
		return empty
	}
	return filled
}

// A movedType is what the table of moved fields must know about the type of one.
type movedType[T any] struct {
	presence func(T) presence
	decode   func(a *arena, i int) (T, int)
	// These two are called only with a value that is not absent.
	clone  func(T) T
	encode func(dst []byte, v T) ([]byte, error)
}

var flagType = movedType[*int]{
	presence: func(v *int) presence { return presenceIf(v != nil, true) },
	decode:   func(a *arena, i int) (*int, int) { return jsonrt.IntPtr[int](&a.Reader, i, 0) },
	clone:    func(v *int) *int { return new(*v) },
	encode:   func(dst []byte, v *int) ([]byte, error) { return jsonrt.AppendInt(dst, int64(*v)), nil },
}

var stringType = movedType[*string]{
	presence: func(v *string) presence { return presenceIf(v != nil, strings.TrimSpace(valueOrZero(v)) != "") },
	decode:   func(a *arena, i int) (*string, int) { return a.StringPtr(i, 0) },
	clone:    func(v *string) *string { return new(strings.Clone(*v)) },
	encode:   func(dst []byte, v *string) ([]byte, error) { return jsonrt.AppendString(dst, *v), nil },
}

var sectionsType = movedType[[]int]{
	presence: func(v []int) presence { return presenceIf(v != nil, len(v) > 0) },
	decode: func(a *arena, i int) ([]int, int) {
		return jsonrt.Ints[int](&a.Reader, i, jsonrt.CSV|jsonrt.Underscore)
	},
	clone:  func(v []int) []int { return append([]int{}, v...) },
	encode: func(dst []byte, v []int) ([]byte, error) { return jsonrt.AppendInts(dst, v), nil },
}

var eidsType = movedType[[]EID]{
	presence: func(v []EID) presence { return presenceIf(v != nil, len(v) > 0) },
	decode:   (*arena).decodeEIDSlice,
	clone: func(v []EID) []EID {
		var c bidRequestCloner
		c.countEIDSlice(&v)
		c.Allocate()
		c.deepenEIDSlice(&v)
		return v
	},
	encode: func(dst []byte, v []EID) ([]byte, error) { return bidRequestEncoder{}.appendEIDSlice(dst, &v) },
}

var chainType = movedType[*SupplyChain]{
	presence: func(v *SupplyChain) presence { return presenceIf(v != nil, len(v.GetNodes()) > 0) },
	decode:   (*arena).decodeSupplyChainPtr,
	clone: func(v *SupplyChain) *SupplyChain {
		var c bidRequestCloner
		c.countSupplyChain(v)
		c.Allocate()
		v = new(*v)
		c.deepenSupplyChain(v)
		return v
	},
	encode: bidRequestEncoder{}.appendSupplyChain,
}
