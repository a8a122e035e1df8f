package contender

import (
	"errors"

	"github.com/segmentio/encoding/json"

	"github.com/rtbench/rtbench/bench/internal/schema"
)

func segmentio() []*Contender {
	return []*Contender{{
		Name:     "segmentio",
		Module:   "github.com/segmentio/encoding",
		Settings: "Parse with ZeroCopy and DontMatchCaseInsensitiveStructFields; Append with TrustRawMessage; struct and output buffer reused",
		Memory:   ZeroCopy,
		Decoders: intoReused(schema.Shared, func(doc []byte, v any) error {
			rest, err := json.Parse(doc, v, json.ZeroCopy|json.DontMatchCaseInsensitiveStructFields)
			if err == nil && len(rest) > 0 {
				return errors.New("text follows the value")
			}
			return err
		}),
		Encoders: encoders(schema.Shared, appending(func(dst []byte, v any) ([]byte, error) {
			return json.Append(dst, v, json.TrustRawMessage)
		})),
	}, {
		Name:     "segmentio-std",
		Module:   "github.com/segmentio/encoding",
		Settings: "Unmarshal and Marshal",
		Memory:   Copying,
		Decoders: intoNew(schema.Shared, json.Unmarshal),
		Encoders: encoders(schema.Shared, marshalling(json.Marshal)),
	}}
}
