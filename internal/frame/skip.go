package frame

// A skipper finds the end of a damaged or oversized record, in constant memory.
// Brackets can't be trusted there, so it also goes by the layout: a record on
// one line ends with that line, and an indented one at the margin where it began.
type skipper struct {
	fault   int // how many of the coming bytes are known to be in place
	margin  int // the indent of the record's first line
	inArray bool

	layout            layout
	depth             int
	last              byte // the last byte outside strings that is not white space
	inString, escaped bool
	indent            int
	blank             bool // only white space and commas so far, on a later line
}

type layout uint8

const (
	oneLine  layout = iota // as far as is known
	indented               // later lines lie deeper than the first
	flat                   // later lines do not
)

// skip consumes text up to the start of whatever follows the record, and
// reports whether it found that. If not, call it again with the text after.
func (s *skipper) skip(text []byte) (n int, ended bool) {
	for i, c := range text {
		switch {
		case c == '\n':
			s.inString, s.escaped, s.indent, s.blank = false, false, 0, true
		case s.escaped:
			s.escaped = false
		case s.inString:
			s.inString, s.escaped = c != '"', c == '\\'
		case s.blank && (isSpace(c) || c == ','):
			s.indent++
		case isSpace(c):
		case s.blank && s.lineEnds(c, s.fault-i), !s.blank && s.tokenEnds(c):
			return i, true
		default:
			s.take(c)
		}
	}
	s.fault = max(-1, s.fault-len(text))
	return len(text), false
}

func (s *skipper) take(c byte) {
	switch c {
	case '"':
		s.inString = true
	case '{', '[':
		s.depth++
	case '}', ']':
		s.depth = max(0, s.depth-1)
	}
	s.last, s.blank = c, false
}

// tokenEnds reports whether c, within a line, follows the record.
func (s *skipper) tokenEnds(c byte) bool {
	switch {
	case s.depth > 0 || s.last == 0 || s.layout == indented && s.indent > s.margin:
		return false
	case s.inArray:
		return c == '{' && s.last == ',' || c == ']'
	}
	return c == '{' && s.last == '}'
}

// lineEnds reports whether a line that starts with c, toFault bytes before the
// fault, follows the record. The second line settles the layout.
func (s *skipper) lineEnds(c byte, toFault int) bool {
	deeper, inPlace := s.indent > s.margin, toFault > 0
	if s.layout == oneLine {
		switch {
		case s.depth == 0:
			return true
		case deeper && (inPlace || c == '"' || s.last == '{' && c != '{'):
			s.layout = indented
		case inPlace && (c == '"' || c == '}' || c == ']'):
			s.layout = flat
		default:
			return true
		}
	}
	switch {
	case s.layout == indented && deeper:
		return false
	case c == '}':
		if s.layout == indented {
			s.depth = 1
		}
		return false
	case c == ']':
		return s.inArray && (s.depth == 0 || s.layout == indented && s.indent < s.margin)
	case c == '{' && !deeper:
		nested := s.last == '[' || s.last == ',' || s.last == ':'
		return s.layout == indented || s.depth == 0 || !nested || toFault == 0
	}
	return s.depth == 0 || c == '[' && s.layout == indented
}
