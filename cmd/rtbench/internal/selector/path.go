package selector

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/rtbench/rtbench/internal/rawjson"
)

// A Column is a path, and the name that it has in the output.
type Column struct {
	Name  string
	steps []step
}

type step struct {
	kind  stepKind
	key   string
	index int
}

type stepKind uint8

const (
	member stepKind = iota
	element
	everyElement
)

// Parse reads a comma-separated list of paths, each with an optional "name="
// before it:
//
//	id, imp[0].banner.w, floors=imp[].bidfloor, ext["a.b"]
func Parse(list string) ([]Column, error) {
	var columns []Column
	names := map[string]bool{}
	for rest := list; ; {
		column, after, err := parseColumn(strings.TrimLeft(rest, " "))
		if err != nil {
			return nil, fmt.Errorf("bad path in %q, at byte %d: %w", list, len(list)-len(after)+1, err)
		}
		if names[column.Name] {
			return nil, fmt.Errorf("two columns are named %q", column.Name)
		}
		names[column.Name] = true
		columns = append(columns, column)
		if after == "" {
			return columns, nil
		}
		rest = after[len(","):]
	}
}

// parseColumn returns the text from the next comma on, or from an error.
func parseColumn(text string) (column Column, rest string, err error) {
	if name, after := cutKey(text); name != "" && strings.HasPrefix(after, "=") {
		column.Name, text = name, after[1:]
	}
	text = strings.TrimPrefix(text, ".") // as jq writes it
	for rest = text; ; {
		var s step
		switch first := column.steps == nil; {
		case strings.HasPrefix(rest, "["):
			s, rest, err = parseBracket(rest[1:])
		case first || strings.HasPrefix(rest, "."):
			if !first {
				rest = rest[1:]
			}
			if s.key, rest = cutKey(rest); s.key == "" {
				err = errors.New("want a key")
			}
		default:
			if column.Name == "" {
				column.Name = text[:len(text)-len(rest)]
			}
			if rest = strings.TrimLeft(rest, " "); rest != "" && rest[0] != ',' {
				err = errors.New(`want ".", "[" or ","`)
			}
			return column, rest, err
		}
		if err != nil {
			return column, rest, err
		}
		column.steps = append(column.steps, s)
	}
}

func cutKey(text string) (key, rest string) {
	if i := strings.IndexAny(text, `.[],=" `); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}

func parseBracket(text string) (s step, rest string, err error) {
	end := strings.IndexByte(text, ']')
	if strings.HasPrefix(text, `"`) {
		end = rawjson.StringEnd([]byte(text), 0)
	}
	if end < 0 || !strings.HasPrefix(text[end:], "]") {
		return s, text, errors.New(`want a closing "]"`)
	}
	inside, rest := text[:end], text[end+1:]
	if inside == "" || inside == "*" {
		return step{kind: everyElement}, rest, nil
	}
	if index, err := strconv.ParseUint(inside, 10, 31); err == nil {
		return step{kind: element, index: int(index)}, rest, nil
	}
	if inside[0] == '"' && json.Unmarshal([]byte(inside), &s.key) == nil {
		return s, rest, nil
	}
	return s, text, errors.New(`want [], an index from [0] up, or a quoted ["key"]`)
}
