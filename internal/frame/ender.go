package frame

import "math"

// An Ender finds the end of an object or array whose text arrives in pieces. It reads
// each byte once, and checks the order of the tokens but not their spelling.
type Ender struct{ scanner scanner }

// Reset readies e for another value.
func (e *Ender) Reset() { e.scanner.reset() }

// End returns the length of the value that starts text, which must begin with the text
// of the last call. If that is 0, more says whether further text could end the value.
func (e *Ender) End(text []byte) (length int, more bool) {
	const maxDepth = 10000 // that of every decoder here
	switch e.scanner.scan(text, math.MaxInt) {
	case closed:
		return e.scanner.pos, false
	case open:
		return 0, len(e.scanner.closers) <= maxDepth
	}
	return 0, false
}
