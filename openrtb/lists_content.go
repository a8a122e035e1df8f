package openrtb

// CategoryTaxonomy is a scheme of category IDs (AdCOM, Category Taxonomies).
// Values from 500 up are for private use.
type CategoryTaxonomy int

// The listed values of CategoryTaxonomy.
const (
	CatTaxIABContent10  CategoryTaxonomy = 1
	CatTaxIABContent20  CategoryTaxonomy = 2
	CatTaxIABProduct10  CategoryTaxonomy = 3
	CatTaxIABAudience11 CategoryTaxonomy = 4
	CatTaxIABContent21  CategoryTaxonomy = 5
	CatTaxIABContent22  CategoryTaxonomy = 6
	CatTaxIABContent30  CategoryTaxonomy = 7
	CatTaxIABProduct20  CategoryTaxonomy = 8
	CatTaxIABContent31  CategoryTaxonomy = 9
)

var categoryTaxonomyList = valueList[CategoryTaxonomy]{name: "CategoryTaxonomy", private: true, values: []listedValue[CategoryTaxonomy]{
	{CatTaxIABContent10, "IAB Content 1.0"},
	{CatTaxIABContent20, "IAB Content 2.0"},
	{CatTaxIABProduct10, "IAB Ad Product 1.0"},
	{CatTaxIABAudience11, "IAB Audience 1.1"},
	{CatTaxIABContent21, "IAB Content 2.1"},
	{CatTaxIABContent22, "IAB Content 2.2"},
	{CatTaxIABContent30, "IAB Content 3.0"},
	{CatTaxIABProduct20, "IAB Ad Product 2.0"},
	{CatTaxIABContent31, "IAB Content 3.1"},
}}

// String describes the value in a few words.
func (v CategoryTaxonomy) String() string { return categoryTaxonomyList.describe(v) }

// ContentContext is the medium of some content (AdCOM, Content Contexts).
type ContentContext int

// The listed values of ContentContext.
const (
	ContentVideo   ContentContext = 1
	ContentGame    ContentContext = 2
	ContentMusic   ContentContext = 3
	ContentApp     ContentContext = 4
	ContentText    ContentContext = 5
	ContentOther   ContentContext = 6
	ContentUnknown ContentContext = 7
)

var contentContextList = valueList[ContentContext]{name: "ContentContext", values: []listedValue[ContentContext]{
	{ContentVideo, "video"},
	{ContentGame, "game"},
	{ContentMusic, "music"},
	{ContentApp, "application"},
	{ContentText, "text"},
	{ContentOther, "other"},
	{ContentUnknown, "unknown"},
}}

// String describes the value in a few words.
func (v ContentContext) String() string { return contentContextList.describe(v) }

// ProductionQuality says how professionally content was made (AdCOM, Production
// Qualities).
type ProductionQuality int

// The listed values of ProductionQuality.
const (
	ProductionUnknown      ProductionQuality = 0
	ProductionProfessional ProductionQuality = 1
	ProductionProsumer     ProductionQuality = 2
	ProductionUser         ProductionQuality = 3
)

var productionQualityList = valueList[ProductionQuality]{name: "ProductionQuality", values: []listedValue[ProductionQuality]{
	{ProductionUnknown, "unknown"},
	{ProductionProfessional, "professional"},
	{ProductionProsumer, "prosumer"},
	{ProductionUser, "user-generated"},
}}

// String describes the value in a few words.
func (v ProductionQuality) String() string { return productionQualityList.describe(v) }

// MediaRating is the audience for which content or a creative is fit (AdCOM,
// Media Ratings).
type MediaRating int

// The listed values of MediaRating.
const (
	MediaRatingAll    MediaRating = 1
	MediaRatingOver12 MediaRating = 2
	MediaRatingMature MediaRating = 3
)

var mediaRatingList = valueList[MediaRating]{name: "MediaRating", values: []listedValue[MediaRating]{
	{MediaRatingAll, "all audiences"},
	{MediaRatingOver12, "over 12"},
	{MediaRatingMature, "mature"},
}}

// String describes the value in a few words.
func (v MediaRating) String() string { return mediaRatingList.describe(v) }

// VenueTaxonomy is a scheme of IDs for the places in which public screens stand
// (AdCOM, DOOH Venue Taxonomies).
type VenueTaxonomy int

// The listed values of VenueTaxonomy.
const (
	VenueAdCOM     VenueTaxonomy = 0
	VenueOpenOOH10 VenueTaxonomy = 1
	VenueDPAA      VenueTaxonomy = 2
	VenueDMI11     VenueTaxonomy = 3
	VenueOMA2022   VenueTaxonomy = 4
	VenueOpenOOH11 VenueTaxonomy = 5
)

var venueTaxonomyList = valueList[VenueTaxonomy]{name: "VenueTaxonomy", values: []listedValue[VenueTaxonomy]{
	{VenueAdCOM, "AdCOM"},
	{VenueOpenOOH10, "OpenOOH 1.0"},
	{VenueDPAA, "DPAA"},
	{VenueDMI11, "DMI 1.1"},
	{VenueOMA2022, "OMA 2022"},
	{VenueOpenOOH11, "OpenOOH 1.1"},
}}

// String describes the value in a few words.
func (v VenueTaxonomy) String() string { return venueTaxonomyList.describe(v) }
