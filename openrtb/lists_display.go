package openrtb

// BannerAdType is a kind of banner markup (section 3.2.6).
type BannerAdType int

// The listed values of BannerAdType.
const (
	BannerAdTypeXHTMLTextAd   BannerAdType = 1
	BannerAdTypeXHTMLBannerAd BannerAdType = 2
	BannerAdTypeJavaScriptAd  BannerAdType = 3
	BannerAdTypeIframe        BannerAdType = 4
)

var bannerAdTypeList = valueList[BannerAdType]{name: "BannerAdType", values: []listedValue[BannerAdType]{
	{BannerAdTypeXHTMLTextAd, "XHTML text"},
	{BannerAdTypeXHTMLBannerAd, "XHTML banner"},
	{BannerAdTypeJavaScriptAd, "JavaScript"},
	{BannerAdTypeIframe, "iframe"},
}}

// String describes the value in a few words.
func (v BannerAdType) String() string { return bannerAdTypeList.describe(v) }

// APIFramework is an interface through which a creative talks to its container
// (AdCOM, API Frameworks). Values from 500 up are for private use.
type APIFramework int

// The listed values of APIFramework.
const (
	APIVPAID10 APIFramework = 1
	APIVPAID20 APIFramework = 2
	APIMRAID10 APIFramework = 3
	APIORMMA   APIFramework = 4
	APIMRAID20 APIFramework = 5
	APIMRAID30 APIFramework = 6
	APIOMID10  APIFramework = 7
	APISIMID10 APIFramework = 8
	APISIMID11 APIFramework = 9
)

var apiFrameworkList = valueList[APIFramework]{name: "APIFramework", private: true, values: []listedValue[APIFramework]{
	{APIVPAID10, "VPAID 1.0"},
	{APIVPAID20, "VPAID 2.0"},
	{APIMRAID10, "MRAID 1.0"},
	{APIORMMA, "ORMMA"},
	{APIMRAID20, "MRAID 2.0"},
	{APIMRAID30, "MRAID 3.0"},
	{APIOMID10, "OMID 1.0"},
	{APISIMID10, "SIMID 1.0"},
	{APISIMID11, "SIMID 1.1"},
}}

// String describes the value in a few words.
func (v APIFramework) String() string { return apiFrameworkList.describe(v) }

// CreativeAttribute is a trait of a creative that a seller may refuse (AdCOM,
// Creative Attributes). Values from 500 up are for private use.
type CreativeAttribute int

// The listed values of CreativeAttribute.
const (
	AttrAudioAuto              CreativeAttribute = 1
	AttrAudioUser              CreativeAttribute = 2
	AttrExpandableAuto         CreativeAttribute = 3
	AttrExpandableUserClick    CreativeAttribute = 4
	AttrExpandableUserRollover CreativeAttribute = 5
	AttrVideoAuto              CreativeAttribute = 6
	AttrVideoUser              CreativeAttribute = 7
	AttrPop                    CreativeAttribute = 8
	AttrProvocative            CreativeAttribute = 9
	AttrExtremeAnimation       CreativeAttribute = 10
	AttrSurvey                 CreativeAttribute = 11
	AttrTextOnly               CreativeAttribute = 12
	AttrInteractive            CreativeAttribute = 13
	AttrWindowsDialog          CreativeAttribute = 14
	AttrHasAudioToggleButton   CreativeAttribute = 15
	AttrHasSkipButton          CreativeAttribute = 16
	AttrFlash                  CreativeAttribute = 17
	AttrResponsive             CreativeAttribute = 18
	AttrQRCode                 CreativeAttribute = 19
	AttrAlphaChannel           CreativeAttribute = 20
	AttrStaticVisual           CreativeAttribute = 21
	AttrLimitedMotion          CreativeAttribute = 22
	AttrFullMotion             CreativeAttribute = 23
)

var creativeAttributeList = valueList[CreativeAttribute]{name: "CreativeAttribute", private: true, values: []listedValue[CreativeAttribute]{
	{AttrAudioAuto, "audio, autoplay"},
	{AttrAudioUser, "audio, started by the user"},
	{AttrExpandableAuto, "expands by itself"},
	{AttrExpandableUserClick, "expands on click"},
	{AttrExpandableUserRollover, "expands on rollover"},
	{AttrVideoAuto, "in-banner video, autoplay"},
	{AttrVideoUser, "in-banner video, started by the user"},
	{AttrPop, "pop-up or pop-under"},
	{AttrProvocative, "provocative imagery"},
	{AttrExtremeAnimation, "flashing or extreme animation"},
	{AttrSurvey, "survey"},
	{AttrTextOnly, "text only"},
	{AttrInteractive, "interactive"},
	{AttrWindowsDialog, "looks like a system dialog"},
	{AttrHasAudioToggleButton, "has a mute button"},
	{AttrHasSkipButton, "has a skip button"},
	{AttrFlash, "Flash"},
	{AttrResponsive, "responsive"},
	{AttrQRCode, "has a QR code"},
	{AttrAlphaChannel, "has transparency"},
	{AttrStaticVisual, "static visual"},
	{AttrLimitedMotion, "limited motion"},
	{AttrFullMotion, "full motion"},
}}

// String describes the value in a few words.
func (v CreativeAttribute) String() string { return creativeAttributeList.describe(v) }

// ExpandableDirection is a way in which a banner may change size (AdCOM,
// Expandable Directions).
type ExpandableDirection int

// The listed values of ExpandableDirection.
const (
	ExpandableLeft       ExpandableDirection = 1
	ExpandableRight      ExpandableDirection = 2
	ExpandableUp         ExpandableDirection = 3
	ExpandableDown       ExpandableDirection = 4
	ExpandableFullScreen ExpandableDirection = 5
	ExpandableResize     ExpandableDirection = 6
)

var expandableDirectionList = valueList[ExpandableDirection]{name: "ExpandableDirection", values: []listedValue[ExpandableDirection]{
	{ExpandableLeft, "left"},
	{ExpandableRight, "right"},
	{ExpandableUp, "up"},
	{ExpandableDown, "down"},
	{ExpandableFullScreen, "full screen"},
	{ExpandableResize, "shrink"},
}}

// String describes the value in a few words.
func (v ExpandableDirection) String() string { return expandableDirectionList.describe(v) }

// PlacementPosition is where a slot lies on the screen (AdCOM, Placement
// Positions).
type PlacementPosition int

// The listed values of PlacementPosition.
const (
	PositionUnknown             PlacementPosition = 0
	PositionAboveFold           PlacementPosition = 1
	PositionLocked              PlacementPosition = 2
	PositionBelowFold           PlacementPosition = 3
	PositionHeader              PlacementPosition = 4
	PositionFooter              PlacementPosition = 5
	PositionSideBar             PlacementPosition = 6
	PositionFullScreen          PlacementPosition = 7
	PositionPartialScreen       PlacementPosition = 8
	PositionTopLeft             PlacementPosition = 9
	PositionTopRight            PlacementPosition = 10
	PositionFrame               PlacementPosition = 11
	PositionDoubleBox           PlacementPosition = 12
	PositionDoubleBoxBackground PlacementPosition = 13
	PositionBottomLeft          PlacementPosition = 14
	PositionBottomRight         PlacementPosition = 15
	PositionLShape              PlacementPosition = 16
	PositionReversedLShape      PlacementPosition = 17
)

var placementPositionList = valueList[PlacementPosition]{name: "PlacementPosition", values: []listedValue[PlacementPosition]{
	{PositionUnknown, "unknown"},
	{PositionAboveFold, "above the fold"},
	{PositionLocked, "locked"},
	{PositionBelowFold, "below the fold"},
	{PositionHeader, "header"},
	{PositionFooter, "footer"},
	{PositionSideBar, "sidebar"},
	{PositionFullScreen, "full screen"},
	{PositionPartialScreen, "partial screen"},
	{PositionTopLeft, "top left"},
	{PositionTopRight, "top right"},
	{PositionFrame, "frame"},
	{PositionDoubleBox, "double box"},
	{PositionDoubleBoxBackground, "double box with background"},
	{PositionBottomLeft, "bottom left"},
	{PositionBottomRight, "bottom right"},
	{PositionLShape, "L shape"},
	{PositionReversedLShape, "reversed L shape"},
}}

// String describes the value in a few words.
func (v PlacementPosition) String() string { return placementPositionList.describe(v) }

// AutoRefreshTrigger is what makes a slot reload (AdCOM, Auto Refresh
// Triggers).
type AutoRefreshTrigger int

// The listed values of AutoRefreshTrigger.
const (
	AutoRefreshUnknown    AutoRefreshTrigger = 0
	AutoRefreshUserAction AutoRefreshTrigger = 1
	AutoRefreshEvent      AutoRefreshTrigger = 2
	AutoRefreshTime       AutoRefreshTrigger = 3
)

var autoRefreshTriggerList = valueList[AutoRefreshTrigger]{name: "AutoRefreshTrigger", values: []listedValue[AutoRefreshTrigger]{
	{AutoRefreshUnknown, "unknown"},
	{AutoRefreshUserAction, "user action"},
	{AutoRefreshEvent, "event"},
	{AutoRefreshTime, "time"},
}}

// String describes the value in a few words.
func (v AutoRefreshTrigger) String() string { return autoRefreshTriggerList.describe(v) }
