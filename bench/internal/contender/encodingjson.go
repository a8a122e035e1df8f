package contender

import (
	"encoding/json"
	"io"

	"github.com/rtbench/rtbench/bench/internal/schema"
)

func encodingJSON() []*Contender {
	settings := "Unmarshal and Marshal, on the original engine"
	if StdHasV2 {
		settings = "Unmarshal and Marshal, which this build implements with json/v2"
	}
	return []*Contender{{
		Name:          Std,
		Settings:      settings,
		Memory:        Copying,
		Decoders:      intoNew(schema.Shared, json.Unmarshal),
		Encoders:      encoders(schema.Shared, marshalling(json.Marshal)),
		NewLogReader:  streaming(func(r io.Reader) func(any) error { return json.NewDecoder(r).Decode }),
		StreamEncoder: func(w io.Writer) func(any) error { return json.NewEncoder(w).Encode },
	}}
}
