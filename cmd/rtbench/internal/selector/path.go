package selector

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rtbench/rtbench/internal/jsonpath"
)

// A Column is one or more paths, and the name that they have in the output. Its
// value is that of the first path which has one.
type Column struct {
	Name  string
	Paths []jsonpath.Path
}

// Parse reads a comma-separated list of columns, each with an optional "name="
// before it:
//
//	id, floors=imp[].bidfloor, ext["a.b"], site.domain or app.bundle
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
	if i := strings.IndexAny(text, `.[],=" `); i > 0 && text[i] == '=' {
		column.Name, text = text[:i], text[i+1:]
	}
	text = strings.TrimPrefix(text, ".") // as jq writes it
	for rest = text; ; {
		var path jsonpath.Path
		if path, rest, err = jsonpath.Cut(rest); err != nil {
			return column, rest, err
		}
		column.Paths = append(column.Paths, path)
		written := text[:len(text)-len(rest)]
		rest = strings.TrimLeft(rest, " ")
		if next, ok := strings.CutPrefix(rest, "or "); ok {
			rest = strings.TrimPrefix(strings.TrimLeft(next, " "), ".")
			continue
		}
		if column.Name == "" {
			column.Name = written
		}
		if rest != "" && rest[0] != ',' {
			err = errors.New(`want ".", "[", "," or " or "`)
		}
		return column, rest, err
	}
}

// Keys returns a path's keys with dots between them. Paths that differ only in
// their indexes, which are optional, have the same.
func Keys(path jsonpath.Path) string {
	var text []byte
	for _, step := range path {
		if step.Kind == jsonpath.Member {
			text = jsonpath.AppendKey(text, step.Key)
		}
	}
	return string(text)
}
