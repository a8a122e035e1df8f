package native

import (
	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/jsonrt"
)

// ParseRequest decodes native request markup: the object itself, the object
// inside a {"native":...} wrapper, or either as a JSON string with its quotes.
// The result is the caller's, and shares nothing with text. An error is a
// [*jsonrt.Error].
func ParseRequest[Text ~string | ~[]byte](text Text) (*Request, error) {
	p := takeParser(text)
	defer parsers.Put(p)
	req, outer, err := decodeMarkup(p.text, p.request)
	if err != nil {
		return nil, err
	}
	req = req.Clone()
	req.Wrapper = emptiedWrapper(outer)
	return req, nil
}

// ParseResponse is [ParseRequest] for response markup.
func ParseResponse[Text ~string | ~[]byte](text Text) (*Response, error) {
	p := takeParser(text)
	defer parsers.Put(p)
	resp, outer, err := decodeMarkup(p.text, p.response)
	if err != nil {
		return nil, err
	}
	resp = resp.Clone()
	resp.Wrapper = emptiedWrapper(outer)
	return resp, nil
}

// CheckRequest returns the error that [ParseRequest] would, without building a
// result. A sound object, wrapped or not, costs no allocation.
func CheckRequest(text string) error {
	p := takeParser(text)
	defer parsers.Put(p)
	// Markup with assets of its own is no wrapper, which spares most a second pass.
	if req, err := p.request(p.text); err == nil && len(req.Assets) > 0 {
		return nil
	}
	_, _, err := decodeMarkup(p.text, p.request)
	return err
}

// parser is the memory that one call borrows.
type parser struct {
	text  []byte
	arena requestArena
}

var (
	parsers        = mem.Pool[parser]{Retired: (*parser).retired}
	defaultOptions jsonrt.Options
)

func (p *parser) retired(n int) bool { return cap(p.text) > mem.Kept || p.arena.Retired(n) }

// takeParser returns a parser that holds a copy of text.
func takeParser[Text ~string | ~[]byte](text Text) *parser {
	p := parsers.Take(len(text))
	p.text = append(p.text[:0], text...)
	return p
}

func (p *parser) request(text []byte) (*Request, error) {
	return p.arena.readRequest(text, &defaultOptions)
}

func (p *parser) response(text []byte) (*Response, error) {
	return p.arena.readResponse(text, &defaultOptions)
}
