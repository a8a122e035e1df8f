package openrtb

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rtbench/rtbench/internal/rawjson"
)

// usualPathSteps is how long a path may be before its steps leave the stack.
const usualPathSteps = 8

// pathStep picks a member of an object or an element of an array.
type pathStep struct {
	key     string
	index   int
	isIndex bool
	anyCase bool // as for the decoder's known keys, of which the exact spelling wins
}

// matches reports whether the step picks an item. An element has a nil key.
func (s pathStep) matches(index int, key []byte) bool {
	switch {
	case key == nil:
		return s.isIndex && index == s.index
	case s.isIndex:
		return false
	case s.anyCase:
		return rawjson.EqualFold(key, s.key)
	}
	return rawjson.Equal(key, s.key)
}

// find returns the item that counts (nil if none), its index and the number of items.
func (s pathStep) find(text []byte) (value []byte, index, count int) {
	it := rawjson.Members(text)
	if s.isIndex {
		it = rawjson.Elements(text)
	}
	for foundExact := false; it.Next(); count++ {
		if !s.matches(count, it.Key()) {
			continue
		}
		if exact := !s.anyCase || rawjson.Equal(it.Key(), s.key); exact || !foundExact {
			value, index, foundExact = it.Value(), count, exact
		}
	}
	return value, index, count
}

func appendPathSteps(steps []pathStep, path string) ([]pathStep, error) {
	for rest := path; len(steps) == 0 || rest != ""; {
		step, size := cutPathStep(rest, len(steps) == 0)
		if size == 0 {
			return nil, fmt.Errorf(`want a key, [index] or ["key"] at byte %d of the path`, len(path)-len(rest))
		}
		steps, rest = append(steps, step), rest[size:]
	}
	return steps, nil
}

// cutPathStep returns the step that starts path and its size, which is 0 if it is malformed.
func cutPathStep(path string, first bool) (step pathStep, size int) {
	if strings.HasPrefix(path, `["`) {
		quoted, err := strconv.QuotedPrefix(path[1:])
		if err != nil || !strings.HasPrefix(path[1+len(quoted):], "]") {
			return step, 0
		}
		step.key, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
		return step, len(quoted) + len("[]")
	}
	if rest, ok := strings.CutPrefix(path, "["); ok {
		digits, _, closed := strings.Cut(rest, "]")
		index, err := strconv.ParseUint(digits, 10, strconv.IntSize-1)
		if err != nil || !closed {
			return step, 0
		}
		return pathStep{index: int(index), isIndex: true}, len(digits) + len("[]")
	}
	key, dotted := strings.CutPrefix(path, ".")
	if end := strings.IndexAny(key, ".[]"); end >= 0 {
		key = key[:end]
	}
	if key == "" || dotted == first {
		return step, 0
	}
	if dotted {
		size = len(".")
	}
	return pathStep{key: key}, size + len(key)
}

// formatPath writes steps after root, as appendPathSteps would read them.
func formatPath(root string, steps []pathStep) string {
	path := []byte(root)
	for _, step := range steps {
		switch quoted := strconv.Quote(step.key); {
		case step.isIndex:
			path = fmt.Appendf(path, "[%d]", step.index)
		case step.key == "" || strings.ContainsAny(quoted, `.[]\`):
			path = fmt.Appendf(path, "[%s]", quoted)
		default:
			path = append(append(path, '.'), step.key...)
		}
	}
	return string(path)
}
