package jsonrt

import (
	"encoding/json"
	"strings"

	"github.com/rtbench/rtbench/internal/mem"
)

// Cloner holds the memory of a deep copy. Generated code first counts what the
// copy needs, then calls [Cloner.Allocate], then copies.
type Cloner struct {
	Bytes   Batch[byte]
	Strings Batch[string]
	Ints    Batch[int]
	Floats  Batch[float64]

	// Text that lies in from is not copied: it is found at the same offset in to.
	from, to []byte
	sharing  bool // strings are not copied at all
}

// Allocate makes one allocation for all that holds no pointers.
func (c *Cloner) Allocate() {
	floats, ints, bytes := mem.Carve(c.Floats.Want, c.Ints.Want, c.Bytes.Want)
	c.Floats.memory().Supply(floats)
	c.Ints.memory().Supply(ints)
	c.Bytes.memory().Supply(bytes)
}

// Reuse prepares for a copy that overwrites the last one, and shares its strings
// with the original. Such a copy needs no counting.
func (c *Cloner) Reuse() {
	c.Bytes.Reuse()
	c.Strings.Reuse()
	c.Ints.Reuse()
	c.Floats.Reuse()
	c.sharing = true
}

// MostlyUnescaped reports whether so much of the value that r has read lies outside
// the input that copying its strings one by one takes less memory than [Cloner.Detach].
func (r *Reader) MostlyUnescaped() bool { return r.arena.Text.Used > r.size/2 }

// Detach prepares to copy the value that r has just read from data; the slabs
// have the counts. If share is set, the copy's text points into data where it can.
func (c *Cloner) Detach(r *Reader, data []byte, share bool) {
	c.Strings.Want, c.Ints.Want, c.Floats.Want = r.arena.Strings.Used, r.arena.Ints.Used, r.arena.Floats.Used
	c.Bytes.Want = r.arena.Text.Used
	c.from, c.to = r.buffer[:r.size], data
	if share {
		c.Allocate()
		return
	}
	c.Bytes.Want += len(data)
	c.Allocate()
	c.to = c.Bytes.Slice(c.from) // data may have been part of the last result, and is gone then
}

// String copies s.
func (c *Cloner) String(s string) string {
	if moved, ok := c.relocate(s); ok {
		return moved
	}
	return c.copyString(s)
}

// relocate returns the copy of s, if that needs no new bytes.
func (c *Cloner) relocate(s string) (string, bool) {
	if at := offsetIn(c.from, s); at < uintptr(len(c.from)) {
		return stringAt(c.to, at, len(s)), true
	}
	return s, c.sharing
}

func (c *Cloner) copyString(s string) string {
	switch {
	case s != "":
		copied := c.Bytes.memory().Take(len(s))
		copy(copied, s)
		return mem.AsString(copied)
	case IsMissing(s):
		return s
	default:
		return ""
	}
}

// Raw copies b, which is not nil.
func (c *Cloner) Raw(b []byte) []byte {
	if at := offsetIn(c.from, mem.AsString(b)); at < uintptr(len(c.from)) {
		end := at + uintptr(len(b))
		return c.to[at:end:end]
	}
	return c.Bytes.Slice(b)
}

// StringPtr copies *p.
func (c *Cloner) StringPtr(p *string) *string {
	s, ok := c.relocate(*p)
	if !ok {
		s = c.copyString(s)
	}
	copied := c.Strings.memory().Next()
	*copied = s
	return copied
}

// CountStrings counts what [Cloner.StringSlice] needs.
func (c *Cloner) CountStrings(values []string) {
	c.Strings.Want += len(values)
	for _, s := range values {
		c.Bytes.Want += len(s)
	}
}

// StringSlice copies values, which is not nil.
func (c *Cloner) StringSlice(values []string) []string {
	if len(values) == 0 {
		return []string{}
	}
	copied := c.Strings.memory().Take(len(values))
	for i, s := range values {
		moved, ok := c.relocate(s)
		if !ok {
			moved = c.copyString(s)
		}
		copied[i] = moved
	}
	return copied
}

// CloneIntPtr copies *p.
func CloneIntPtr[T ~int](c *Cloner, p *T) *T {
	copied := c.Ints.memory().Next()
	*copied = int(*p)
	return intAs[T](copied)
}

// CloneInts copies values, which is not nil.
func CloneInts[T ~int](c *Cloner, values []T) []T {
	if len(values) == 0 {
		return []T{}
	}
	copied := intsAs[T](c.Ints.memory().Take(len(values)))
	copy(copied, values)
	return copied
}

// CloneAny copies the kinds of value that [Reader.Any] makes, and shares any other.
func CloneAny(v any) any {
	switch v := v.(type) {
	case string:
		return strings.Clone(v)
	case []any:
		if v != nil {
			copied := make([]any, len(v))
			for i, element := range v {
				copied[i] = CloneAny(element)
			}
			return copied
		}
	case map[string]any:
		if v != nil {
			copied := make(map[string]any, len(v))
			for key, member := range v {
				copied[strings.Clone(key)] = CloneAny(member)
			}
			return copied
		}
	}
	return v
}

// CloneMarshaled replaces *v by a copy made through its own marshalers. It leaves
// *v alone if the copy would differ.
func CloneMarshaled[T any](v *T) {
	copied := new(T)
	if text, err := json.Marshal(v); err == nil && json.Unmarshal(text, copied) == nil && EqualAny(v, copied) {
		*v = *copied
	}
}
