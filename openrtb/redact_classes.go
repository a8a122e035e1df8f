package openrtb

import (
	"encoding/json"

	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/internal/rawjson"
	"github.com/rtbench/rtbench/jsonrt"
)

// Each function here is one class of the personal tag: personal:"userID" sends a
// field to redactUserID. The generated walk calls them for fields that are not nil.

func redactUserID(r *redactor, field **string, _ subject)   { r.identifier(field, chooseUserIDs) }
func redactDeviceID(r *redactor, field **string, _ subject) { r.identifier(field, chooseDeviceIDs) }
func redactUID(r *redactor, field **string, _ subject)      { r.identifier(field, chooseEIDs) }

func (r *redactor) identifier(field **string, c choices) {
	switch {
	case !r.chose(c):
	case r.chose(chooseHashes):
		*field = r.memory.string(r.hasher.pseudonym(r.policy.hashKey, mem.AsBytes(**field)))
	default:
		*field = nil
	}
}

// redactEIDs leaves the list in place when the IDs in it are to be hashed.
func redactEIDs(r *redactor, field *[]EID, _ subject) {
	if r.chose(chooseEIDs) && !r.chose(chooseHashes) {
		*field = nil
	}
}

func redactUserData[T any](r *redactor, field *T, _ subject) {
	removeIf(r.chose(chooseUserData), field)
}
func redactExactPlace[T any](r *redactor, field *T, _ subject) { removeIf(r.chose(chooseGeo), field) }
func redactCity(r *redactor, field **string, _ subject)        { removeIf(r.chose(chooseCity), field) }
func redactSearch(r *redactor, field **string, _ subject)      { removeIf(r.chose(chooseQueries), field) }
func redactMarkup[T any](r *redactor, field *T, _ subject)     { removeIf(r.chose(chooseQueries), field) }

// redactWire takes the protobuf fields that the model lacks. They have no names
// to judge them by, so no policy can vouch for them.
func redactWire[T any](r *redactor, field *T, _ subject) { removeIf(r.chose(chooseAnything), field) }

func removeIf[T any](chosen bool, field *T) {
	if chosen {
		var absent T
		*field = absent
	}
}

func redactIP(r *redactor, field **string, _ subject) {
	if !r.chose(chooseIPs) {
		return
	}
	addr, ok := r.truncateIP(**field)
	if *field = nil; ok {
		var buf [longestIP]byte
		*field = r.memory.string(addr.AppendTo(buf[:0]))
	}
}

func redactDegrees(r *redactor, field **float64, _ subject) {
	if !r.chose(chooseGeo) {
		return
	}
	degrees, ok := r.roundDegrees(**field)
	if *field = nil; ok {
		*field = r.memory.float(degrees)
	}
}

func redactURL(r *redactor, field **string, _ subject) {
	if !r.chose(chooseQueries) {
		return
	}
	switch short, ok := cutQuery(mem.AsBytes(**field)); {
	case !ok:
		*field = nil
	case len(short) < len(**field):
		*field = r.memory.string(short)
	}
}

// redactText takes a string that may hold JSON, markup or a URL.
func redactText(r *redactor, field **string, about subject) {
	if !r.chose(chooseScrubbing) {
		return
	}
	switch text, result := r.scrubText(mem.AsBytes(**field), about, 0); result {
	case changed:
		*field = r.memory.string(text)
	case unreadable:
		*field = nil
		r.withheld.add()
	}
	r.withheld.locate(mem.Address(field))
}

// redactRequiredText is redactText for a field that is no pointer.
func redactRequiredText(r *redactor, field *string, about subject) {
	if !r.chose(chooseScrubbing) {
		return
	}
	switch text, result := r.scrubText(mem.AsBytes(*field), about, 0); result {
	case changed:
		*field = *r.memory.string(text)
	case unreadable:
		*field = jsonrt.Missing()
		r.withheld.add()
	}
	r.withheld.locate(mem.Address(field))
}

func redactExt(r *redactor, field *json.RawMessage, about subject) {
	if r.chose(chooseDropExt) {
		*field = nil
	} else {
		redactJSON(r, field, about)
	}
}

// redactSignalExt takes an ext in which senders put privacy signals.
func redactSignalExt(r *redactor, field *json.RawMessage, about subject) {
	if r.chose(chooseDropExt) {
		*field = r.signalsOf(*field, keepSignal)
		r.withheld.locate(mem.Address(field))
	}
	redactJSON(r, field, about)
}

// redactRequestExt takes the ext of a request, which has a privacy signal of its own.
func redactRequestExt(r *redactor, field *json.RawMessage, about subject) {
	if r.chose(chooseDropExt) {
		*field = r.signalsOf(*field, keepRequestSignal)
	}
	redactJSON(r, field, about)
}

func redactUnknown(r *redactor, field *json.RawMessage, about subject) {
	if r.chose(chooseDropUnknown) {
		*field = nil
	} else {
		redactJSON(r, field, about)
	}
}

// redactJSON takes raw JSON, whose members are judged by their names.
func redactJSON(r *redactor, field *json.RawMessage, about subject) {
	text := *field
	if len(text) == 0 || !r.chose(chooseScrubbing) {
		return
	}
	// A bare value has no key to judge it by.
	if !isContainer(text) || jsonrt.Check(text) != nil {
		if *field = nil; !isBlank(text) {
			r.withheld.add()
		}
	} else if left, result := r.scrubJSON(text, about, 0); result == changed {
		if *field = nil; !rawjson.Empty(left) {
			*field = r.memory.raw(left)
		}
	}
	r.withheld.locate(mem.Address(field))
}

func isContainer(text []byte) bool {
	kind := rawjson.KindOf(text)
	return kind == rawjson.Object || kind == rawjson.Array
}
