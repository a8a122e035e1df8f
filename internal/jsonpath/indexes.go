package jsonpath

import "strings"

// WithoutIndexes turns the text of a path such as imp[1].banner.w into
// imp[].banner.w. What stands in a quoted key is left alone.
func WithoutIndexes(path string) string {
	if !strings.Contains(path, "[") {
		return path
	}
	out := make([]byte, 0, len(path))
	quoted, inIndex := false, false
	for i := 0; i < len(path); i++ {
		c := path[i]
		switch {
		case inIndex && '0' <= c && c <= '9':
			continue
		case quoted && c == '\\' && i+1 < len(path):
			out = append(out, c)
			i++
		case c == '"':
			quoted = !quoted
		}
		out, inIndex = append(out, path[i]), c == '[' && !quoted
	}
	return string(out)
}
