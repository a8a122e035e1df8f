package corpus

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rtbench/rtbench/bench/internal/schema"
	"github.com/rtbench/rtbench/bench/internal/verify"
)

// An Input is what Read made of a file.
type Input struct {
	Corpora []*Corpus // one for its requests and one for its responses, if it has any
	Notes   []string  // the lines that were left out, and why
}

// Read takes the requests and responses from JSON Lines text, up to the line
// that passes maxBytes. It leaves out each line that has no single right answer.
func Read(name string, r io.Reader, maxBytes int) (Input, error) {
	var in Input
	lines, err := readLines(r, maxBytes)
	if errors.Is(err, errMore) {
		in.Notes = append(in.Notes, fmt.Sprintf("%s: only the first %d lines were read; --max-input raises the limit", name, len(lines)))
	} else if err != nil {
		return in, fmt.Errorf("%s: %w", name, err)
	}

	requests := &Corpus{Name: name, Shape: schema.Request, inFile: true}
	responses := &Corpus{Name: name, Shape: schema.Response, inFile: true}
	for i, shape := range shapes(lines) {
		if len(lines[i]) == 0 {
			continue
		}
		if err := admit(lines[i], shape); err != nil {
			in.Notes = append(in.Notes, fmt.Sprintf("%s: line %d is left out for all: %v", name, i+1, err))
			continue
		}
		c := requests
		if shape == schema.Response {
			c = responses
		}
		c.Docs, c.places = append(c.Docs, lines[i]), append(c.places, i+1)
	}

	in.Corpora = slices.DeleteFunc([]*Corpus{requests, responses}, func(c *Corpus) bool { return len(c.Docs) == 0 })
	switch len(in.Corpora) {
	case 0:
		return in, fmt.Errorf("%s holds no usable request or response; it must have one JSON object a line", name)
	case 2:
		requests.Name += " (requests)"
		responses.Name += " (responses)"
	}
	return in, nil
}

var errMore = errors.New("the input goes on")

func readLines(r io.Reader, maxBytes int) ([][]byte, error) {
	const maxLine = 64 << 20
	scanner := bufio.NewScanner(r)
	scanner.Buffer(nil, maxLine)
	var lines [][]byte
	for total := 0; scanner.Scan(); total += len(scanner.Bytes()) + 1 {
		if total >= maxBytes {
			return lines, errMore
		}
		line := scanner.Bytes()
		if lines == nil {
			line = bytes.TrimPrefix(line, []byte("\ufeff"))
		}
		lines = append(lines, slices.Clip(bytes.Clone(bytes.TrimSpace(line))))
	}
	if err := scanner.Err(); err != nil {
		return nil, fmt.Errorf("line %d: %w", len(lines)+1, err)
	}
	return lines, nil
}

// shapes tells requests from responses by their keys. A line that shows
// neither goes with the majority.
func shapes(lines [][]byte) []schema.Shape {
	result := make([]schema.Shape, len(lines))
	count := map[schema.Shape]int{}
	for i, line := range lines {
		var keys struct{ Imp, SeatBid, NBR, BidID json.RawMessage }
		_ = json.Unmarshal(line, &keys) // admit names the malformed lines
		switch {
		case keys.Imp != nil:
			result[i] = schema.Request
		case keys.SeatBid != nil, keys.NBR != nil, keys.BidID != nil:
			result[i] = schema.Response
		}
		count[result[i]]++
	}
	majority := schema.Request
	if count[schema.Response] > count[schema.Request] {
		majority = schema.Response
	}
	for i, shape := range result {
		if shape == "" {
			result[i] = majority
		}
	}
	return result
}

// admit refuses a document that does not fit both sets of types, or that
// correct libraries read in different ways. No rtbench decoder has a say in it.
func admit(doc []byte, shape schema.Shape) error {
	if err := checkGrammar(doc); err != nil {
		return err
	}
	for _, target := range schema.Shared {
		if target.Shape != shape {
			continue
		}
		anyCase, err := target.Reference(doc)
		if err != nil {
			return fmt.Errorf("it does not fit %s's types: %w", target.Types, err)
		}
		exactCase := target.New()
		if jsonv2.Unmarshal(doc, exactCase) != nil || verify.Diff(exactCase, anyCase) != nil {
			return errors.New("encoding/json and json/v2 read it differently, as they do a key in another letter case")
		}
	}
	return nil
}

// checkGrammar refuses all but one object without duplicate keys, invalid
// UTF-8 or a null array element outside ext.
func checkGrammar(doc []byte) error {
	dec := jsontext.NewDecoder(bytes.NewReader(doc))
	if dec.PeekKind() != '{' {
		return errors.New("it is not a JSON object")
	}
	for {
		token, err := dec.ReadToken()
		if err != nil {
			return err
		}
		if dec.StackDepth() == 0 {
			break
		}
		if parent, _ := dec.StackIndex(dec.StackDepth()); token.Kind() == 'n' && parent == '[' {
			if at := dec.StackPointer(); !slices.Contains(slices.Collect(at.Tokens()), "ext") {
				return fmt.Errorf("the array element at %s is null, which some libraries drop and others keep", at)
			}
		}
	}
	if dec.InputOffset() < int64(len(doc)) {
		return fmt.Errorf("text follows the object at offset %d", dec.InputOffset())
	}
	return nil
}
