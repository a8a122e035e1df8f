// Package contender is the registry of the JSON libraries in the lab, one file
// for each. To add one, write its file and list it in All.
package contender

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/rtbench/rtbench/bench/internal/schema"
)

// Memory says what a decoded value depends on.
type Memory string

// The kinds of Memory.
const (
	Copying  Memory = "copying"   // on nothing: the input is free at once
	ZeroCopy Memory = "zero-copy" // on the input, into which its strings point
	Arena    Memory = "arena"     // on the decoder, until its next call
)

// Names that suites and reports refer to.
const (
	Std       = "encoding/json"
	StdV2     = "json/v2"
	Generated = "generated"
)

// A Contender is one library at one choice of settings.
type Contender struct {
	Name        string
	Module      string // empty for the standard library and for rtbench
	Settings    string
	Ours        bool
	Memory      Memory
	Unavailable string // why it cannot run here, if it cannot

	Decoders []Decoder
	Encoders []Encoder
	// EncodesWith names the contender whose Encoders go with these Decoders, if
	// this one has none of its own.
	EncodesWith string

	// The library's own streams of JSON values. Where they are nil, the lab splits
	// and joins lines itself.
	NewLogReader  func() LogReader
	StreamEncoder func(io.Writer) (write func(v any) error)
}

type (
	// A DecodeFunc returns a pointer to the decoded value, valid until its next call.
	DecodeFunc func(doc []byte) (any, error)
	// An EncodeFunc takes a pointer and returns JSON text, valid until its next call.
	EncodeFunc func(v any) ([]byte, error)
	// A LogReader calls visit for each entry of a JSON Lines log.
	LogReader func(r io.Reader, visit func(entry any)) error
)

// A Decoder decodes into one type. Each goroutine needs its own result of New.
type Decoder struct {
	Target *schema.Target
	New    func() DecodeFunc
}

// An Encoder encodes one type. Each goroutine needs its own result of New.
type Encoder struct {
	Target *schema.Target
	New    func() EncodeFunc
}

// All returns every contender.
var All = sync.OnceValue(func() []*Contender {
	return slices.Concat(
		encodingJSON(), jsonV2(), jsonIterator(), goccy(), easyJSON(), sonicJSON(), segmentio(),
		jsonParser(), fastJSON(), simdJSON(), rtbench(), generated(), dropIn(),
	)
})

// Named returns the contender of that name, in any letter case, or nil.
func Named(name string) *Contender {
	for _, c := range All() {
		if strings.EqualFold(c.Name, name) {
			return c
		}
	}
	return nil
}

// Select returns the named contenders in the order of All, or all if there are
// no names. "ours" and "peers" stand for those groups.
func Select(names []string) ([]*Contender, error) { return SelectFrom(All(), names) }

// SelectFrom is Select among other contenders.
func SelectFrom(all []*Contender, names []string) ([]*Contender, error) {
	if len(names) == 0 {
		return all, nil
	}
	for _, name := range names {
		if !slices.ContainsFunc(all, func(c *Contender) bool { return c.answersTo(name) }) {
			var known []string
			for _, c := range all {
				known = append(known, c.Name)
			}
			return nil, fmt.Errorf("no contender %q: choose from ours, peers, %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(c *Contender) bool { return !slices.ContainsFunc(names, c.answersTo) }), nil
}

func (c *Contender) answersTo(name string) bool {
	group := "peers"
	if c.Ours {
		group = "ours"
	}
	return strings.EqualFold(name, c.Name) || strings.EqualFold(name, group)
}

// DecodersOf returns c's decoders for a shape, one for each set of types.
func (c *Contender) DecodersOf(shape schema.Shape) []Decoder {
	return slices.DeleteFunc(slices.Clone(c.Decoders), func(d Decoder) bool { return d.Target.Shape != shape })
}

// EncodersOf returns c's own encoders for a shape, one for each set of types.
func (c *Contender) EncodersOf(shape schema.Shape) []Encoder {
	return slices.DeleteFunc(slices.Clone(c.Encoders), func(e Encoder) bool { return e.Target.Shape != shape })
}

// EncoderFor returns the encoder for what c decodes into target.
func (c *Contender) EncoderFor(target *schema.Target) (Encoder, bool) {
	if c.EncodesWith != "" {
		c = Named(c.EncodesWith)
	}
	for _, e := range c.Encoders {
		if e.Target == target {
			return e, true
		}
	}
	return Encoder{}, false
}

// SubsetOnly reports whether c needs mapping code, which the lab has for the
// subset alone.
func (c *Contender) SubsetOnly() bool {
	return len(c.Decoders) == 1 && c.Decoders[0].Target == schema.SubsetRequest
}
