package contender

import (
	"sync"
	"unsafe"

	"github.com/bytedance/sonic"
	"github.com/bytedance/sonic/encoder"
	"github.com/bytedance/sonic/option"

	"github.com/rtbench/rtbench/bench/internal/schema"
)

func sonicJSON() []*Contender {
	const module = "github.com/bytedance/sonic"
	var unavailable string
	if sonic.APIKind != sonic.UseSonicJSON {
		unavailable = "sonic falls back to encoding/json on this CPU or Go version"
	}
	// This is ConfigFastest, and spares it a second look at each key that it does not know.
	fastest := sonic.Config{NoValidateJSONMarshaler: true, NoValidateJSONSkip: true, CaseSensitive: true}.Froze()
	fromString := func(doc []byte, v any) error {
		return fastest.UnmarshalFromString(unsafe.String(unsafe.SliceData(doc), len(doc)), v)
	}
	return []*Contender{{
		Name:        "sonic",
		Module:      module,
		Settings:    "ConfigStd, pre-touched",
		Memory:      Copying,
		Unavailable: unavailable,
		Decoders:    pretouched(intoNew(schema.Shared, sonic.ConfigStd.Unmarshal)),
		Encoders:    encoders(schema.Shared, marshalling(sonic.ConfigStd.Marshal)),
	}, {
		Name:        "sonic-copying",
		Module:      module,
		Settings:    "as sonic-fastest, but from bytes, which it copies once",
		Memory:      Copying,
		Unavailable: unavailable,
		Decoders:    pretouched(intoReused(schema.Shared, fastest.Unmarshal)),
		EncodesWith: "sonic-fastest",
	}, {
		Name:        "sonic-fastest",
		Module:      module,
		Settings:    "ConfigFastest with CaseSensitive, from a string, pre-touched; EncodeInto; struct and output buffer reused",
		Memory:      ZeroCopy,
		Unavailable: unavailable,
		Decoders:    pretouched(intoReused(schema.Shared, fromString)),
		Encoders: encoders(schema.Shared, func() EncodeFunc {
			var buf []byte
			return func(v any) ([]byte, error) {
				buf = buf[:0]
				err := encoder.EncodeInto(&buf, v, encoder.NoValidateJSONMarshaler)
				return buf, err
			}
		}),
	}}
}

// pretouched has sonic compile each type when it is first needed, not while it
// is timed.
func pretouched(list []Decoder) []Decoder {
	for i, d := range list {
		compile := sync.OnceFunc(func() {
			// A type that does not compile fails again in the check of the output.
			_ = sonic.Pretouch(d.Target.Type, option.WithCompileRecursiveDepth(8))
		})
		list[i].New = func() DecodeFunc {
			compile()
			return d.New()
		}
	}
	return list
}
