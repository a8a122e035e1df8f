// Package prebid holds rtbench's generated codec for prebid/openrtb's types: what
// a team gets that keeps those structs and changes only its decoder.
package prebid

//go:generate go tool rtbgen --type github.com/prebid/openrtb/v20/openrtb2.BidRequest,github.com/prebid/openrtb/v20/openrtb2.BidResponse --prebid --output codec_gen.go
