package rawjson

// A Cursor reads JSON text token by token, in one pass however deep it is nested.
// A token is a bracket, a key or a value without items. The commas, colons and
// white space between tokens are passed over. A copy of a Cursor marks its place.
//
//	c.Token() // the opening brace
//	for c.More() {
//		use(c.Key(), c.Value())
//	}
//	c.Token() // the closing brace
//
// It is meant for text that has been checked. On other text it still moves
// forward and never panics, and a token that does not end takes all the rest.
type Cursor struct {
	// Pos is the offset of the next token, or the length of the text after the last.
	Pos int
	// End is the offset just past what was read last.
	End int

	text []byte
}

// NewCursor returns a Cursor at the first token of text.
func NewCursor(text []byte) Cursor { return Cursor{Pos: SkipSpace(text, 0), text: text} }

// Peek returns the first byte of the next token, or 0 at the end of the text.
func (c *Cursor) Peek() byte {
	if uint(c.Pos) < uint(len(c.text)) {
		return c.text[c.Pos]
	}
	return 0
}

// More reports whether the innermost open object or array has another item.
func (c *Cursor) More() bool { return uint(c.Pos) < uint(len(c.text)) && c.text[c.Pos]|0x20 != '}' }

// Separator returns the comma or colon between what was read last and the next
// token, or 0 if there is none. A colon shows that a key was read.
func (c *Cursor) Separator() byte {
	for _, b := range c.text[c.End:c.Pos] {
		if b > ' ' {
			return b
		}
	}
	return 0
}

// Token reads the next token.
func (c *Cursor) Token() []byte {
	end := c.Pos + 1 // of a bracket, or of a byte that starts no token
	if first := c.Peek(); first == '"' {
		end = StringEnd(c.text, c.Pos)
	} else if isScalarByte(first) {
		end = ValueEnd(c.text, c.Pos)
	}
	return c.readTo(end)
}

// Key reads a key, and returns it as written, without its quotes. Compare it
// with [Equal] or [EqualFold].
func (c *Cursor) Key() []byte {
	key, _ := Inside(c.readTo(StringEnd(c.text, c.Pos)))
	return key
}

// Value reads the next value, with all that it holds.
func (c *Cursor) Value() []byte { return c.readTo(ValueEnd(c.text, c.Pos)) }

var betweenTokens = [256]bool{',': true, ':': true, ' ': true, '\n': true, '\t': true, '\r': true}

// readTo reads up to end, or all the rest if end is negative.
func (c *Cursor) readTo(end int) []byte {
	text := c.text
	end = int(min(uint(end), uint(len(text))))
	read := text[c.Pos:end:end]
	for c.End = end; end < len(text) && betweenTokens[text[end]]; {
		end++
	}
	c.Pos = end
	return read
}
