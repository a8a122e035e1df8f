package openrtb

import "encoding/json"

// BidResponse is a bidder's answer to a BidRequest: bids, or a reason for
// making none (section 4.2.1).
type BidResponse struct {
	// ID repeats the request's ID. Required.
	ID string `json:"id" rtb:"required" scope:"required"`
	// SeatBid holds the bids, grouped by buyer seat.
	SeatBid []SeatBid `json:"seatbid,omitzero"`
	// BidID is the bidder's own ID for this response.
	BidID *string `json:"bidid,omitempty"`
	// Cur is the ISO 4217 currency of every price in the response. The default is "USD".
	Cur *string `json:"cur,omitempty" rtb:"default=USD"`
	// CustomData is text for the exchange to keep in its cookie, and to return in User.CustomData.
	CustomData *string `json:"customdata,omitempty"`
	// NBR says why there is no bid.
	NBR *NoBidReason `json:"nbr,omitempty"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// SeatBid holds the bids of one buyer seat (section 4.2.2).
type SeatBid struct {
	// Bid holds the bids, at least one. Several may compete for one impression. Required.
	Bid []Bid `json:"bid,omitzero" scope:"required"`
	// Seat is the advertiser or agency for which the bids are made.
	Seat *string `json:"seat,omitempty"`
	// Group is 1 if the seat wants either all of these impressions or none.
	Group *int `json:"group,omitempty" rtb:"default=0"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// Bid offers a price for one impression (section 4.2.3).
type Bid struct {
	// ID is the bidder's own ID for the bid. Required.
	ID string `json:"id" rtb:"required" scope:"required"`
	// ImpID is the ID of the impression that is bid for. Required.
	ImpID string `json:"impid" rtb:"required" scope:"required"`
	// Price is the offer as CPM, in the response's currency. Required.
	Price *float64 `json:"price,omitempty" scope:"required"`
	// NURL is called when the bid wins, and may answer with the markup. It may hold macros.
	NURL *string `json:"nurl,omitempty"`
	// BURL is called when the impression becomes billable. It may hold macros.
	BURL *string `json:"burl,omitempty"`
	// LURL is called when the bid loses. It may hold macros.
	LURL *string `json:"lurl,omitempty"`
	// AdM is the ad's markup, and takes precedence over any from NURL. It may hold macros.
	AdM *string `json:"adm,omitempty" rtb:"jsontext"`
	// AdMNative is native markup as a JSON object, which is how the protobuf schemas
	// and some bidders carry it in place of AdM.
	AdMNative json.RawMessage `json:"adm_native,omitempty" scope:"protobuf"`
	// AdID names an ad that the exchange already has.
	AdID *string `json:"adid,omitempty"`
	// ADomain lists the advertiser's domains, which are checked against block lists.
	ADomain []string `json:"adomain,omitzero" rtb:"csv"`
	// Bundle is the store ID of the advertised app.
	Bundle *string `json:"bundle,omitempty"`
	// IURL is a stable URL of a picture of the campaign, for review.
	IURL *string `json:"iurl,omitempty"`
	// CID identifies the campaign.
	CID *string `json:"cid,omitempty"`
	// CrID identifies the creative.
	CrID *string `json:"crid,omitempty"`
	// Tactic is the buyer's label for the strategy behind the bid.
	Tactic *string `json:"tactic,omitempty"`
	// CatTax is the taxonomy of Cat. The default is 1.
	CatTax *CategoryTaxonomy `json:"cattax,omitempty" rtb:"default=1"`
	// Cat lists the creative's categories.
	Cat []string `json:"cat,omitzero" rtb:"csv"`
	// Attr lists the creative's attributes.
	Attr []CreativeAttribute `json:"attr,omitzero" rtb:"csv"`
	// APIs lists all the frameworks that the markup supports.
	APIs []APIFramework `json:"apis,omitzero" rtb:"csv"`
	// API is one framework that the markup supports; APIs replaces it. The spec deprecates it.
	API *APIFramework `json:"api,omitempty" scope:"deprecated"`
	// Protocol is the VAST or DAAST version of the markup.
	Protocol *MediaCreativeSubtype `json:"protocol,omitempty"`
	// QAGMediaRating is the audience for which the creative is fit.
	QAGMediaRating *MediaRating `json:"qagmediarating,omitempty"`
	// Language is the creative's ISO 639-1 language, or "xx" if it has no words. Use it or LangB.
	Language *string `json:"language,omitempty"`
	// LangB is the creative's language as a BCP 47 tag.
	LangB *string `json:"langb,omitempty"`
	// DealID is the ID of the deal under which the bid is made.
	DealID *string `json:"dealid,omitempty"`
	// W is the creative's width in device-independent pixels.
	W *int `json:"w,omitempty" rtb:"measure"`
	// H is the creative's height in device-independent pixels.
	H *int `json:"h,omitempty" rtb:"measure"`
	// WRatio is the width's share of a flexible creative's aspect ratio.
	WRatio *int `json:"wratio,omitempty"`
	// HRatio is the height's share of a flexible creative's aspect ratio.
	HRatio *int `json:"hratio,omitempty"`
	// Exp is roughly how many seconds the bidder will wait between the auction and the showing.
	Exp *int `json:"exp,omitempty" rtb:"measure"`
	// Dur is the length of a video or audio creative in seconds.
	Dur *int `json:"dur,omitempty" rtb:"measure"`
	// MType says which of the impression's media types the markup is for.
	MType *MarkupType `json:"mtype,omitempty"`
	// SlotInPod limits the bid to a place in the ad break.
	SlotInPod *SlotPositionInPod `json:"slotinpod,omitempty" rtb:"default=0"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}
