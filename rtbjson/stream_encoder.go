package rtbjson

import (
	"bytes"
	"io"
)

// An Encoder writes values to a stream, as a json.Encoder does.
type Encoder struct {
	codec          *Codec
	w              io.Writer
	err            error // from w, after which nothing more is written
	escapeHTML     bool
	prefix, indent string
}

// NewEncoder returns an encoder that writes values to w.
func (c *Codec) NewEncoder(w io.Writer) *Encoder {
	return &Encoder{codec: c, w: w, escapeHTML: !c.config.NoHTMLEscape}
}

// Encode writes the JSON text of v and a newline, in one call of Write.
func (enc *Encoder) Encode(v any) error {
	if enc.err != nil {
		return enc.err
	}
	e := enc.codec.newEncoder(enc.escapeHTML)
	if err := e.encode(v); err != nil {
		return err
	}
	e.text = append(e.text, '\n')
	text := e.output()
	if enc.prefix != "" || enc.indent != "" {
		var indented bytes.Buffer
		if err := Indent(&indented, text, enc.prefix, enc.indent); err != nil {
			return err
		}
		text = indented.Bytes()
	}
	_, enc.err = enc.w.Write(text)
	e.release()
	return enc.err
}

// SetIndent has later values formatted as by [Indent]. Two empty strings turn that off.
func (enc *Encoder) SetIndent(prefix, indent string) { enc.prefix, enc.indent = prefix, indent }

// SetEscapeHTML says whether '<', '>' and '&' are escaped.
func (enc *Encoder) SetEscapeHTML(on bool) { enc.escapeHTML = on }
