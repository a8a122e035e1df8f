package openrtb

// LossReason tells a bidder how its bid fared, through ${AUCTION_LOSS} (OpenRTB
// 3.0, Loss Reason Codes). Values from 500 up are for private use.
type LossReason int

// The listed values of LossReason.
const (
	LossNone                    LossReason = 0 // the bid won
	LossInternalError           LossReason = 1
	LossExpired                 LossReason = 2
	LossInvalidResponse         LossReason = 3
	LossInvalidDealID           LossReason = 4
	LossInvalidAuctionID        LossReason = 5
	LossInvalidAdvertiserDomain LossReason = 6
	LossMissingMarkup           LossReason = 7
	LossMissingCreativeID       LossReason = 8
	LossMissingPrice            LossReason = 9
	LossMissingApprovalData     LossReason = 10
	LossBelowFloor              LossReason = 100
	LossBelowDealFloor          LossReason = 101
	LossOutbid                  LossReason = 102
	LossToDeal                  LossReason = 103
	LossSeatBlocked             LossReason = 104
	LossCreativeFiltered        LossReason = 200
	LossCreativePending         LossReason = 201
	LossCreativeDisapproved     LossReason = 202
	LossCreativeSize            LossReason = 203
	LossCreativeFormat          LossReason = 204
	LossAdvertiserBlocked       LossReason = 205
	LossAppStoreIDBlocked       LossReason = 206
	LossCreativeInsecure        LossReason = 207
	LossLanguageBlocked         LossReason = 208
	LossCategoryBlocked         LossReason = 209
	LossAttributeBlocked        LossReason = 210
	LossAdTypeBlocked           LossReason = 211
	LossAnimationTooLong        LossReason = 212
	LossNotAllowedInDeal        LossReason = 213
	LossInvalidSKAdNetwork      LossReason = 214
	LossAppBundleBlocked        LossReason = 215
)

var lossReasonList = valueList[LossReason]{name: "LossReason", private: true, values: []listedValue[LossReason]{
	{LossNone, "won"},
	{LossInternalError, "internal error"},
	{LossExpired, "opportunity expired"},
	{LossInvalidResponse, "invalid response"},
	{LossInvalidDealID, "invalid deal ID"},
	{LossInvalidAuctionID, "invalid auction ID"},
	{LossInvalidAdvertiserDomain, "invalid advertiser domain"},
	{LossMissingMarkup, "no markup"},
	{LossMissingCreativeID, "no creative ID"},
	{LossMissingPrice, "no price"},
	{LossMissingApprovalData, "too little data to approve the creative"},
	{LossBelowFloor, "below the auction's floor"},
	{LossBelowDealFloor, "below the deal's floor"},
	{LossOutbid, "outbid"},
	{LossToDeal, "beaten by a deal"},
	{LossSeatBlocked, "seat blocked"},
	{LossCreativeFiltered, "creative filtered"},
	{LossCreativePending, "creative still being processed"},
	{LossCreativeDisapproved, "creative disapproved"},
	{LossCreativeSize, "size not allowed"},
	{LossCreativeFormat, "wrong creative format"},
	{LossAdvertiserBlocked, "advertiser blocked"},
	{LossAppStoreIDBlocked, "app store ID blocked"},
	{LossCreativeInsecure, "creative not secure"},
	{LossLanguageBlocked, "language blocked"},
	{LossCategoryBlocked, "category blocked"},
	{LossAttributeBlocked, "creative attribute blocked"},
	{LossAdTypeBlocked, "ad type blocked"},
	{LossAnimationTooLong, "animation too long"},
	{LossNotAllowedInDeal, "creative not allowed in the deal"},
	{LossInvalidSKAdNetwork, "invalid SKAdNetwork"},
	{LossAppBundleBlocked, "app bundle blocked"},
}}

// String describes the value in a few words.
func (v LossReason) String() string { return lossReasonList.describe(v) }
