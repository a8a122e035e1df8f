package generatedv1

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/big"
	"net/netip"
	"strconv"
	"strings"
	"time"
)

// Hooks holds types that have marshalers of their own.
type Hooks struct {
	Point    Point
	PointPtr *Point
	Points   []Point
	Colour   Colour
	Colours  []Colour
	ByColour map[Colour]Point
	Path     Path
	Shout    Shout
	Big      *big.Int
	Addr     netip.Addr
	ByCorner map[Corner]int
}

// Mixed reads itself as JSON, and writes itself as text.
type Mixed struct{ words []string }

// MarshalText joins the words.
func (m Mixed) MarshalText() ([]byte, error) { return []byte(strings.Join(m.words, " ")), nil }

// UnmarshalJSON splits a string.
func (m *Mixed) UnmarshalJSON(data []byte) error {
	var text string
	err := json.Unmarshal(data, &text)
	m.words = strings.Fields(text)
	return err
}

// Inbound only reads itself, into a field that JSON leaves out.
type Inbound struct{ length int }

// UnmarshalJSON counts the bytes.
func (in *Inbound) UnmarshalJSON(data []byte) error {
	in.length = len(data)
	return nil
}

// Private holds the types whose values the generator cannot see.
type Private struct {
	Mixed   Mixed
	Inbound Inbound
	Stamp   struct{ time.Time }
}

// Point is an array in JSON.
type Point struct{ X, Y int }

// MarshalJSON writes white space, which the encoder must drop.
func (p Point) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, "[\n%d, %d ]", p.X, p.Y), nil }

// UnmarshalJSON reads an array.
func (p *Point) UnmarshalJSON(text []byte) error {
	return json.Unmarshal(text, &[]any{&p.X, &p.Y})
}

// Colour is an integer with a text form.
type Colour uint8

// MarshalText writes "#ff".
func (c Colour) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "#%x", uint8(c)), nil }

// UnmarshalText reads "#ff".
func (c *Colour) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(strings.TrimPrefix(string(text), "#"), 16, 8)
	*c = Colour(n)
	return err
}

// Path is a struct that shares memory, with a text form.
type Path struct{ Steps []byte }

// MarshalText writes the steps in hexadecimal.
func (p *Path) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, p.Steps), nil }

// UnmarshalText reads what MarshalText writes.
func (p *Path) UnmarshalText(text []byte) (err error) {
	p.Steps, err = hex.AppendDecode(nil, text)
	return err
}

// Shout has a method for one direction only.
type Shout string

// MarshalText writes capitals.
func (s Shout) MarshalText() ([]byte, error) { return []byte(strings.ToUpper(string(s))), nil }

// Corner is a struct that serves as a map key.
type Corner struct{ Row, Column uint8 }

// MarshalText writes "1,2".
func (c Corner) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%d,%d", c.Row, c.Column), nil }

// UnmarshalText reads "1,2".
func (c *Corner) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "%d,%d", &c.Row, &c.Column)
	return err
}
