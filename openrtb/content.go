package openrtb

import "encoding/json"

// Content is the article, programme or track that an ad accompanies (section
// 3.2.16).
type Content struct {
	// ID is the publisher's ID for the content.
	ID *string `json:"id,omitempty"`
	// Episode is the number of the episode.
	Episode *int `json:"episode,omitempty"`
	// Title is the name of this piece.
	Title *string `json:"title,omitempty"`
	// Series is the name of the series to which it belongs.
	Series *string `json:"series,omitempty"`
	// Season names the season, as free text.
	Season *string `json:"season,omitempty"`
	// Artist is the credited performer.
	Artist *string `json:"artist,omitempty"`
	// Genre is the genre as free text.
	Genre *string `json:"genre,omitempty"`
	// GTax is the taxonomy of Genres. The default is 9.
	GTax *CategoryTaxonomy `json:"gtax,omitempty" rtb:"default=9"`
	// Genres lists genres by their IDs in a taxonomy.
	Genres []string `json:"genres,omitzero" rtb:"csv"`
	// Album is the album that holds the track.
	Album *string `json:"album,omitempty"`
	// ISRC is the recording's ISO 3901 code.
	ISRC *string `json:"isrc,omitempty"`
	// Producer made the content.
	Producer *Producer `json:"producer,omitempty"`
	// URL is where a buyer can look at the content.
	URL *string `json:"url,omitempty"`
	// CatTax is the taxonomy of Cat. The default is 1.
	CatTax *CategoryTaxonomy `json:"cattax,omitempty" rtb:"default=1"`
	// Cat lists the content's categories.
	Cat []string `json:"cat,omitzero" rtb:"csv"`
	// ProdQ says how professionally it was made.
	ProdQ *ProductionQuality `json:"prodq,omitempty"`
	// Context is its medium: video, game, text and so on.
	Context *ContentContext `json:"context,omitempty"`
	// ContentRating is its age rating under a scheme such as the MPA's.
	ContentRating *string `json:"contentrating,omitempty"`
	// UserRating is what its audience thinks of it, such as a number of stars.
	UserRating *string `json:"userrating,omitempty"`
	// QAGMediaRating is the audience for which it is fit.
	QAGMediaRating *MediaRating `json:"qagmediarating,omitempty"`
	// Keywords describes the content in words joined by commas. It excludes KwArray.
	Keywords *string `json:"keywords,omitempty" rtb:"csv"`
	// KwArray is Keywords as a list.
	KwArray []string `json:"kwarray,omitzero" rtb:"whole"`
	// LiveStream is 1 for a scheduled (linear) broadcast, and 0 for one on demand.
	LiveStream *int `json:"livestream,omitempty"`
	// SourceRelationship is 1 if the seller has the content directly from its source, and 0 if
	// not.
	SourceRelationship *int `json:"sourcerelationship,omitempty"`
	// Len is its running time in seconds.
	Len *int `json:"len,omitempty" rtb:"measure"`
	// Language is its ISO 639-1 language. Use it or LangB.
	Language *string `json:"language,omitempty"`
	// LangB is its language as a BCP 47 tag.
	LangB *string `json:"langb,omitempty"`
	// Embeddable is 1 if other sites can embed it.
	Embeddable *int `json:"embeddable,omitempty"`
	// Data holds what data providers know about it.
	Data []Data `json:"data,omitzero"`
	// Network owns the channel that carries it.
	Network *Network `json:"network,omitempty"`
	// Channel carries it.
	Channel *Channel `json:"channel,omitempty"`
	// RealTime is 1 if the event is watched as it happens, and 0 for a recording.
	RealTime *int `json:"realtime,omitempty"`
	// FirstBroadcast is 1 if it has never been shown before.
	FirstBroadcast *int `json:"firstbroadcast,omitempty"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// Producer is the maker of some content, who for syndicated content is not its
// publisher (section 3.2.17).
type Producer struct {
	// ID identifies the producer.
	ID *string `json:"id,omitempty"`
	// Name is the producer's name.
	Name *string `json:"name,omitempty"`
	// CatTax is the taxonomy of Cat. The default is 1.
	CatTax *CategoryTaxonomy `json:"cattax,omitempty" rtb:"default=1"`
	// Cat lists the producer's categories.
	Cat []string `json:"cat,omitzero" rtb:"csv"`
	// Domain is the producer's main domain.
	Domain *string `json:"domain,omitempty"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// Network is the company or studio behind a group of channels (section 3.2.23).
type Network struct {
	// ID is the publisher's ID for the network; other sellers may use another.
	ID *string `json:"id,omitempty"`
	// Name is the network's name for people to read.
	Name *string `json:"name,omitempty"`
	// Domain is the network's main domain.
	Domain *string `json:"domain,omitempty"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// Channel is a branded stream or library of content, such as a television or
// radio station (section 3.2.24).
type Channel struct {
	// ID is the publisher's ID for the channel; other sellers may use another.
	ID *string `json:"id,omitempty"`
	// Name is the channel's name for people to read.
	Name *string `json:"name,omitempty"`
	// Domain is the channel's main domain.
	Domain *string `json:"domain,omitempty"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}
