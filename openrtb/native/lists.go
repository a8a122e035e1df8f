package native

import "strconv"

// describe prints a value that its list lacks like "DataType(501)".
func describe[T ~int](list string, labels map[T]string, v T) string {
	if label, listed := labels[v]; listed {
		return label
	}
	return list + "(" + strconv.Itoa(int(v)) + ")"
}

// ContextType is the main kind of content around the ad (section 7.1).
// Values from 500 up are for private use.
type ContextType int

// The listed values of ContextType.
const (
	ContextContent ContextType = 1
	ContextSocial  ContextType = 2
	ContextProduct ContextType = 3
)

var contextTypeLabels = map[ContextType]string{
	ContextContent: "content",
	ContextSocial:  "social",
	ContextProduct: "product",
}

// String describes the value in a few words.
func (v ContextType) String() string { return describe("ContextType", contextTypeLabels, v) }

// ContextSubType narrows the ContextType that its first digit names (section 7.2).
// Values from 500 up are for private use.
type ContextSubType int

// The listed values of ContextSubType.
const (
	SubTypeGeneralContent ContextSubType = 10
	SubTypeArticle        ContextSubType = 11
	SubTypeVideo          ContextSubType = 12
	SubTypeAudio          ContextSubType = 13
	SubTypeImage          ContextSubType = 14
	SubTypeUserGenerated  ContextSubType = 15
	SubTypeGeneralSocial  ContextSubType = 20
	SubTypeEmail          ContextSubType = 21
	SubTypeChat           ContextSubType = 22
	SubTypeSelling        ContextSubType = 30
	SubTypeAppStore       ContextSubType = 31
	SubTypeProductReviews ContextSubType = 32
)

var contextSubTypeLabels = map[ContextSubType]string{
	SubTypeGeneralContent: "mixed content",
	SubTypeArticle:        "article",
	SubTypeVideo:          "video",
	SubTypeAudio:          "audio",
	SubTypeImage:          "image",
	SubTypeUserGenerated:  "user-generated",
	SubTypeGeneralSocial:  "social network",
	SubTypeEmail:          "email",
	SubTypeChat:           "chat",
	SubTypeSelling:        "shop",
	SubTypeAppStore:       "app store",
	SubTypeProductReviews: "product reviews",
}

// String describes the value in a few words.
func (v ContextSubType) String() string { return describe("ContextSubType", contextSubTypeLabels, v) }

// PlacementType is where the ad sits relative to the content (section 7.3).
// Values from 500 up are for private use.
type PlacementType int

// The listed values of PlacementType.
const (
	PlacementInFeed         PlacementType = 1
	PlacementInContent      PlacementType = 2
	PlacementOutsideContent PlacementType = 3
	PlacementRecommendation PlacementType = 4
)

var placementTypeLabels = map[PlacementType]string{
	PlacementInFeed:         "in the feed",
	PlacementInContent:      "inside one piece of content",
	PlacementOutsideContent: "beside the content",
	PlacementRecommendation: "recommendation widget",
}

// String describes the value in a few words.
func (v PlacementType) String() string { return describe("PlacementType", placementTypeLabels, v) }

// DataType is what a data asset says (section 7.4).
// Values from 500 up are for private use.
type DataType int

// The listed values of DataType.
const (
	DataSponsored  DataType = 1
	DataDesc       DataType = 2
	DataRating     DataType = 3
	DataLikes      DataType = 4
	DataDownloads  DataType = 5
	DataPrice      DataType = 6
	DataSalePrice  DataType = 7
	DataPhone      DataType = 8
	DataAddress    DataType = 9
	DataDesc2      DataType = 10
	DataDisplayURL DataType = 11
	DataCTAText    DataType = 12
)

var dataTypeLabels = map[DataType]string{
	DataSponsored:  "sponsor",
	DataDesc:       "description",
	DataRating:     "rating",
	DataLikes:      "likes",
	DataDownloads:  "downloads",
	DataPrice:      "price",
	DataSalePrice:  "sale price",
	DataPhone:      "phone number",
	DataAddress:    "address",
	DataDesc2:      "further description",
	DataDisplayURL: "display URL",
	DataCTAText:    "call to action",
}

// String describes the value in a few words.
func (v DataType) String() string { return describe("DataType", dataTypeLabels, v) }

// ImageType is the role of an image asset (section 7.5).
// Values from 500 up are for private use.
type ImageType int

// The listed values of ImageType.
const (
	ImageIcon ImageType = 1
	ImageLogo ImageType = 2 // from Native 1.0; later versions use ImageIcon for it
	ImageMain ImageType = 3
)

var imageTypeLabels = map[ImageType]string{
	ImageIcon: "icon",
	ImageLogo: "logo",
	ImageMain: "main image",
}

// String describes the value in a few words.
func (v ImageType) String() string { return describe("ImageType", imageTypeLabels, v) }

// EventType is a moment that can be tracked (section 7.6).
// Values from 500 up are for private use.
type EventType int

// The listed values of EventType.
const (
	EventImpression      EventType = 1
	EventViewableMRC50   EventType = 2
	EventViewableMRC100  EventType = 3
	EventViewableVideo50 EventType = 4
)

var eventTypeLabels = map[EventType]string{
	EventImpression:      "impression",
	EventViewableMRC50:   "half in view for 1 s",
	EventViewableMRC100:  "fully in view for 1 s",
	EventViewableVideo50: "video half in view for 2 s",
}

// String describes the value in a few words.
func (v EventType) String() string { return describe("EventType", eventTypeLabels, v) }

// TrackingMethod is the way in which an event is reported (section 7.7).
// Values from 500 up are for private use.
type TrackingMethod int

// The listed values of TrackingMethod.
const (
	TrackingImage TrackingMethod = 1
	TrackingJS    TrackingMethod = 2
)

var trackingMethodLabels = map[TrackingMethod]string{
	TrackingImage: "image pixel",
	TrackingJS:    "JavaScript",
}

// String describes the value in a few words.
func (v TrackingMethod) String() string { return describe("TrackingMethod", trackingMethodLabels, v) }
