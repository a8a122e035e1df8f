package openrtb

import "encoding/json"

// Device is the phone, computer, television or other hardware that shows the ad
// (section 3.2.18).
type Device struct {
	// Geo is where the device is now.
	Geo *Geo `json:"geo,omitempty" scope:"recommended"`
	// DNT is 1 if the browser sends Do Not Track.
	DNT *int `json:"dnt,omitempty" scope:"recommended"`
	// Lmt is 1 if the user asked the operating system to limit ad tracking.
	Lmt *int `json:"lmt,omitempty" scope:"recommended"`
	// UA is the User-Agent header as sent. Browsers may freeze it, so prefer SUA.
	UA *string `json:"ua,omitempty"`
	// SUA is the user agent in structured form.
	SUA *UserAgent `json:"sua,omitempty"`
	// IP is the device's IPv4 address, or the nearest one known.
	IP *string `json:"ip,omitempty"`
	// IPv6 is the device's IPv6 address, or the nearest one known.
	IPv6 *string `json:"ipv6,omitempty"`
	// DeviceType is the broad class of hardware.
	DeviceType *DeviceType `json:"devicetype,omitempty"`
	// Make is the manufacturer.
	Make *string `json:"make,omitempty"`
	// Model is the product's name.
	Model *string `json:"model,omitempty"`
	// OS is the operating system's name.
	OS *string `json:"os,omitempty"`
	// OSV is the operating system's version.
	OSV *string `json:"osv,omitempty"`
	// HWV is the hardware's version.
	HWV *string `json:"hwv,omitempty"`
	// H is the screen's height in physical pixels.
	H *int `json:"h,omitempty" rtb:"measure"`
	// W is the screen's width in physical pixels.
	W *int `json:"w,omitempty" rtb:"measure"`
	// PPI is the screen's density in pixels per inch.
	PPI *int `json:"ppi,omitempty" rtb:"measure"`
	// PxRatio is how many physical pixels make one device-independent pixel.
	PxRatio *float64 `json:"pxratio,omitempty"`
	// JS is 1 if JavaScript runs.
	JS *int `json:"js,omitempty"`
	// GeoFetch is 1 if a banner's script can use the geolocation API.
	GeoFetch *int `json:"geofetch,omitempty"`
	// FlashVer is the browser's Flash version.
	FlashVer *string `json:"flashver,omitempty"`
	// Language is the browser's ISO 639-1 language. Use it or LangB.
	Language *string `json:"language,omitempty"`
	// LangB is the browser's language as a BCP 47 tag.
	LangB *string `json:"langb,omitempty"`
	// Carrier is the mobile operator or internet provider, by the exchange's name for it.
	Carrier *string `json:"carrier,omitempty"`
	// MCCMNC is the SIM's country and network codes with a dash between, such as "262-01".
	MCCMNC *string `json:"mccmnc,omitempty"`
	// ConnectionType is how the device reaches the network.
	ConnectionType *ConnectionType `json:"connectiontype,omitempty"`
	// IFA is the operating system's advertising ID, not hashed.
	IFA *string `json:"ifa,omitempty"`
	// DIDSHA1 is the SHA-1 hash of a hardware ID such as the IMEI. The spec deprecates it.
	DIDSHA1 *string `json:"didsha1,omitempty" scope:"deprecated"`
	// DIDMD5 is the MD5 hash of a hardware ID such as the IMEI. The spec deprecates it.
	DIDMD5 *string `json:"didmd5,omitempty" scope:"deprecated"`
	// DPIDSHA1 is the SHA-1 hash of the platform's device ID. The spec deprecates it.
	DPIDSHA1 *string `json:"dpidsha1,omitempty" scope:"deprecated"`
	// DPIDMD5 is the MD5 hash of the platform's device ID. The spec deprecates it.
	DPIDMD5 *string `json:"dpidmd5,omitempty" scope:"deprecated"`
	// MACSHA1 is the SHA-1 hash of the MAC address. The spec deprecates it.
	MACSHA1 *string `json:"macsha1,omitempty" scope:"deprecated"`
	// MACMD5 is the MD5 hash of the MAC address. The spec deprecates it.
	MACMD5 *string `json:"macmd5,omitempty" scope:"deprecated"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// Geo is a place: under Device the current one, under User the home (section
// 3.2.19).
type Geo struct {
	// Lat is the latitude in degrees, from -90 (south) to 90.
	Lat *float64 `json:"lat,omitempty"`
	// Lon is the longitude in degrees, from -180 (west) to 180.
	Lon *float64 `json:"lon,omitempty"`
	// Type says how the place was found.
	Type *LocationType `json:"type,omitempty"`
	// Accuracy is the uncertainty of Lat and Lon in meters.
	Accuracy *int `json:"accuracy,omitempty" rtb:"measure"`
	// LastFix is the age of the position in seconds.
	LastFix *int `json:"lastfix,omitempty" rtb:"measure"`
	// IPService is the provider that turned an IP address into this place.
	IPService *IPLocationService `json:"ipservice,omitempty"`
	// Country is the three-letter ISO 3166-1 code.
	Country *string `json:"country,omitempty"`
	// Region is the ISO 3166-2 subdivision; in the USA, the state's two letters.
	Region *string `json:"region,omitempty"`
	// RegionFIPS104 is the region under the withdrawn FIPS 10-4 standard.
	RegionFIPS104 *string `json:"regionfips104,omitempty"`
	// Metro is Google's code for the metropolitan area.
	Metro *string `json:"metro,omitempty"`
	// City is the city, by the spec as a UN/LOCODE.
	City *string `json:"city,omitempty"`
	// ZIP is the postal code.
	ZIP *string `json:"zip,omitempty"`
	// UTCOffset is how many minutes local time is ahead of UTC.
	UTCOffset *int `json:"utcoffset,omitempty" rtb:"measure"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// UserAgent is a user agent in structured form, normally built from Client
// Hints (section 3.2.29).
type UserAgent struct {
	// Browsers lists the browser and the components that it reports.
	Browsers []BrandVersion `json:"browsers,omitzero" scope:"recommended"`
	// Platform is the operating system.
	Platform *BrandVersion `json:"platform,omitempty" scope:"recommended"`
	// Mobile is 1 if the agent asks for content made for small screens.
	Mobile *int `json:"mobile,omitempty"`
	// Architecture is the processor family, such as "arm".
	Architecture *string `json:"architecture,omitempty"`
	// Bitness is the processor's word size, such as "64".
	Bitness *string `json:"bitness,omitempty"`
	// Model is the device's model.
	Model *string `json:"model,omitempty"`
	// Source says where these details came from.
	Source *UserAgentSource `json:"source,omitempty" rtb:"default=0"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// BrandVersion names a browser, component or operating system, with its version
// (section 3.2.30).
type BrandVersion struct {
	// Brand is the product's name. Required.
	Brand string `json:"brand" rtb:"required" scope:"required"`
	// Version holds the parts of the version number, the major one first.
	Version []string `json:"version,omitzero" rtb:"whole"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}
