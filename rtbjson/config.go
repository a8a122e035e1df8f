package rtbjson

import (
	"math"
	"reflect"

	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/jsonrt"
)

// Config lists the ways in which a [Codec] departs from encoding/json. The zero
// value has none.
type Config struct {
	// Repairs holds the kinds of repair to make. Input that needs another kind is
	// treated as encoding/json treats it. Any repair implies PathErrors.
	Repairs jsonrt.RepairSet
	// Tags, if set, returns the rtb tag of a field that has none of its own, such as
	// "measure" or "csv". The field is declared in the struct type owner. It is called
	// once for each field, and must not use the Codec.
	Tags func(owner reflect.Type, field reflect.StructField) string

	// PathErrors makes every fault in a document or a value a [*jsonrt.Error], which
	// names its place. Decoding then stops at the first fault.
	PathErrors bool

	// MaxBytes limits the length of a document. Zero means no limit.
	MaxBytes int
	// MaxDepth limits the nesting of objects and arrays. Zero and anything above
	// 10,000 mean 10,000, which is encoding/json's limit.
	MaxDepth int
	// MaxMemory limits the bytes that decoding allocates, beside those of strings and
	// raw messages, which the input bounds. Zero means no limit.
	MaxMemory int

	// UseNumber decodes a number in an interface as a [Number], and not as a float64.
	UseNumber bool
	// DisallowUnknownFields makes a key that a struct lacks an error.
	DisallowUnknownFields bool
	// NoHTMLEscape writes '<', '>' and '&' as they are.
	NoHTMLEscape bool
}

// A Codec decodes and encodes by one [Config]. It keeps a plan for each type that it
// has met, so make it once, with [New]. It is safe for concurrent use.
type Codec struct {
	config  Config
	options jsonrt.Options

	decodePlans planCache[decodeRoot]
	encodePlans planCache[encodePlan]
	decodeMaker decodePlanner // guarded by the lock of decodePlans
	encodeMaker encodePlanner // guarded by the lock of encodePlans

	decoders mem.Pool[decoder]
}

// tolerated returns the kinds of repair for input that encoding/json takes too.
func tolerated() jsonrt.RepairSet {
	return jsonrt.RepairSetOf(jsonrt.RepairKeyCase, jsonrt.RepairDuplicateKey, jsonrt.RepairInvalidUnicode, jsonrt.RepairNullElement)
}

// New returns a Codec for config.
func New(config Config) *Codec {
	config.PathErrors = config.PathErrors || config.Repairs != 0
	config.MaxMemory = orUnlimited(config.MaxMemory)
	c := &Codec{config: config, options: jsonrt.Options{
		Refuse:    jsonrt.AllRepairs() &^ config.Repairs &^ tolerated(),
		MaxBytes:  orUnlimited(config.MaxBytes),
		MaxDepth:  orUnlimited(config.MaxDepth),
		MaxMemory: math.MaxInt, // the lexer holds only scratch text
	}}
	c.decodeMaker.config = &c.config
	c.decodePlans.make = c.decodeMaker.root
	c.encodePlans.make = c.encodeMaker.root
	return c
}

func orUnlimited(limit int) int {
	if limit <= 0 {
		return math.MaxInt
	}
	return limit
}
