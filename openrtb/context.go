package openrtb

import "encoding/json"

// Site is the website on which the ad appears (section 3.2.13).
type Site struct {
	// ID is the exchange's ID for the site.
	ID *string `json:"id,omitempty" scope:"recommended"`
	// Name is the site's name, or an alias for it.
	Name *string `json:"name,omitempty"`
	// Domain is the site's host name.
	Domain *string `json:"domain,omitempty"`
	// CatTax is the taxonomy of Cat, SectionCat and PageCat. The default is 1.
	CatTax *CategoryTaxonomy `json:"cattax,omitempty" rtb:"default=1"`
	// Cat lists the categories of the whole site.
	Cat []string `json:"cat,omitzero" rtb:"csv"`
	// SectionCat lists the categories of the part being visited.
	SectionCat []string `json:"sectioncat,omitzero" rtb:"csv"`
	// PageCat lists the categories of the page being shown.
	PageCat []string `json:"pagecat,omitzero" rtb:"csv"`
	// Page is the page's URL.
	Page *string `json:"page,omitempty"`
	// Ref is the URL from which the visitor came.
	Ref *string `json:"ref,omitempty"`
	// Search is the query that led the visitor here.
	Search *string `json:"search,omitempty"`
	// Mobile is 1 if the layout adapts to mobile devices.
	Mobile *int `json:"mobile,omitempty"`
	// PrivacyPolicy is 1 if the site has a privacy policy.
	PrivacyPolicy *int `json:"privacypolicy,omitempty"`
	// Publisher is the seller whom the exchange pays.
	Publisher *Publisher `json:"publisher,omitempty"`
	// Content is what the ad appears in or beside.
	Content *Content `json:"content,omitempty"`
	// Keywords describes the site in words joined by commas. It excludes KwArray.
	Keywords *string `json:"keywords,omitempty" rtb:"csv"`
	// KwArray is Keywords as a list.
	KwArray []string `json:"kwarray,omitzero" rtb:"whole"`
	// InventoryPartnerDomain is the domain of a content owner who shares the inventory, and whose
	// ads.txt authorizes its sale.
	InventoryPartnerDomain *string `json:"inventorypartnerdomain,omitempty"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// App is the application, other than a browser, in which the ad appears
// (section 3.2.14).
type App struct {
	// ID is the exchange's ID for the app.
	ID *string `json:"id,omitempty" scope:"recommended"`
	// Name is the app's name, or an alias for it.
	Name *string `json:"name,omitempty"`
	// Bundle is the app's ID in its store: a package name on Android, a number on iOS.
	Bundle *string `json:"bundle,omitempty"`
	// Domain is the app's host name.
	Domain *string `json:"domain,omitempty"`
	// StoreURL is the app's page in its store.
	StoreURL *string `json:"storeurl,omitempty"`
	// CatTax is the taxonomy of Cat, SectionCat and PageCat. The default is 1.
	CatTax *CategoryTaxonomy `json:"cattax,omitempty" rtb:"default=1"`
	// Cat lists the categories of the whole app.
	Cat []string `json:"cat,omitzero" rtb:"csv"`
	// SectionCat lists the categories of the part in use.
	SectionCat []string `json:"sectioncat,omitzero" rtb:"csv"`
	// PageCat lists the categories of the view being shown.
	PageCat []string `json:"pagecat,omitzero" rtb:"csv"`
	// Ver is the app's version.
	Ver *string `json:"ver,omitempty"`
	// PrivacyPolicy is 1 if the app has a privacy policy.
	PrivacyPolicy *int `json:"privacypolicy,omitempty"`
	// Paid is 1 if the app costs money.
	Paid *int `json:"paid,omitempty"`
	// Publisher is the seller whom the exchange pays.
	Publisher *Publisher `json:"publisher,omitempty"`
	// Content is what the ad appears in or beside.
	Content *Content `json:"content,omitempty"`
	// Keywords describes the app in words joined by commas. It excludes KwArray.
	Keywords *string `json:"keywords,omitempty" rtb:"csv"`
	// KwArray is Keywords as a list.
	KwArray []string `json:"kwarray,omitzero" rtb:"whole"`
	// InventoryPartnerDomain is the domain of a content owner who shares the inventory, and whose
	// ads.txt authorizes its sale.
	InventoryPartnerDomain *string `json:"inventorypartnerdomain,omitempty"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// Publisher is the seller that hands inventory to the exchange and gets paid
// for it (section 3.2.15). It may itself be a reseller.
type Publisher struct {
	// ID is the seller's ID in the exchange's sellers.json.
	ID *string `json:"id,omitempty"`
	// Name is the seller's name, or an alias for it.
	Name *string `json:"name,omitempty"`
	// CatTax is the taxonomy of Cat. The default is 1.
	CatTax *CategoryTaxonomy `json:"cattax,omitempty" rtb:"default=1"`
	// Cat lists the seller's categories.
	Cat []string `json:"cat,omitzero" rtb:"csv"`
	// Domain is the seller's main domain.
	Domain *string `json:"domain,omitempty"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// DOOH is the digital out-of-home screen, such as a billboard, on which the ad
// appears (section 3.2.32).
type DOOH struct {
	// ID is the exchange's ID for the screen or group of screens.
	ID *string `json:"id,omitempty" scope:"recommended"`
	// Name is the placement's name.
	Name *string `json:"name,omitempty"`
	// VenueType lists the kinds of place in which the screen stands.
	VenueType []string `json:"venuetype,omitzero" rtb:"csv"`
	// VenueTypeTax is the taxonomy of VenueType. The default is 1.
	VenueTypeTax *VenueTaxonomy `json:"venuetypetax,omitempty" rtb:"default=1"`
	// Publisher is the seller whom the exchange pays.
	Publisher *Publisher `json:"publisher,omitempty"`
	// Domain is the domain of the screen's owner.
	Domain *string `json:"domain,omitempty"`
	// Keywords describes the placement in words joined by commas.
	Keywords *string `json:"keywords,omitempty" rtb:"csv"`
	// Content is what the screen shows besides ads.
	Content *Content `json:"content,omitempty"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}
