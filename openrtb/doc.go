// Package openrtb decodes, encodes, validates and edits OpenRTB 2.6 bid requests
// and responses.
//
// # Decoding
//
// All the entry points check the whole JSON grammar, repair the same faults and
// give the same values. They differ in who owns the memory.
//
//   - [Parse] and [ParseResponse] return a value with no lifetime rule.
//   - [ParseFast] points its strings into the input.
//   - [ParseFastArena] allocates nothing; its result lives until [ReleaseArena].
//   - A [Decoder] allocates nothing, takes [Options] and lists its repairs; its
//     result lives until its next call.
//
// [ParseProto], [Decoder.RequestProto] and their siblings read protobuf into the
// same structs, and [BidRequest.AppendProto] writes it.
//
// # The model
//
// Absent and zero differ, so an optional value is a pointer. Getters are safe on
// nil and apply the specification's defaults:
//
//	req.GetSite().GetPublisher().GetID()
//
// Ext and the keys that the specification lacks are kept as JSON text, and
// [BidRequest.AppendJSON] writes them back.
//
// # After decoding
//
// [Validate] and [ValidateResponse] check a document against the specification.
// Other functions read the OpenRTB 2.5 locations of privacy signals, edit Ext,
// redact identifiers and expand macros. [FanOut] writes each bidder's own version of a
// request, and a [Copier] makes copies to edit freely.
package openrtb
