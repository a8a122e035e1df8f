package protort

import (
	"encoding/binary"

	"github.com/rtbench/rtbench/jsonrt"
)

// A regrouper applies protobuf's rules for fields that come more than once: the
// parts of a message merge, lists join, and the last scalar or member of a oneof wins.
// It writes the same document with each message in one piece and each list in one
// run, which is never longer than the input. So the decoder needs none of these rules.
type regrouper struct {
	*reader
	out []byte

	sought, origin int // an offset in out, and where in the input that byte came from
}

// A piece is one occurrence of a message, without its tag and length.
type piece struct{ start, end int }

func (g *regrouper) run() (err *jsonrt.Error) {
	defer recoverInto(new(bool), &err)
	if g.out = g.out[:0]; g.out == nil {
		g.out = make([]byte, 0, len(g.text))
	}
	g.message(g.root, []piece{{0, len(g.text)}}, 1)
	return nil
}

// sourceOffset turns an offset in the output of run into one in the input.
func (g *regrouper) sourceOffset(offset int) int {
	if offset >= len(g.out) {
		return len(g.text)
	}
	g.sought = offset
	_ = g.run() // it has succeeded before
	return g.origin
}

// each visits the fields of a message that came in pieces.
func (g *regrouper) each(pieces []piece, depth int, visit func(item)) {
	for _, p := range pieces {
		for i := p.start; i < p.end; {
			it := g.cut(i, p.end, depth)
			visit(it)
			i = it.End
		}
	}
}

func (g *regrouper) message(m *Message, pieces []piece, depth int) {
	var present fieldSet
	var hasOverflow bool
	chosen, chosenAt := -1, 0 // the member of the oneof that wins, and from where
	g.each(pieces, depth, func(it item) {
		switch k := m.index(it.number()); {
		case k >= 0:
			g.expect(&m.Fields[k], it)
			present.add(k)
			if m.Fields[k].is(Oneof) && k != chosen {
				chosen, chosenAt = k, it.At
			}
		case it.number() == OverflowNumber && m != &Overflow:
			g.expect(&overflowField, it)
			hasOverflow = true
		default:
			g.copy(it)
		}
	})
	for k := range m.Fields {
		if f := &m.Fields[k]; present.has(k) && f.is(Oneof) {
			g.field(f, pieces, chosenAt, depth)
		} else if present.has(k) {
			g.field(f, pieces, 0, depth)
		}
	}
	if hasOverflow {
		g.field(&overflowField, pieces, 0, depth)
	}
}

// field writes what the occurrences of f amount to. Those before the offset from are
// only checked: a rival has replaced them.
func (g *regrouper) field(f *Field, pieces []piece, from, depth int) {
	var last item
	var parts int
	g.each(pieces, depth, func(it item) {
		switch {
		case it.number() != f.Number:
		case f.Kind == Nested && (f.is(Repeated) || it.At < from):
			mark := len(g.out)
			if g.nested(f, it, []piece{{it.Start, it.End}}, depth); it.At < from {
				g.out = g.out[:mark]
			}
		case f.is(Repeated):
			for i := it.Start; f.Kind < String && i < it.End; {
				_, i = g.number(f.Kind, it, i)
			}
			g.copy(it)
		case it.At >= from:
			if last = it; it.Start != it.End {
				parts++
			}
		}
	})
	switch {
	case !last.present():
	case f.Kind != Nested:
		g.copy(last)
	default:
		merged := make([]piece, 0, parts)
		g.each(pieces, depth, func(it item) {
			if it.number() == f.Number && it.At >= from && it.Start != it.End {
				merged = append(merged, piece{it.Start, it.End})
			}
		})
		g.nested(f, last, merged, depth)
	}
}

// nested writes the pieces as one field f, for which errors blame it.
func (g *regrouper) nested(f *Field, it item, pieces []piece, depth int) {
	if f != &overflowField {
		depth++
	}
	g.enter(it, depth)
	if len(g.out) <= g.sought {
		g.origin = it.At
	}
	// The length gets as many bytes as the pieces' total needs, so that nothing has to move.
	total := 0
	for _, p := range pieces {
		total += p.end - p.start
	}
	g.out = appendTag(g.out, f.Number, wireBytes)
	length := len(g.out)
	g.out = binary.AppendUvarint(g.out, uint64(total))
	start := len(g.out)
	g.message(f.Message, pieces, depth)
	for i, size := length, len(g.out)-start; i < start; i, size = i+1, size>>7 {
		g.out[i] = g.out[i]&0x80 | byte(size&0x7f)
	}
}

func (g *regrouper) copy(it item) {
	if len(g.out) <= g.sought {
		g.origin = min(it.At+g.sought-len(g.out), it.End)
	}
	g.out = append(g.out, g.text[it.At:it.End]...)
}
