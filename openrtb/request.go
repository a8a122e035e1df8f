package openrtb

import "encoding/json"

// BidRequest is one auction: the impressions on sale, where they appear, who
// sees them and what the seller will accept (section 3.2.1).
type BidRequest struct {
	// ID identifies the auction; the response repeats it. Required.
	ID string `json:"id" rtb:"required" scope:"required"`
	// Imp holds the impressions on sale, at least one. Required.
	Imp []Imp `json:"imp,omitzero" scope:"required"`
	// Site is set when the ad appears in a web browser. It excludes App and DOOH.
	Site *Site `json:"site,omitempty" scope:"recommended"`
	// App is set when the ad appears in an application. It excludes Site and DOOH.
	App *App `json:"app,omitempty" scope:"recommended"`
	// DOOH is set when the ad appears on a public screen. It excludes Site and App.
	DOOH *DOOH `json:"dooh,omitempty"`
	// Device is the hardware that will show the ad.
	Device *Device `json:"device,omitempty" scope:"recommended"`
	// User is the person who will see the ad.
	User *User `json:"user,omitempty" scope:"recommended"`
	// Test is 1 for a trial auction that nobody pays for.
	Test *int `json:"test,omitempty" rtb:"default=0"`
	// AT says how the winner's price is worked out. The default is 2.
	AT *AuctionType `json:"at,omitempty" rtb:"default=2"`
	// TMax is the deadline for bids in milliseconds, network time included.
	TMax *int `json:"tmax,omitempty" rtb:"measure"`
	// WSeat names the only buyer seats that may bid. Use it or BSeat.
	WSeat []string `json:"wseat,omitzero" rtb:"csv"`
	// BSeat names buyer seats that may not bid. Use it or WSeat.
	BSeat []string `json:"bseat,omitzero" rtb:"csv"`
	// AllImps is 1 if Imp covers every slot of the page or stream, so that one buyer could take
	// them all.
	AllImps *int `json:"allimps,omitempty" rtb:"default=0"`
	// Cur lists the ISO 4217 currencies in which bids may be made.
	Cur []string `json:"cur,omitzero" rtb:"csv"`
	// WLang lists the ISO 639-1 languages that a creative may use. Use it or WLangB.
	WLang []string `json:"wlang,omitzero" rtb:"csv"`
	// WLangB is WLang with BCP 47 tags.
	WLangB []string `json:"wlangb,omitzero" rtb:"csv"`
	// ACat lists the only advertiser categories that are welcome. Use it or BCat.
	ACat []string `json:"acat,omitzero" rtb:"csv"`
	// BCat lists advertiser categories that are refused. Use it or ACat.
	BCat []string `json:"bcat,omitzero" rtb:"csv"`
	// CatTax is the taxonomy of ACat and BCat. The default is 1.
	CatTax *CategoryTaxonomy `json:"cattax,omitempty" rtb:"default=1"`
	// BAdv lists the domains of refused advertisers.
	BAdv []string `json:"badv,omitzero" rtb:"csv"`
	// BApp lists the store IDs of applications that may not be advertised.
	BApp []string `json:"bapp,omitzero" rtb:"csv"`
	// Source tells how the request reached the exchange.
	Source *Source `json:"source,omitempty"`
	// Regs tells which privacy laws apply.
	Regs *Regs `json:"regs,omitempty"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`

	// arena owns the memory of a request from ParseFastArena.
	arena *arena `rtb:"transient"`
}

// Source tells where a request came from before the exchange, and who picks the
// winner (section 3.2.2).
type Source struct {
	// FD is 0 if the exchange makes the final decision, and 1 if a party upstream does.
	FD *int `json:"fd,omitempty" scope:"recommended"`
	// TID is a transaction ID that every party to this sale shares.
	TID *string `json:"tid,omitempty" scope:"recommended"`
	// PChain is the payment chain in TAG's Payment ID syntax.
	PChain *string `json:"pchain,omitempty" scope:"recommended"`
	// SChain lists the sellers through which the request passed.
	SChain *SupplyChain `json:"schain,omitempty" scope:"recommended"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// Regs carries the privacy rules that the sender believes to apply (section
// 3.2.3).
type Regs struct {
	// COPPA is 1 if the US law on children's online privacy applies.
	COPPA *int `json:"coppa,omitempty"`
	// GDPR is 1 if the GDPR applies and 0 if not. Absence means that the sender doesn't know.
	GDPR *int `json:"gdpr,omitempty"`
	// USPrivacy is the four-character US Privacy (CCPA) string, such as "1YNN".
	USPrivacy *string `json:"us_privacy,omitempty"`
	// GPP is the Global Privacy Platform string.
	GPP *string `json:"gpp,omitempty"`
	// GPPSID lists the sections of GPP that govern this request.
	GPPSID []int `json:"gpp_sid,omitzero" rtb:"csv,underscore"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// SupplyChain lists the parties through which payment flows to the inventory's
// owner (section 3.2.25).
type SupplyChain struct {
	// Complete is 1 if Nodes goes all the way back to the owner. Required.
	Complete *int `json:"complete,omitempty" scope:"required"`
	// Nodes runs from the earliest known seller to the sender of this request. Required.
	Nodes []SupplyChainNode `json:"nodes,omitzero" scope:"required"`
	// Ver is the version of the SupplyChain specification, such as "1.0". Required.
	Ver string `json:"ver" rtb:"required" scope:"required"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// SupplyChainNode is one sale in a supply chain: a seller's account in an
// advertising system (section 3.2.26).
type SupplyChainNode struct {
	// ASI is the advertising system's domain, as ads.txt files spell it. Required.
	ASI string `json:"asi" rtb:"required" scope:"required"`
	// SID is the seller's account in that system. Required.
	SID string `json:"sid" rtb:"required" scope:"required"`
	// RID is the ID of the request that this seller sent.
	RID *string `json:"rid,omitempty"`
	// Name is the seller's legal name, if sellers.json lacks it.
	Name *string `json:"name,omitempty"`
	// Domain is the seller's domain, if sellers.json lacks it.
	Domain *string `json:"domain,omitempty"`
	// HP is 1 if payment passes through this node, as it always should in version 1.0.
	HP *int `json:"hp,omitempty"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}
