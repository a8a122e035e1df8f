// Package probe holds small bid requests that each put one question to a
// decoder. Where a typed field is needed they use one of the subset's, so that
// every contender can answer.
package probe

import (
	"slices"
	"strings"
)

// A Probe is one question.
type Probe struct {
	Name  string
	Input string
	// Meaning is the same request, plainly written. It is empty if the input has
	// none, or if a round trip must give back the input itself.
	Meaning string
}

// with returns a small request that has these members too.
func with(members string) string { return `{"id":"1","imp":[{"id":"1"}],` + members + `}` }

func withImp(members string) string { return `{"id":"1","imp":[{"id":"1",` + members + `}]}` }

func withUA(value string) string { return with(`"device":{"ua":` + value + `}`) }

// Invalid holds text that is not JSON, and values that no field can stand for.
// A decoder must refuse them all.
var Invalid = slices.Concat(
	[]Probe{
		{Name: "empty input"},
		{Name: "truncated document", Input: `{"id":"1","imp":[{"id":"1"}]`},
		{Name: "text after the document", Input: with(`"at":1`) + ` x`},
		{Name: "two documents", Input: with(`"at":1`) + with(`"at":2`)},
		{Name: "NUL after the document", Input: with(`"at":1`) + "\x00x"},
		{Name: "integer beyond 64 bits", Input: with(`"tmax":18446744073709551716`)},
		{Name: "float beyond range", Input: withImp(`"bidfloor":1e999`)},
		{Name: "word for a floor", Input: withImp(`"bidfloor":"high"`)},
		{Name: "fraction for a flag", Input: with(`"regs":{"coppa":0.5}`)},
		{Name: "object for a string", Input: withUA(`{"a":1}`)},
	},
	malformed("leading zero", `0120`, `"tmax":%`),
	malformed("bare decimal point", `1.`, `"imp":[{"id":"1","bidfloor":%}]`),
	malformed("lone minus", `-`, `"tmax":%`),
	malformed("NaN", `NaN`, `"imp":[{"id":"1","bidfloor":%}]`),
	malformed("misspelled null", `nulx`, `"site":%`),
	malformed("unknown escape", `"a\qb"`, `"device":{"ua":%}`),
	malformed("bad Unicode escape", `"\u12g4"`, `"device":{"ua":%}`),
	malformed("raw line break in a string", "\"a\nb\"", `"device":{"ua":%}`),
	malformed("trailing comma in an array", `["USD",]`, `"cur":%`),
	malformed("trailing comma in an object", `{"id":"1",}`, `"user":%`),
	malformed("missing comma", `["USD" "EUR"]`, `"cur":%`),
	malformed("missing colon", `{"id" "1"}`, `"user":%`),
	malformed("mismatched bracket", `["USD"}`, `"cur":%`),
)

// malformed puts a fault in the three places that decoders treat differently: in
// a typed field, at the % of member, and inside ext and an unknown key.
func malformed(name, value, member string) []Probe {
	request := func(member string) string { return `{"id":"1",` + strings.Replace(member, "%", value, 1) + `,"at":1}` }
	return []Probe{
		{Name: name, Input: request(member)},
		{Name: name + " in ext", Input: request(`"ext":{"k":%}`)},
		{Name: name + " in an unknown key", Input: request(`"vendor":{"k":%}`)},
	}
}

// Valid holds legal requests that are easy to get wrong.
var Valid = []Probe{
	{"white space everywhere", " \r\n{\t\"id\" : \"1\" ,\n\"imp\" : [ { \"id\" : \"1\" } ] , \"at\"\r:\n1 }\n", with(`"at":1`)},
	{"escaped key", with(`"\u0074max":120`), with(`"tmax":120`)},
	{"every escape", withUA(`"\"\\\/\b\f\n\r\t\u0000"`), withUA(`"\u0022\u005c/\u0008\u000c\u000a\u000d\u0009\u0000"`)},
	{"surrogate pair", withUA(`"\ud83c\udfac"`), withUA(`"🎬"`)},
	{"string that ends in a backslash", with(`"ext":{"k":"\\"},"at":1`), with(`"at":1,"ext":{"k":"\\"}`)},
	{"brackets in a skipped string", with(`"vendor":{"k":"}]\"{"},"at":1`), with(`"at":1`)},
	{"exponent", withImp(`"bidfloor":125E-2`), withImp(`"bidfloor":1.25`)},
	{"seventeen digits", withImp(`"bidfloor":0.12345678901234567`), withImp(`"bidfloor":1.2345678901234567e-1`)},
	{"huge number in ext", with(`"ext":{"k":1e999}`), with(`"ext":{"k":1e999}`)},
	{"null members", with(`"site":null,"tmax":null,"cur":null,"at":1`), with(`"at":1`)},
	{"empty key", with(`"":0,"at":1`), with(`"at":1`)},
	{"unknown key that starts like a known one", with(`"at":1,"atx":2,"a":3`), with(`"at":1`)},
	{"100 levels in an unknown key", with(`"vendor":` + strings.Repeat("[", 100) + strings.Repeat("]", 100) + `,"at":1`), with(`"at":1`)},
	{"200 impressions", manyImps, manyImps},
}

var manyImps = `{"id":"1","imp":[` + strings.Repeat(`{"id":"1"},`, 199) + `{"id":"200"}]}`

// OffSpec holds mistakes that real senders make, each with one plain meaning.
var OffSpec = []Probe{
	{"quoted number", withImp(`"bidfloor":"1.5"`), withImp(`"bidfloor":1.5`)},
	{"true for a flag", with(`"regs":{"coppa":true}`), with(`"regs":{"coppa":1}`)},
	{"300.0 for an integer", withImp(`"banner":{"w":300.0}`), withImp(`"banner":{"w":300}`)},
	{"number for a string", withImp(`"tagid":4711`), withImp(`"tagid":"4711"`)},
	{"one value for an array", with(`"cur":"USD"`), with(`"cur":["USD"]`)},
	{"[] for an object", with(`"site":[]`), with(`"site":{}`)},
	{"key in another case", withImp(`"bidFloor":1.5`), withImp(`"bidfloor":1.5`)},
	{"byte order mark", "\ufeff" + with(`"at":1`), with(`"at":1`)},
	{"invalid UTF-8", withUA("\"caf\xe9\""), withUA(`"caf\ufffd"`)},
	{"lone surrogate", withUA(`"a\ud83c"`), withUA(`"a\ufffd"`)},
}

// RoundTrips holds requests that must mean the same after decoding and encoding.
var RoundTrips = []Probe{
	{Name: "a floor of 0", Input: withImp(`"bidfloor":0`)},
	{Name: "a flag of 0", Input: with(`"regs":{"coppa":0}`)},
	{Name: "an empty string", Input: withImp(`"tagid":""`)},
	{Name: "an empty array", Input: with(`"wseat":[]`)},
	{Name: "an empty object", Input: with(`"regs":{},"ext":{}`)},
	{Name: "an unknown key", Input: withImp(`"vendor":{"k":[1,2]}`)},
	{Name: "the absence of a required string", Input: `{"imp":[{"id":"1"}]}`},
	{Name: "a 64-bit integer in ext", Input: with(`"ext":{"k":9007199254740993}`)},
	{Name: "the digits of a price", Input: withImp(`"bidfloor":0.123456789`)},
	{Name: "a recent field", Input: with(`"site":{"content":{"gtax":9,"genres":["12"],"realtime":1}}`)},
	{Name: "markup and emoji", Input: withUA(`"<a href=\"x?a&b\">\u2028🎬"`)},
}
