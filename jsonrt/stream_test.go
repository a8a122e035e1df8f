package jsonrt_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/rtbench/rtbench/jsonrt"
)

type streamEvent struct{ Name string }

// decodeStreamEvent stands in for the Decode method of a generated decoder.
func decodeStreamEvent(text []byte) (*streamEvent, error) {
	if err := jsonrt.Check(text); err != nil {
		return nil, err
	}
	e := new(streamEvent)
	return e, json.Unmarshal(text, e)
}

func ExampleStream() {
	log := strings.NewReader(`[
  {"name": "start"},
  {"name": "cut off,
  {"name": "stop"}
]`)
	// With a generated decoder d: jsonrt.Stream(log, d.Decode, d.Options)
	for rec, err := range jsonrt.Stream(log, decodeStreamEvent, jsonrt.Options{}) {
		if bad, ok := errors.AsType[*jsonrt.RecordError](err); ok {
			fmt.Println(bad.Line, "is bad")
			continue
		} else if err != nil {
			fmt.Println("reading failed:", err)
			break
		}
		fmt.Println(rec.Line, rec.Value.Name)
	}
	// Output:
	// 2 start
	// 3 is bad
	// 4 stop
}

func TestStreamErrors(t *testing.T) {
	broken := errors.New("broken")
	input := "oops\n{\n  \"name\": \"a\",\n  \"x\": nope\n}\n" + `{"name":"` + strings.Repeat("x", 100) + "\"}\n" + `{"name":1}` + "\n{"
	src := io.MultiReader(strings.NewReader(input), iotest.ErrReader(broken))

	var got []string
	for rec, err := range jsonrt.Stream(src, decodeStreamEvent, jsonrt.Options{MaxBytes: 64}) {
		if rec.Value != nil {
			t.Errorf("line %d has a value", rec.Line)
		}
		line := 0
		if bad, ok := errors.AsType[*jsonrt.RecordError](err); ok {
			line = bad.Line
		}
		sentinel := slices.IndexFunc([]error{jsonrt.ErrSyntax, jsonrt.ErrTooLarge, broken}, func(e error) bool { return errors.Is(err, e) })
		got = append(got, fmt.Sprintf("%d/%d %s", rec.Line, line, []string{"other", "syntax", "large", "read"}[sentinel+1]))
	}
	if want := []string{"1/1 syntax", "2/4 syntax", "6/6 large", "7/7 other", "8/0 read"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestStreamStopsWithinALine(t *testing.T) {
	var got []string
	for rec, err := range jsonrt.Stream(strings.NewReader(`{"name":"a"}{"name":"b"}{"name":"c"}`+"\n{}"), decodeStreamEvent, jsonrt.Options{}) {
		if err != nil {
			t.Fatal(err)
		}
		if got = append(got, string(rec.Text)); len(got) == 2 {
			break
		}
	}
	if want := []string{`{"name":"a"}`, `{"name":"b"}`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
