package openrtb

import "encoding/json"

// Banner offers an impression to display ads (section 3.2.6). It also describes
// a companion of a video or audio ad.
type Banner struct {
	// Format lists the sizes that fit.
	Format []Format `json:"format,omitzero" scope:"recommended"`
	// W is the exact width in device-independent pixels, for use without Format.
	W *int `json:"w,omitempty" rtb:"measure"`
	// H is the exact height in device-independent pixels, for use without Format.
	H *int `json:"h,omitempty" rtb:"measure"`
	// BType lists the kinds of banner that are refused.
	BType []BannerAdType `json:"btype,omitzero" rtb:"csv"`
	// BAttr lists the creative attributes that are refused.
	BAttr []CreativeAttribute `json:"battr,omitzero" rtb:"csv"`
	// Pos is where the slot lies on the screen.
	Pos *PlacementPosition `json:"pos,omitempty"`
	// MIMEs lists the media types that can be shown, such as "image/png".
	MIMEs []string `json:"mimes,omitzero" rtb:"csv"`
	// TopFrame is 1 if the slot is in the page's top frame, and 0 if it is in an iframe.
	TopFrame *int `json:"topframe,omitempty"`
	// ExpDir lists the ways in which the ad may grow.
	ExpDir []ExpandableDirection `json:"expdir,omitzero" rtb:"csv"`
	// API lists all the frameworks that the slot supports.
	API []APIFramework `json:"api,omitzero" rtb:"csv"`
	// ID tells a companion from the others of its impression.
	ID *string `json:"id,omitempty"`
	// Vcm is 0 for a companion shown during the video, and 1 for one shown after it.
	Vcm *int `json:"vcm,omitempty"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// Video offers an impression to video ads, normally in VAST (section 3.2.7).
type Video struct {
	// MIMEs lists the media types that the player accepts, such as "video/mp4". Required.
	MIMEs []string `json:"mimes,omitzero" rtb:"csv" scope:"required"`
	// MinDuration is the shortest acceptable ad in seconds. It excludes RqdDurs.
	MinDuration *int `json:"minduration,omitempty" rtb:"measure,default=0" scope:"recommended"`
	// MaxDuration is the longest acceptable ad in seconds. It excludes RqdDurs.
	MaxDuration *int `json:"maxduration,omitempty" rtb:"measure" scope:"recommended"`
	// StartDelay places the ad before, within or after the content.
	StartDelay *StartDelay `json:"startdelay,omitempty" scope:"recommended"`
	// MaxSeq is the most ads that a dynamic pod may hold.
	MaxSeq *int `json:"maxseq,omitempty" rtb:"measure" scope:"recommended"`
	// PodDur is how many seconds of a dynamic pod there are to fill in all.
	PodDur *int `json:"poddur,omitempty" rtb:"measure" scope:"recommended"`
	// Protocols lists the VAST versions that the player accepts.
	Protocols []MediaCreativeSubtype `json:"protocols,omitzero" rtb:"csv" scope:"recommended"`
	// W is the player's width in device-independent pixels.
	W *int `json:"w,omitempty" rtb:"measure" scope:"recommended"`
	// H is the player's height in device-independent pixels.
	H *int `json:"h,omitempty" rtb:"measure" scope:"recommended"`
	// PodID is shared by the impressions of one ad break.
	PodID *string `json:"podid,omitempty"`
	// PodSeq places the ad break among those of the stream.
	PodSeq *PodSequence `json:"podseq,omitempty" rtb:"default=0"`
	// RqdDurs lists the only acceptable ad lengths in seconds. It excludes MinDuration and
	// MaxDuration.
	RqdDurs []int `json:"rqddurs,omitzero" rtb:"measure,csv"`
	// Placement is the older form of Plcmt, with other values. The spec deprecates it.
	Placement *VideoPlacementSubtype `json:"placement,omitempty" scope:"deprecated"`
	// Plcmt says how the player relates to the content around it.
	Plcmt *VideoPlcmtSubtype `json:"plcmt,omitempty"`
	// Linearity says whether the ad interrupts the content or overlays it. Absence allows both.
	Linearity *LinearityMode `json:"linearity,omitempty"`
	// Skip is 1 if the viewer can skip the ad.
	Skip *int `json:"skip,omitempty"`
	// SkipMin is the length in seconds above which an ad becomes skippable.
	SkipMin *int `json:"skipmin,omitempty" rtb:"measure,default=0"`
	// SkipAfter is how many seconds play before the viewer can skip.
	SkipAfter *int `json:"skipafter,omitempty" rtb:"measure,default=0"`
	// Sequence is the ad's number within its break; SlotInPod replaces it. The spec deprecates it.
	Sequence *int `json:"sequence,omitempty" rtb:"default=0" scope:"deprecated"`
	// SlotInPod is the place in the ad break that the seller can promise.
	SlotInPod *SlotPositionInPod `json:"slotinpod,omitempty" rtb:"default=0"`
	// MinCPMPerSec is the floor of a dynamic pod, as CPM for each second of the ad.
	MinCPMPerSec *float64 `json:"mincpmpersec,omitempty"`
	// BAttr lists the creative attributes that are refused.
	BAttr []CreativeAttribute `json:"battr,omitzero" rtb:"csv"`
	// MaxExtended is how many seconds an ad may run past MaxDuration; -1 means without limit.
	MaxExtended *int `json:"maxextended,omitempty" rtb:"measure"`
	// MinBitRate is the lowest acceptable bit rate in kbit/s.
	MinBitRate *int `json:"minbitrate,omitempty" rtb:"measure"`
	// MaxBitRate is the highest acceptable bit rate in kbit/s.
	MaxBitRate *int `json:"maxbitrate,omitempty" rtb:"measure"`
	// BoxingAllowed is 1 if a 4:3 ad may be shown with bars in a 16:9 player. The default is 1.
	BoxingAllowed *int `json:"boxingallowed,omitempty" rtb:"default=1"`
	// PlaybackMethod lists how playing may start. Most readers use only the first.
	PlaybackMethod []PlaybackMethod `json:"playbackmethod,omitzero" rtb:"csv"`
	// PlaybackEnd says what stops the ad.
	PlaybackEnd *PlaybackCessationMode `json:"playbackend,omitempty"`
	// Delivery lists how the media may be fetched. Absence allows every way.
	Delivery []DeliveryMethod `json:"delivery,omitzero" rtb:"csv"`
	// Pos is where the player lies on the screen.
	Pos *PlacementPosition `json:"pos,omitempty"`
	// CompanionAd lists the banners that may accompany the ad.
	CompanionAd []Banner `json:"companionad,omitzero"`
	// API lists all the frameworks that the player supports.
	API []APIFramework `json:"api,omitzero" rtb:"csv"`
	// CompanionType lists the kinds of companion resource that can be shown.
	CompanionType []CompanionType `json:"companiontype,omitzero" rtb:"csv"`
	// PodDedupe lists what makes two ads of a pod count as duplicates. The spec marks it
	// provisional.
	PodDedupe []PodDedupe `json:"poddedupe,omitzero" rtb:"csv" scope:"provisional"`
	// DurFloors holds floors that depend on the ad's length.
	DurFloors []DurFloors `json:"durfloors,omitzero"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// Audio offers an impression to audio ads, normally in VAST (section 3.2.8).
type Audio struct {
	// MIMEs lists the media types that the player accepts, such as "audio/mpeg". Required.
	MIMEs []string `json:"mimes,omitzero" rtb:"csv" scope:"required"`
	// MinDuration is the shortest acceptable ad in seconds. It excludes RqdDurs.
	MinDuration *int `json:"minduration,omitempty" rtb:"measure,default=0" scope:"recommended"`
	// MaxDuration is the longest acceptable ad in seconds. It excludes RqdDurs.
	MaxDuration *int `json:"maxduration,omitempty" rtb:"measure" scope:"recommended"`
	// PodDur is how many seconds of a dynamic pod there are to fill in all.
	PodDur *int `json:"poddur,omitempty" rtb:"measure" scope:"recommended"`
	// Protocols lists the VAST and DAAST versions that the player accepts.
	Protocols []MediaCreativeSubtype `json:"protocols,omitzero" rtb:"csv" scope:"recommended"`
	// StartDelay places the ad before, within or after the content.
	StartDelay *StartDelay `json:"startdelay,omitempty" scope:"recommended"`
	// RqdDurs lists the only acceptable ad lengths in seconds. It excludes MinDuration and
	// MaxDuration.
	RqdDurs []int `json:"rqddurs,omitzero" rtb:"measure,csv"`
	// PodID is shared by the impressions of one ad break.
	PodID *string `json:"podid,omitempty"`
	// PodSeq places the ad break among those of the stream.
	PodSeq *PodSequence `json:"podseq,omitempty" rtb:"default=0"`
	// Sequence is the ad's number within its break; SlotInPod replaces it. The spec deprecates it.
	Sequence *int `json:"sequence,omitempty" rtb:"default=0" scope:"deprecated"`
	// SlotInPod is the place in the ad break that the seller can promise.
	SlotInPod *SlotPositionInPod `json:"slotinpod,omitempty" rtb:"default=0"`
	// MinCPMPerSec is the floor of a dynamic pod, as CPM for each second of the ad.
	MinCPMPerSec *float64 `json:"mincpmpersec,omitempty"`
	// BAttr lists the creative attributes that are refused.
	BAttr []CreativeAttribute `json:"battr,omitzero" rtb:"csv"`
	// MaxExtended is how many seconds an ad may run past MaxDuration; -1 means without limit.
	MaxExtended *int `json:"maxextended,omitempty" rtb:"measure"`
	// MinBitrate is the lowest acceptable bit rate in kbit/s.
	MinBitrate *int `json:"minbitrate,omitempty" rtb:"measure"`
	// MaxBitrate is the highest acceptable bit rate in kbit/s.
	MaxBitrate *int `json:"maxbitrate,omitempty" rtb:"measure"`
	// Delivery lists how the media may be fetched. Absence allows every way.
	Delivery []DeliveryMethod `json:"delivery,omitzero" rtb:"csv"`
	// CompanionAd lists the banners that may accompany the ad.
	CompanionAd []Banner `json:"companionad,omitzero"`
	// API lists all the frameworks that the player supports.
	API []APIFramework `json:"api,omitzero" rtb:"csv"`
	// CompanionType lists the kinds of companion resource that can be shown.
	CompanionType []CompanionType `json:"companiontype,omitzero" rtb:"csv"`
	// MaxSeq is the most ads that a pod may hold.
	MaxSeq *int `json:"maxseq,omitempty" rtb:"measure"`
	// Feed is the kind of programme that carries the ad.
	Feed *FeedType `json:"feed,omitempty"`
	// Stitched is 1 if the ad is spliced into the content's own stream.
	Stitched *int `json:"stitched,omitempty"`
	// NVol says how the ad's volume is matched to the content's.
	NVol *VolumeNormalizationMode `json:"nvol,omitempty"`
	// DurFloors holds floors that depend on the ad's length.
	DurFloors []DurFloors `json:"durfloors,omitzero"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// Native offers an impression to ads that the publisher assembles from parts,
// in its own style (section 3.2.9).
type Native struct {
	// Request is an OpenRTB Native request as JSON text. Required unless RequestNative is set.
	Request string `json:"request" rtb:"required,jsontext" scope:"required"`
	// RequestNative is the same markup as a JSON object, which is how the protobuf
	// schemas and some exchanges carry it in place of Request.
	RequestNative json.RawMessage `json:"request_native,omitempty" scope:"protobuf"`
	// Ver is the version of OpenRTB Native that Request follows.
	Ver *string `json:"ver,omitempty" scope:"recommended"`
	// API lists all the frameworks that the slot supports.
	API []APIFramework `json:"api,omitzero" rtb:"csv"`
	// BAttr lists the creative attributes that are refused.
	BAttr []CreativeAttribute `json:"battr,omitzero" rtb:"csv"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// Format is one size that a banner may have: either W by H, or a ratio with a
// least width (section 3.2.10).
type Format struct {
	// W is the width in device-independent pixels.
	W *int `json:"w,omitempty" rtb:"measure"`
	// H is the height in device-independent pixels.
	H *int `json:"h,omitempty" rtb:"measure"`
	// WRatio is the width's share of the aspect ratio.
	WRatio *int `json:"wratio,omitempty"`
	// HRatio is the height's share of the aspect ratio.
	HRatio *int `json:"hratio,omitempty"`
	// WMin is the least width of an ad sized by ratio, in device-independent pixels.
	WMin *int `json:"wmin,omitempty" rtb:"measure"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}

// DurFloors is a floor for video or audio ads within a range of lengths
// (section 3.2.35). Ranges may overlap.
type DurFloors struct {
	// MinDur is the start of the range in seconds. Absence leaves it open.
	MinDur *int `json:"mindur,omitempty" rtb:"measure"`
	// MaxDur is the end of the range in seconds. Absence leaves it open.
	MaxDur *int `json:"maxdur,omitempty" rtb:"measure"`
	// BidFloor is the lowest acceptable CPM for an ad in the range.
	BidFloor *float64 `json:"bidfloor,omitempty" rtb:"default=0"`
	// Ext holds extensions as JSON text.
	Ext json.RawMessage `json:"ext,omitempty"`
	// Unknown holds the keys that the spec lacks as one JSON object, or is nil.
	Unknown json.RawMessage `json:"-" rtb:"unknown"`
}
