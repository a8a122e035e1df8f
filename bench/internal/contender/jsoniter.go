package contender

import (
	jsoniter "github.com/json-iterator/go"

	"github.com/rtbench/rtbench/bench/internal/schema"
)

func jsonIterator() []*Contender {
	const module = "github.com/json-iterator/go"
	compatible, fastest := jsoniter.ConfigCompatibleWithStandardLibrary, jsoniter.ConfigFastest
	return []*Contender{{
		Name:     "json-iterator",
		Module:   module,
		Settings: "jsoniter.ConfigCompatibleWithStandardLibrary",
		Memory:   Copying,
		Decoders: intoNew(schema.Shared, compatible.Unmarshal),
		Encoders: encoders(schema.Shared, marshalling(compatible.Marshal)),
	}, {
		Name:     "json-iterator-fastest",
		Module:   module,
		Settings: "jsoniter.ConfigFastest, which writes six decimals at most; struct and stream reused",
		Memory:   Copying,
		Decoders: intoReused(schema.Shared, fastest.Unmarshal),
		Encoders: encoders(schema.Shared, func() EncodeFunc {
			stream := jsoniter.NewStream(fastest, nil, 0)
			return func(v any) ([]byte, error) {
				stream.Reset(nil)
				stream.Error = nil
				stream.WriteVal(v)
				return stream.Buffer(), stream.Error
			}
		}),
	}}
}
