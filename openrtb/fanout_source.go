package openrtb

import (
	"encoding/json"
	"fmt"

	"github.com/rtbench/rtbench/internal/rawjson"
)

// requestExt returns the variant's ext, and whether a supply chain lies in it, as in OpenRTB 2.4.
func (f *fanOut) requestExt() (ext json.RawMessage, hasChain bool) {
	if ext = f.variant.Ext; ext != nil {
		return ext, movedSChain.places[1].isIn(ext)
	}
	return f.req.Ext, f.chainInExt
}

func (f *fanOut) source(dst []byte) ([]byte, error) {
	if node := f.variant.SChainNode; node != nil {
		return f.sourceWithNode(dst, node)
	}
	switch ext, hasChain := f.requestExt(); {
	case hasChain:
		return f.sourceOrExt(dst, ext, runSource)
	case f.req.Source == nil:
		return dst, nil
	}
	return f.share(dst, runSource, 0, func(dst []byte) ([]byte, error) { return f.sourceOrExt(dst, nil, runSource) })
}

// sourceOrExt works out the source and the request's ext together, since a supply
// chain may move between them, and appends the one that is wanted.
func (f *fanOut) sourceOrExt(dst []byte, ext json.RawMessage, wanted run) ([]byte, error) {
	f.edited.source = valueOrZero(f.req.Source)
	part := BidRequest{Source: &f.edited.source, Ext: ext}
	if f.converts(raise) {
		_ = f.converter.supplyChain(part.Source, &part.Ext)
	}
	if f.req.Source == nil && part.Source.SChain == nil {
		part.Source = nil
	}
	if f.redactRequest(&part); part.Source != nil && f.converts(lower) {
		_ = f.converter.supplyChain(part.Source, &part.Ext)
	}
	if wanted == runSource {
		part.Ext = nil
	} else {
		part.Source = nil
	}
	return appendRequestRun(dst, &part)
}

// sourceWithNode appends the source with one more node in its chain. The text
// before that node and the text after it are shared.
func (f *fanOut) sourceWithNode(dst []byte, node *SupplyChainNode) (_ []byte, err error) {
	if dst, err = f.share(dst, runBeforeNode, 0, f.beforeNode); err != nil {
		return dst, err
	}
	if dst[len(dst)-1] != '[' {
		dst = append(dst, ',')
	}
	own := *node
	if walk := func() { f.redactor.walkSupplyChainNode(&own, aboutOther) }; f.redactor.chose(chooseAnything) && f.affects(walk) {
		f.cloner.deepenSupplyChainNode(&own)
		walk()
	}
	if dst, err = (bidRequestEncoder{}).appendSupplyChainNode(dst, &own); err != nil {
		return dst, fmt.Errorf("its SChainNode: %w", err)
	}
	return append(dst, f.find(runBeforeNode, 0).rest...), nil
}

// incomplete is the flag of a chain that starts with the variant's node. It is never written to.
var incomplete = 0

// beforeNode appends the source up to the end of its chain's last node, and leaves the rest in f.rest.
func (f *fanOut) beforeNode(dst []byte) ([]byte, error) {
	source, chain := &f.edited.source, &f.edited.chain
	*source, *chain = valueOrZero(f.req.Source), SupplyChain{Complete: &incomplete, Ver: "1.0"}
	if upstream, err := f.reader.SupplyChain(f.req); err == nil && upstream != nil {
		*chain = *upstream
	}
	if source.SChain = chain; chain.Nodes == nil {
		chain.Nodes = []SupplyChainNode{}
	}
	if place := &movedSChain.places[0]; place.isIn(source.Ext) {
		source.Ext = f.converter.without(source.Ext, place)
	}

	part, path := BidRequest{Source: source}, []string{"schain", "nodes"}
	if f.redactRequest(&part); f.converts(lower) && f.converter.supplyChain(part.Source, &part.Ext) == nil {
		path = []string{"ext", "schain", "nodes"}
	}
	start := len(dst) + len(`,"source":`)
	dst, err := appendRequestRun(dst, &part)
	if err != nil {
		return dst, err
	}
	end := start + endOfList(dst[start:], path)
	f.rest = f.memory.raw(dst[end:])
	return dst[:end], nil
}

// endOfList returns the offset of the closing bracket of the array at path in compact text.
func endOfList(text []byte, path []string) int {
	c := rawjson.NewCursor(text)
	for _, key := range path {
		for c.Token(); c.More() && string(c.Key()) != key; {
			c.Value()
		}
	}
	c.Value()
	return c.End - len("]")
}
