package openrtb

// AuctionType is the way in which a winner's price is set (sections 3.2.1 and
// 3.2.12). Values from 500 up are for private use.
type AuctionType int

// The listed values of AuctionType.
const (
	AuctionFirstPrice  AuctionType = 1
	AuctionSecondPrice AuctionType = 2
	AuctionFixedPrice  AuctionType = 3 // for deals only: the floor is the agreed price
)

var auctionTypeList = valueList[AuctionType]{name: "AuctionType", private: true, values: []listedValue[AuctionType]{
	{AuctionFirstPrice, "first price"},
	{AuctionSecondPrice, "second price plus"},
	{AuctionFixedPrice, "fixed price"},
}}

// String describes the value in a few words.
func (v AuctionType) String() string { return auctionTypeList.describe(v) }

// MarkupType is the media type of a bid's markup (section 4.2.3).
type MarkupType int

// The listed values of MarkupType.
const (
	MarkupBanner MarkupType = 1
	MarkupVideo  MarkupType = 2
	MarkupAudio  MarkupType = 3
	MarkupNative MarkupType = 4
)

var markupTypeList = valueList[MarkupType]{name: "MarkupType", values: []listedValue[MarkupType]{
	{MarkupBanner, "banner"},
	{MarkupVideo, "video"},
	{MarkupAudio, "audio"},
	{MarkupNative, "native"},
}}

// String describes the value in a few words.
func (v MarkupType) String() string { return markupTypeList.describe(v) }

// NoBidReason is a bidder's reason for passing (OpenRTB 3.0, No-Bid Reason
// Codes). Values from 500 up are for private use.
type NoBidReason int

// The listed values of NoBidReason.
const (
	NoBidUnknownError              NoBidReason = 0
	NoBidTechnicalError            NoBidReason = 1
	NoBidInvalidRequest            NoBidReason = 2
	NoBidCrawler                   NoBidReason = 3
	NoBidNonHuman                  NoBidReason = 4
	NoBidProxy                     NoBidReason = 5
	NoBidUnsupportedDevice         NoBidReason = 6
	NoBidBlockedPublisher          NoBidReason = 7
	NoBidUnmatchedUser             NoBidReason = 8
	NoBidDailyUserCap              NoBidReason = 9
	NoBidDailyDomainCap            NoBidReason = 10
	NoBidAuthorizationUnavailable  NoBidReason = 11
	NoBidAuthorizationViolation    NoBidReason = 12
	NoBidAuthenticationUnavailable NoBidReason = 13
	NoBidAuthenticationViolation   NoBidReason = 14
	NoBidInsufficientTime          NoBidReason = 15
	NoBidIncompleteSupplyChain     NoBidReason = 16
	NoBidBlockedSupplyChainNode    NoBidReason = 17
)

var noBidReasonList = valueList[NoBidReason]{name: "NoBidReason", private: true, values: []listedValue[NoBidReason]{
	{NoBidUnknownError, "unknown error"},
	{NoBidTechnicalError, "technical error"},
	{NoBidInvalidRequest, "invalid request"},
	{NoBidCrawler, "web crawler"},
	{NoBidNonHuman, "suspected non-human traffic"},
	{NoBidProxy, "data center or proxy address"},
	{NoBidUnsupportedDevice, "unsupported device"},
	{NoBidBlockedPublisher, "blocked publisher"},
	{NoBidUnmatchedUser, "unmatched user"},
	{NoBidDailyUserCap, "daily user cap reached"},
	{NoBidDailyDomainCap, "daily domain cap reached"},
	{NoBidAuthorizationUnavailable, "ads.txt unavailable"},
	{NoBidAuthorizationViolation, "ads.txt violation"},
	{NoBidAuthenticationUnavailable, "ads.cert unavailable"},
	{NoBidAuthenticationViolation, "ads.cert violation"},
	{NoBidInsufficientTime, "too little time"},
	{NoBidIncompleteSupplyChain, "incomplete supply chain"},
	{NoBidBlockedSupplyChainNode, "blocked supply chain node"},
}}

// String describes the value in a few words.
func (v NoBidReason) String() string { return noBidReasonList.describe(v) }

// MultiplierSource is the party that counted a public screen's audience (AdCOM,
// DOOH Multiplier Measurement Source Types).
type MultiplierSource int

// The listed values of MultiplierSource.
const (
	MultiplierUnknown   MultiplierSource = 0
	MultiplierVendor    MultiplierSource = 1
	MultiplierPublisher MultiplierSource = 2
	MultiplierExchange  MultiplierSource = 3
)

var multiplierSourceList = valueList[MultiplierSource]{name: "MultiplierSource", values: []listedValue[MultiplierSource]{
	{MultiplierUnknown, "unknown"},
	{MultiplierVendor, "measurement vendor"},
	{MultiplierPublisher, "publisher"},
	{MultiplierExchange, "exchange"},
}}

// String describes the value in a few words.
func (v MultiplierSource) String() string { return multiplierSourceList.describe(v) }
