package openrtb

// This file states the numbers and types that IAB Tech Lab's protobuf schema, 2.6-202606,
// gives to the members of ext. The generator finds each iabNameExt by the name of its struct.

import "github.com/rtbench/rtbench/internal/protort"

const packedList = protort.Repeated | protort.Packed

var iabSourceExt = protort.Message{Name: "IABSourceExt", Fields: []protort.Field{
	{Number: 1, Name: "schain", Kind: protort.Nested, Message: &protoSupplyChain},
	{Number: 2, Name: "omidpn", Kind: protort.String},
	{Number: 3, Name: "omidpv", Kind: protort.String},
}}

var iabImpExt = protort.Message{Name: "IABImpExt", Fields: []protort.Field{
	{Number: 1, Name: "gpid", Kind: protort.String},
	{Number: 2, Name: "skadn", Kind: protort.Nested, Message: &iabSKAdNetworkRequest},
	{Number: 3, Name: "intrinsic", Kind: protort.Bool},
	{Number: 4, Name: "tid", Kind: protort.String},
	{Number: 5, Name: "igs", Kind: protort.Nested, Message: &iabInterestGroupAuctionSupport},
}}

var iabSKAdNetworkRequest = protort.Message{Name: "IABSKAdNetworkRequest", Fields: []protort.Field{
	{Number: 1, Name: "version", Kind: protort.String},
	{Number: 2, Name: "sourceapp", Kind: protort.String},
	{Number: 3, Name: "skadnetids", Kind: protort.String, Traits: protort.Repeated},
	{Number: 4, Name: "skadnetlist", Kind: protort.Nested, Message: &iabSKAdNetworkList},
	{Number: 5, Name: "versions", Kind: protort.String, Traits: protort.Repeated},
	{Number: 6, Name: "productpage", Kind: protort.Bool},
	{Number: 7, Name: "skoverlay", Kind: protort.Bool},
	{Number: 99, Name: "ext", Kind: protort.Nested, Traits: protort.IABExt, Message: &protort.Empty},
}}

var iabSKAdNetworkList = protort.Message{Name: "IABSKAdNetworkList", Fields: []protort.Field{
	{Number: 1, Name: "max", Kind: protort.Int32},
	{Number: 2, Name: "excl", Kind: protort.Int32, Traits: packedList},
	{Number: 3, Name: "addl", Kind: protort.String, Traits: protort.Repeated},
	{Number: 99, Name: "ext", Kind: protort.Nested, Traits: protort.IABExt, Message: &protort.Empty},
}}

var iabInterestGroupAuctionSupport = protort.Message{Name: "IABInterestGroupAuctionSupport", Fields: []protort.Field{
	{Number: 1, Name: "ae", Kind: protort.Int32},
	{Number: 2, Name: "biddable", Kind: protort.Bool},
}}

var iabContentExt = protort.Message{Name: "IABContentExt", Fields: []protort.Field{
	{Number: 1, Name: "feedurls", Kind: protort.String, Traits: protort.Repeated},
}}

var iabDeviceExt = protort.Message{Name: "IABDeviceExt", Fields: []protort.Field{
	{Number: 1, Name: "atts", Kind: protort.Int32},
	{Number: 2, Name: "ifv", Kind: protort.String},
	{Number: 3, Name: "cdep", Kind: protort.String},
	{Number: 4, Name: "ifa_type", Kind: protort.String},
}}

var iabUserExt = protort.Message{Name: "IABUserExt", Fields: []protort.Field{
	{Number: 1, Name: "consent", Kind: protort.String},
	{Number: 2, Name: "eids", Kind: protort.Nested, Traits: protort.Repeated, Message: &protoEID},
}}

var iabDataExt = protort.Message{Name: "IABDataExt", Fields: []protort.Field{
	{Number: 1, Name: "cids", Kind: protort.String, Traits: protort.Repeated},
}}

var iabRegsExt = protort.Message{Name: "IABRegsExt", Fields: []protort.Field{
	{Number: 1, Name: "gdpr", Kind: protort.Bool},
	{Number: 2, Name: "us_privacy", Kind: protort.String},
	{Number: 3, Name: "gpc", Kind: protort.String},
	{Number: 4, Name: "dsa", Kind: protort.Nested, Message: &iabDSARequest},
	{Number: 5, Name: "s22580", Kind: protort.Bool},
}}

var iabDSARequest = protort.Message{Name: "IABDSARequest", Fields: []protort.Field{
	{Number: 1, Name: "dsarequired", Kind: protort.Int32},
	{Number: 2, Name: "pubrender", Kind: protort.Int32},
	{Number: 3, Name: "datatopub", Kind: protort.Int32},
	{Number: 4, Name: "transparency", Kind: protort.Nested, Traits: protort.Repeated, Message: &iabTransparency},
}}

var iabTransparency = protort.Message{Name: "IABTransparency", Fields: []protort.Field{
	{Number: 1, Name: "domain", Kind: protort.String},
	{Number: 2, Name: "dsaparams", Kind: protort.Int32, Traits: packedList},
}}

var iabBidResponseExt = protort.Message{Name: "IABBidResponseExt", Fields: []protort.Field{
	{Number: 1, Name: "seatnonbid", Kind: protort.Nested, Traits: protort.Repeated, Message: &iabSeatNonBid},
	{Number: 2, Name: "igi", Kind: protort.Nested, Traits: protort.Repeated, Message: &iabInterestGroupAuctionIntent},
}}

var iabSeatNonBid = protort.Message{Name: "IABSeatNonBid", Fields: []protort.Field{
	{Number: 1, Name: "nonbid", Kind: protort.Nested, Traits: protort.Repeated, Message: &iabNonBid},
	{Number: 2, Name: "seat", Kind: protort.String},
	{Number: 99, Name: "ext", Kind: protort.Nested, Traits: protort.IABExt, Message: &protort.Empty},
}}

var iabNonBid = protort.Message{Name: "IABNonBid", Fields: []protort.Field{
	{Number: 1, Name: "impid", Kind: protort.String},
	{Number: 2, Name: "statuscode", Kind: protort.Int32},
	{Number: 99, Name: "ext", Kind: protort.Nested, Traits: protort.IABExt, Message: &protort.Empty},
}}

var iabInterestGroupAuctionIntent = protort.Message{Name: "IABInterestGroupAuctionIntent", Fields: []protort.Field{
	{Number: 1, Name: "impid", Kind: protort.String},
	{Number: 2, Name: "igb", Kind: protort.Nested, Traits: protort.Repeated, Message: &iabInterestGroupAuctionBuyer},
	{Number: 3, Name: "igs", Kind: protort.Nested, Traits: protort.Repeated, Message: &iabInterestGroupAuctionSeller},
}}

var iabInterestGroupAuctionBuyer = protort.Message{Name: "IABInterestGroupAuctionBuyer", Fields: []protort.Field{
	{Number: 1, Name: "origin", Kind: protort.String},
	{Number: 2, Name: "maxbid", Kind: protort.Double},
	{Number: 3, Name: "cur", Kind: protort.String},
	{Number: 4, Name: "pbs", Kind: protort.Nested, Message: &protort.Value},
	{Number: 5, Name: "ps", Kind: protort.Nested, Traits: protort.Repeated | protort.Map, Message: &iabSignalEntry},
	{Number: 6, Name: "begid", Kind: protort.Int32},
}}

var iabInterestGroupAuctionSeller = protort.Message{Name: "IABInterestGroupAuctionSeller", Fields: []protort.Field{
	{Number: 1, Name: "impid", Kind: protort.String},
	{Number: 2, Name: "config", Kind: protort.Nested, Message: &protort.Value},
}}

var iabBidExt = protort.Message{Name: "IABBidExt", Fields: []protort.Field{
	{Number: 1, Name: "skadn", Kind: protort.Nested, Message: &iabSKAdNetworkResponse},
	{Number: 2, Name: "dsa", Kind: protort.Nested, Message: &iabDSAResponse},
	{Number: 3, Name: "scid", Kind: protort.String},
}}

var iabSKAdNetworkResponse = protort.Message{Name: "IABSKAdNetworkResponse", Fields: []protort.Field{
	{Number: 1, Name: "version", Kind: protort.String},
	{Number: 2, Name: "network", Kind: protort.String},
	{Number: 3, Name: "campaign", Kind: protort.String},
	{Number: 4, Name: "itunesitem", Kind: protort.String},
	{Number: 5, Name: "nonce", Kind: protort.String},
	{Number: 6, Name: "sourceapp", Kind: protort.String},
	{Number: 7, Name: "timestamp", Kind: protort.String},
	{Number: 8, Name: "signature", Kind: protort.String},
	{Number: 9, Name: "fidelities", Kind: protort.Nested, Traits: protort.Repeated, Message: &iabSKAdNetworkFidelity},
	{Number: 10, Name: "sourceidentifier", Kind: protort.String},
	{Number: 11, Name: "productpageid", Kind: protort.String},
	{Number: 12, Name: "skoverlay", Kind: protort.Nested, Message: &iabSKOverlay},
	{Number: 99, Name: "ext", Kind: protort.Nested, Traits: protort.IABExt, Message: &protort.Empty},
}}

var iabSKAdNetworkFidelity = protort.Message{Name: "IABSKAdNetworkFidelity", Fields: []protort.Field{
	{Number: 1, Name: "fidelity", Kind: protort.Int32},
	{Number: 2, Name: "nonce", Kind: protort.String},
	{Number: 3, Name: "timestamp", Kind: protort.String},
	{Number: 4, Name: "signature", Kind: protort.String},
	{Number: 99, Name: "ext", Kind: protort.Nested, Traits: protort.IABExt, Message: &protort.Empty},
}}

var iabSKOverlay = protort.Message{Name: "IABSKOverlay", Fields: []protort.Field{
	{Number: 1, Name: "delay", Kind: protort.Int32},
	{Number: 2, Name: "endcarddelay", Kind: protort.Int32},
	{Number: 3, Name: "dismissible", Kind: protort.Bool},
	{Number: 4, Name: "pos", Kind: protort.Int32},
	{Number: 99, Name: "ext", Kind: protort.Nested, Traits: protort.IABExt, Message: &protort.Empty},
}}

var iabDSAResponse = protort.Message{Name: "IABDSAResponse", Fields: []protort.Field{
	{Number: 1, Name: "behalf", Kind: protort.String},
	{Number: 2, Name: "paid", Kind: protort.String},
	{Number: 3, Name: "transparency", Kind: protort.Nested, Traits: protort.Repeated, Message: &iabTransparency},
	{Number: 4, Name: "adrender", Kind: protort.Bool},
}}

var iabNativeDataRequestExt = protort.Message{Name: "IABNativeDataRequestExt", Fields: []protort.Field{
	{Number: 1, Name: "segtax", Kind: protort.Int32},
}}

var iabSignalEntry = protort.Message{Name: "IABSignalEntry", Fields: []protort.Field{
	{Number: 1, Name: "key", Kind: protort.String},
	{Number: 2, Name: "value", Kind: protort.Double},
}}
