package openrtb

import "slices"

//go:generate go run ../internal/ruledoc ../docs/rules.md

// Rule describes one check that validation makes.
type Rule struct {
	// ID names the rule in findings and for [NewValidator]. It never changes.
	ID string `json:"id"`
	// Severity is that of the rule's findings, unless a [Validator] re-grades it.
	Severity Severity `json:"severity"`
	// Section is the part of the spec on which the rule rests. If that is all
	// the objects, "3.2, 4.2", each finding names its own object's section.
	Section string `json:"section"`
	// Summary says when the rule fires, with attribute names in backquotes.
	Summary string `json:"summary"`
}

// Rules lists every rule with its default severity. The slice is the caller's.
func Rules() []Rule { return slices.Clone(ruleTable[:]) }

// ruleKey indexes ruleTable.
type ruleKey uint8

const (
	ruleRequired ruleKey = iota
	ruleNoMedia
	ruleDuplicateImp
	ruleExclusive
	ruleExclusiveFloors
	ruleMinAboveMax
	ruleNegative
	ruleNotFinite
	ruleFlag
	ruleSupplyChain
	ruleNativeRequest

	ruleResponseID
	ruleUnknownImp
	ruleUnknownDeal
	ruleDealRequired
	ruleCurrencyNotAllowed
	ruleSeatNotAllowed
	ruleBelowFloor
	ruleBlockedAdvertiser
	ruleBlockedApp
	ruleBlockedCategory
	ruleBlockedAttribute
	ruleMediaNotOffered
	ruleLanguageNotAllowed
	ruleDurationNotAllowed

	ruleEitherOr
	ruleNoSize
	ruleDuplicateID
	ruleOutOfRange
	ruleSupplyChainPartial
	ruleSupplyChainAdvice
	ruleNoMarkup
	ruleReasonWithBids
	ruleDeprecated
	ruleUnlisted
	ruleUnknownKey
	ruleExtType
	ruleLegacyLocation
	ruleLegacyValue
	ruleIPForm
	ruleCurrencyForm
	ruleCountryForm
	ruleLanguageForm
	ruleCategoryForm
	ruleDomainForm
	ruleMCCMNCForm
	ruleTCFForm
	ruleUSPrivacyForm
	ruleGPPForm

	ruleRecommended

	ruleCount
)

// anyObject is the section of a rule that applies to several objects.
const anyObject = "3.2, 4.2"

var ruleTable = [ruleCount]Rule{
	ruleRequired: {"required", SeverityError, anyObject,
		"A required attribute is absent, or is an empty string or array. That covers a request without impressions, a `seatbid` without bids, `qty.vendor` when `sourcetype` is 1, and a duration floor with neither `mindur` nor `maxdur`."},
	ruleNoMedia: {"imp-no-media", SeverityError, "3.1",
		"An impression has none of `banner`, `video`, `audio` and `native`."},
	ruleDuplicateImp: {"imp-duplicate-id", SeverityError, "3.2.4",
		"An impression has the ID of an earlier one."},
	ruleExclusive: {"exclusive", SeverityError, anyObject,
		"Attributes that must not meet are both there: two of `site`, `app` and `dooh`; `rqddurs` and `minduration` or `maxduration`; `keywords` and `kwarray`."},
	ruleExclusiveFloors: {"exclusive-floors", SeverityError, "7.11.2",
		"A `video` or `audio` has both `mincpmpersec` and `durfloors`."},
	ruleMinAboveMax: {"min-above-max", SeverityError, anyObject,
		"`minduration`, `minbitrate` or `mindur` exceeds its maximum."},
	ruleNegative: {"negative", SeverityError, anyObject,
		"A size, price, floor, duration, rate or count is below zero (`maxextended`: below -1)."},
	ruleNotFinite: {"not-finite", SeverityError, anyObject,
		"A number is NaN or infinite. JSON can't carry that, so only a value built in Go can have it."},
	ruleFlag: {"flag", SeverityError, anyObject,
		"A flag is neither 0 nor 1."},
	ruleSupplyChain: {"schain-incomplete", SeverityError, anyObject,
		"A supply chain lacks `complete`, `ver` or `nodes`, or a node lacks `asi` or `sid`."},
	ruleNativeRequest: {"native-request", SeverityError, "3.2.9",
		"`native.request` doesn't parse as an OpenRTB Native request."},

	ruleResponseID: {"response-id", SeverityError, "4.2.1",
		"The response's `id` isn't the request's."},
	ruleUnknownImp: {"unknown-imp", SeverityError, "4.2.3",
		"A bid's `impid` names no impression of the request."},
	ruleUnknownDeal: {"unknown-deal", SeverityError, "4.2.3",
		"A bid's `dealid` names no deal of its impression."},
	ruleDealRequired: {"deal-required", SeverityError, "3.2.11",
		"A bid in a private auction has no `dealid`."},
	ruleCurrencyNotAllowed: {"currency-not-allowed", SeverityError, "3.2.1",
		"The response has bids, and the request's `cur` lacks their currency (USD if none is given)."},
	ruleSeatNotAllowed: {"seat-not-allowed", SeverityError, anyObject,
		"A bidding seat is in `bseat`, or is missing from the `wseat` of the request or of the bid's deal."},
	ruleBelowFloor: {"below-floor", SeverityError, anyObject,
		"A price is under the floor that applies to it, and both are in the same currency."},
	ruleBlockedAdvertiser: {"blocked-advertiser", SeverityError, anyObject,
		"An `adomain` is in `badv`, or is missing from the deal's `wadomain`. A domain covers its subdomains."},
	ruleBlockedApp: {"blocked-app", SeverityError, "3.2.1",
		"A bid's `bundle` is in `bapp`."},
	ruleBlockedCategory: {"blocked-category", SeverityError, "3.2.1",
		"A bid's category is in `bcat` or missing from `acat`, and both sides use the same taxonomy. `IAB7` covers `IAB7-1`."},
	ruleBlockedAttribute: {"blocked-attribute", SeverityError, anyObject,
		"A bid's `attr` is in the `battr` of its media type. Without `mtype`, every type on offer has to block the bid."},
	ruleMediaNotOffered: {"mtype-not-offered", SeverityError, "3.2.4",
		"A bid's `mtype` is one that its impression doesn't offer."},
	ruleLanguageNotAllowed: {"language-not-allowed", SeverityWarning, "3.2.1",
		"A creative's `language` is missing from `wlang`, or its `langb` from `wlangb`."},
	ruleDurationNotAllowed: {"duration-not-allowed", SeverityWarning, anyObject,
		"A bid's `dur` is missing from `rqddurs`, under `minduration`, or over `maxduration` plus `maxextended`."},

	ruleEitherOr: {"either-or", SeverityWarning, anyObject,
		"Attributes that should not meet are both there: `wseat` and `bseat`; `wlang` and `wlangb`; `acat` and `bcat`; `language` and `langb`; two kinds of floor in one deal."},
	ruleNoSize: {"no-size", SeverityWarning, anyObject,
		"An impression's `banner` has neither `format` nor `w` and `h`, or a format has neither a size nor a ratio."},
	ruleDuplicateID: {"duplicate-id", SeverityWarning, anyObject,
		"Two deals of an impression, or two companions of a video or audio ad, share an ID."},
	ruleOutOfRange: {"out-of-range", SeverityWarning, anyObject,
		"`lat`, `lon` or `utcoffset` is not on Earth, or a metric that is known to be a probability is outside 0 to 1."},
	ruleSupplyChainPartial: {"schain-partial", SeverityWarning, "3.2.25",
		"A supply chain says that it doesn't reach the inventory's owner: `complete` is 0. That is legal, but a buyer may refuse it."},
	ruleSupplyChainAdvice: {"schain-advice", SeverityWarning, anyObject,
		"A supply chain's `ver` isn't like `1.0`, a `sid` has over 64 characters, or `hp` is 0 in version 1.0."},
	ruleNoMarkup: {"no-markup", SeverityWarning, "4.3",
		"A bid has none of `adm`, `nurl` and `adid`, so the spec gives no way to get its ad."},
	ruleReasonWithBids: {"nbr-with-bids", SeverityWarning, "4.2.1",
		"A response has both bids and a reason for not bidding."},
	ruleDeprecated: {"deprecated", SeverityWarning, anyObject,
		"An attribute that the spec deprecates is there."},
	ruleUnlisted: {"unlisted-value", SeverityWarning, anyObject,
		"A value is missing from its list, and isn't in a range that the list leaves to vendors. Receivers have to tolerate it (section 2.6)."},
	ruleUnknownKey: {"unknown-key", SeverityWarning, anyObject,
		"A key outside `ext` isn't in the spec. Receivers have to tolerate it (section 2.6)."},
	ruleExtType: {"ext-not-object", SeverityWarning, anyObject,
		"An `ext` is some other JSON value than an object."},
	ruleLegacyLocation: {"legacy-location", SeverityWarning, anyObject,
		"A value is in `ext`, where OpenRTB 2.5 traffic has it, though 2.6 has an attribute for it."},
	ruleLegacyValue: {"legacy-value", SeverityWarning, anyObject,
		"A value at a 2.5 location has the wrong type, or would be an error at its 2.6 location. With this rule off such values are not read, so no other rule sees them."},
	ruleIPForm: {"ip-form", SeverityWarning, "3.2.18",
		"`ip` isn't an IPv4 address, or `ipv6` isn't an IPv6 address."},
	ruleCurrencyForm: {"currency-form", SeverityWarning, anyObject,
		"A currency isn't three capital letters (ISO 4217)."},
	ruleCountryForm: {"country-form", SeverityWarning, "3.2.19",
		"A country isn't three capital letters (ISO 3166-1 alpha-3)."},
	ruleLanguageForm: {"language-form", SeverityWarning, anyObject,
		"`language` or `wlang` isn't two small letters (ISO 639-1), or `langb` or `wlangb` isn't shaped like a BCP 47 tag."},
	ruleCategoryForm: {"category-form", SeverityWarning, anyObject,
		"A category isn't like `IAB7` or `IAB7-1` under taxonomy 1, the default. Under a later IAB taxonomy, it is empty or like those."},
	ruleDomainForm: {"domain-form", SeverityWarning, anyObject,
		"An `adomain` or a supply chain's `asi` isn't a bare domain name."},
	ruleMCCMNCForm: {"mccmnc-form", SeverityWarning, "3.2.18",
		"`mccmnc` isn't three digits, a dash, and two or three digits."},
	ruleTCFForm: {"consent-form", SeverityWarning, "3.2.20",
		"`consent` isn't shaped like a TCF version 2 string."},
	ruleUSPrivacyForm: {"us-privacy-form", SeverityWarning, "3.2.3",
		"`us_privacy` isn't `1` and three of `Y`, `N` and `-`."},
	ruleGPPForm: {"gpp-form", SeverityWarning, "3.2.3",
		"`gpp` isn't shaped like a GPP string."},

	ruleRecommended: {"recommended", SeverityOff, anyObject,
		"An attribute that the spec marks as recommended is absent. The spec means by this what is customary, not what a sender ought to do, so the rule is off until you grade it."},
}
