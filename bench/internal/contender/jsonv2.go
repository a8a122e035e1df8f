package contender

import (
	"bytes"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/rtbench/rtbench/bench/internal/schema"
)

// jsonV2 goes through the mirror of encoding/json/v2 that its authors keep, which
// forwards to the standard library in a build that has the package.
func jsonV2() []*Contender {
	module, engine := "github.com/go-json-experiment/json", "the go-json-experiment mirror of encoding/json/v2"
	if StdHasV2 {
		module, engine = "", "the standard library's encoding/json/v2"
	}
	// The types' omitempty tags are written for v1. By v2's rule they would drop "" and {}.
	v1Tags := jsonv1.OmitEmptyWithLegacySemantics(true)
	lax := json.JoinOptions(v1Tags, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return []*Contender{{
		Name:     StdV2,
		Module:   module,
		Settings: engine + ": defaults, with v1's meaning of omitempty",
		Memory:   Copying,
		Decoders: intoNew(schema.Shared, func(doc []byte, v any) error { return json.Unmarshal(doc, v) }),
		Encoders: encoders(schema.Shared, marshalling(func(v any) ([]byte, error) { return json.Marshal(v, v1Tags) })),
		NewLogReader: streaming(func(r io.Reader) func(any) error {
			dec := jsontext.NewDecoder(r)
			return func(v any) error { return json.UnmarshalDecode(dec, v) }
		}),
		StreamEncoder: func(w io.Writer) func(any) error {
			enc := jsontext.NewEncoder(w)
			return func(v any) error { return json.MarshalEncode(enc, v, v1Tags) }
		},
	}, {
		Name:     StdV2 + "-fastest",
		Module:   module,
		Settings: "AllowDuplicateNames and AllowInvalidUTF8; struct and output buffer reused",
		Memory:   Copying,
		Decoders: intoReused(schema.Shared, func(doc []byte, v any) error { return json.Unmarshal(doc, v, lax) }),
		Encoders: encoders(schema.Shared, func() EncodeFunc {
			var buf bytes.Buffer
			return func(v any) ([]byte, error) {
				buf.Reset()
				err := json.MarshalWrite(&buf, v, lax)
				return buf.Bytes(), err
			}
		}),
	}}
}
