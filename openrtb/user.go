package openrtb

import "encoding/json"

// User is the person who uses the device (section 3.2.20).
type User struct {
	// ID is the exchange's ID for the person, usually from its cookie.
	ID *string `json:"id,omitempty"`
	// BuyerUID is the buyer's own ID for the person, usually from a cookie sync.
	BuyerUID *string `json:"buyeruid,omitempty"`
	// Yob is the year of birth. The spec deprecates it.
	Yob *int `json:"yob,omitempty" scope:"deprecated"`
	// Gender is "M", "F" or "O" (other). The spec deprecates it.
	Gender *string `json:"gender,omitempty" scope:"deprecated"`
	// Keywords lists interests in words joined by commas. It excludes KwArray.
	Keywords *string `json:"keywords,omitempty" rtb:"csv"`
	// KwArray is Keywords as a list.
	KwArray []string `json:"kwarray,omitzero" rtb:"whole"`
	// CustomData is what the bidder earlier stored in the exchange's cookie.
	CustomData *string `json:"customdata,omitempty"`
	// Geo is where the person lives.
	Geo *Geo `json:"geo,omitempty"`
	// Data holds what data providers know about the person.
	Data []Data `json:"data,omitzero"`
	// Consent is the TCF consent string, for use where the GDPR applies.
	Consent *string `json:"consent,omitempty"`
	// EIDs holds IDs from third-party identity providers.
	EIDs []EID `json:"eids,omitzero"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// Data is what one provider knows about a user or some content (section
// 3.2.21).
type Data struct {
	// ID is the exchange's ID for the provider.
	ID *string `json:"id,omitempty"`
	// Name is the exchange's name for the provider.
	Name *string `json:"name,omitempty"`
	// CIDs lists the provider's IDs for a piece of video or audio.
	CIDs []string `json:"cids,omitzero" rtb:"whole"`
	// Segment holds the facts themselves.
	Segment []Segment `json:"segment,omitzero"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// Segment is one fact from a data provider (section 3.2.22).
type Segment struct {
	// ID is the provider's ID for the segment.
	ID *string `json:"id,omitempty"`
	// Name is the provider's name for the segment.
	Name *string `json:"name,omitempty"`
	// Value is the fact, as text.
	Value *string `json:"value,omitempty"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// EID holds a user's IDs from one identity provider (section 3.2.27).
type EID struct {
	// Inserter is the domain of the party that added this entry.
	Inserter *string `json:"inserter,omitempty"`
	// Source is the domain of the IDs' issuer.
	Source *string `json:"source,omitempty"`
	// Matcher is the party that linked the IDs to the user. Absence means Source.
	Matcher *string `json:"matcher,omitempty"`
	// MM says how the link was made.
	MM *MatchMethod `json:"mm,omitempty"`
	// UIDs holds the IDs.
	UIDs []UID `json:"uids,omitzero"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// UID is one ID within an EID (section 3.2.28).
type UID struct {
	// ID is the identifier itself.
	ID *string `json:"id,omitempty"`
	// AType says whether it stands for a browser, an app's device or a person.
	AType *AgentType `json:"atype,omitempty"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}
