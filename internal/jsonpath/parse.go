package jsonpath

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rtbench/rtbench/internal/rawjson"
)

// The bytes that end a key which is not in quotes: in a path that stands alone,
// and in one that other text follows.
const (
	keyEnds       = `.[]`
	listedKeyEnds = `.[],=" `
)

var (
	errWantKey     = errors.New("want a key")
	errWantStep    = errors.New(`want "." or "["`)
	errWantCloser  = errors.New(`want a closing "]"`)
	errWantBracket = errors.New(`want [], an index from [0] up, or a quoted ["key"]`)
)

// Parse appends the steps of a path to buf. A quoted key may have the escapes of
// JSON and those of Go. Only a key with escapes allocates, if buf has room.
func Parse(buf Path, text string) (Path, error) {
	path, rest, err := cut(buf, text, keyEnds)
	if err == nil && rest != "" {
		err = errWantStep
	}
	if err != nil {
		return nil, fmt.Errorf("%w at byte %d of the path", err, len(text)-len(rest))
	}
	return path, nil
}

// Cut reads the path at the start of a list or an expression, and returns the
// text after it. Outside brackets, a comma, an equals sign, a quote or a space
// ends the path. With an error, rest starts at the fault.
func Cut(text string) (path Path, rest string, err error) {
	return cut(nil, text, listedKeyEnds)
}

func cut(path Path, text, keyEnds string) (_ Path, rest string, err error) {
	for first := true; ; first = false {
		var step Step
		switch {
		case strings.HasPrefix(text, "["):
			step, text, err = cutBracket(text[1:])
		case first:
			step, text, err = cutKey(text, keyEnds)
		case strings.HasPrefix(text, "."):
			step, text, err = cutKey(text[1:], keyEnds)
		default:
			return path, text, nil
		}
		if err != nil {
			return nil, text, err
		}
		path = append(path, step)
	}
}

func cutKey(text, keyEnds string) (step Step, rest string, err error) {
	end := strings.IndexAny(text, keyEnds)
	if end < 0 {
		end = len(text)
	}
	if end == 0 {
		return step, text, errWantKey
	}
	return Step{Key: text[:end]}, text[end:], nil
}

// cutBracket takes the text after an opening bracket.
func cutBracket(text string) (step Step, rest string, err error) {
	if strings.HasPrefix(text, `"`) {
		if step.Key, rest, err = cutQuoted(text[1:]); err != nil {
			return step, text, err
		}
		if !strings.HasPrefix(rest, "]") {
			return step, text, errWantCloser
		}
		return step, rest[1:], nil
	}
	inside, rest, closed := strings.Cut(text, "]")
	if !closed {
		return step, text, errWantCloser
	}
	if inside == "" || inside == "*" {
		return Step{Kind: EveryElement}, rest, nil
	}
	index, err := strconv.ParseUint(inside, 10, strconv.IntSize-1)
	if err != nil {
		return step, text, errWantBracket
	}
	return Step{Kind: Element, Index: int(index)}, rest, nil
}

// cutQuoted takes the text after an opening quote.
func cutQuoted(text string) (key, rest string, err error) {
	if end := strings.IndexAny(text, `"\`); end >= 0 && text[end] == '"' && utf8.ValidString(text[:end]) {
		return text[:end], text[end+1:], nil
	}
	var out []byte
	for text != "" {
		if text[0] == '"' {
			return string(out), text[1:], nil
		}
		if r, size := jsonEscape(text); size > 0 {
			out, text = utf8.AppendRune(out, r), text[size:]
			continue
		}
		r, multibyte, tail, err := strconv.UnquoteChar(text, '"')
		switch text = tail; {
		case err != nil:
			return "", "", errWantBracket
		case multibyte:
			out = utf8.AppendRune(out, r)
		default:
			out = append(out, byte(r))
		}
	}
	return "", "", errWantCloser
}

// jsonEscape reads the escapes that Go lacks or reads otherwise: \/, and \u,
// which in JSON may be half of a surrogate pair. For others the size is 0.
func jsonEscape(text string) (r rune, size int) {
	const longest = len(`\ud83d\ude00`)
	if !strings.HasPrefix(text, `\/`) && !strings.HasPrefix(text, `\u`) {
		return 0, 0
	}
	r, size = rawjson.DecodeRune([]byte(text[:min(len(text), longest)]))
	if text[1] == 'u' && size < len(`\u0000`) {
		return 0, 0
	}
	return r, size
}
