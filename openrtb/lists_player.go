package openrtb

import "strconv"

// AdInsertion says how much of an ad's delivery happens on a server (section
// 3.2.4).
type AdInsertion int

// The listed values of AdInsertion.
const (
	AdInsertUnknown                 AdInsertion = 0
	AdInsertClient                  AdInsertion = 1
	AdInsertServerStitchClientTrack AdInsertion = 2
	AdInsertServer                  AdInsertion = 3
)

var adInsertionList = valueList[AdInsertion]{name: "AdInsertion", values: []listedValue[AdInsertion]{
	{AdInsertUnknown, "unknown"},
	{AdInsertClient, "client side"},
	{AdInsertServerStitchClientTrack, "stitched by the server, tracked by the client"},
	{AdInsertServer, "server side"},
}}

// String describes the value in a few words.
func (v AdInsertion) String() string { return adInsertionList.describe(v) }

// MediaCreativeSubtype is a protocol for video and audio ads (AdCOM, Creative
// Subtypes - Audio/Video).
type MediaCreativeSubtype int

// The listed values of MediaCreativeSubtype.
const (
	CreativeVAST10         MediaCreativeSubtype = 1
	CreativeVAST20         MediaCreativeSubtype = 2
	CreativeVAST30         MediaCreativeSubtype = 3
	CreativeVAST10Wrapper  MediaCreativeSubtype = 4
	CreativeVAST20Wrapper  MediaCreativeSubtype = 5
	CreativeVAST30Wrapper  MediaCreativeSubtype = 6
	CreativeVAST40         MediaCreativeSubtype = 7
	CreativeVAST40Wrapper  MediaCreativeSubtype = 8
	CreativeDAAST10        MediaCreativeSubtype = 9
	CreativeDAAST10Wrapper MediaCreativeSubtype = 10
	CreativeVAST41         MediaCreativeSubtype = 11
	CreativeVAST41Wrapper  MediaCreativeSubtype = 12
	CreativeVAST42         MediaCreativeSubtype = 13
	CreativeVAST42Wrapper  MediaCreativeSubtype = 14
	CreativeVAST43         MediaCreativeSubtype = 15
	CreativeVAST43Wrapper  MediaCreativeSubtype = 16
)

var mediaCreativeSubtypeList = valueList[MediaCreativeSubtype]{name: "MediaCreativeSubtype", values: []listedValue[MediaCreativeSubtype]{
	{CreativeVAST10, "VAST 1.0"},
	{CreativeVAST20, "VAST 2.0"},
	{CreativeVAST30, "VAST 3.0"},
	{CreativeVAST10Wrapper, "VAST 1.0 wrapper"},
	{CreativeVAST20Wrapper, "VAST 2.0 wrapper"},
	{CreativeVAST30Wrapper, "VAST 3.0 wrapper"},
	{CreativeVAST40, "VAST 4.0"},
	{CreativeVAST40Wrapper, "VAST 4.0 wrapper"},
	{CreativeDAAST10, "DAAST 1.0"},
	{CreativeDAAST10Wrapper, "DAAST 1.0 wrapper"},
	{CreativeVAST41, "VAST 4.1"},
	{CreativeVAST41Wrapper, "VAST 4.1 wrapper"},
	{CreativeVAST42, "VAST 4.2"},
	{CreativeVAST42Wrapper, "VAST 4.2 wrapper"},
	{CreativeVAST43, "VAST 4.3"},
	{CreativeVAST43Wrapper, "VAST 4.3 wrapper"},
}}

// String describes the value in a few words.
func (v MediaCreativeSubtype) String() string { return mediaCreativeSubtypeList.describe(v) }

// StartDelay places an ad in its content (AdCOM, Start Delay Modes). A positive
// value is a mid-roll that starts after so many seconds.
type StartDelay int

// The listed values of StartDelay.
const (
	StartPostRoll StartDelay = -2
	StartMidRoll  StartDelay = -1 // at a time that is not given
	StartPreRoll  StartDelay = 0
)

var startDelayList = valueList[StartDelay]{name: "StartDelay", values: []listedValue[StartDelay]{
	{StartPostRoll, "post-roll"},
	{StartMidRoll, "mid-roll"},
	{StartPreRoll, "pre-roll"},
}}

// String describes the value in a few words.
func (v StartDelay) String() string {
	if v > 0 {
		return "mid-roll at " + strconv.Itoa(int(v)) + "s"
	}
	return startDelayList.describe(v)
}

// PodSequence places an ad break among those of a stream (AdCOM, Pod Sequence).
type PodSequence int

// The listed values of PodSequence.
const (
	PodSeqLast  PodSequence = -1
	PodSeqAny   PodSequence = 0
	PodSeqFirst PodSequence = 1
)

var podSequenceList = valueList[PodSequence]{name: "PodSequence", values: []listedValue[PodSequence]{
	{PodSeqLast, "last pod"},
	{PodSeqAny, "any pod"},
	{PodSeqFirst, "first pod"},
}}

// String describes the value in a few words.
func (v PodSequence) String() string { return podSequenceList.describe(v) }

// SlotPositionInPod places an ad within its break (AdCOM, Slot Position in
// Pod).
type SlotPositionInPod int

// The listed values of SlotPositionInPod.
const (
	SlotPosLast        SlotPositionInPod = -1
	SlotPosAny         SlotPositionInPod = 0
	SlotPosFirst       SlotPositionInPod = 1
	SlotPosFirstOrLast SlotPositionInPod = 2
)

var slotPositionInPodList = valueList[SlotPositionInPod]{name: "SlotPositionInPod", values: []listedValue[SlotPositionInPod]{
	{SlotPosLast, "last slot"},
	{SlotPosAny, "any slot"},
	{SlotPosFirst, "first slot"},
	{SlotPosFirstOrLast, "first or last slot"},
}}

// String describes the value in a few words.
func (v SlotPositionInPod) String() string { return slotPositionInPodList.describe(v) }

// PodDedupe is what makes two ads of a pod count as duplicates (AdCOM, Pod
// Deduplication Settings).
type PodDedupe int

// The listed values of PodDedupe.
const (
	PodDedupeADomain    PodDedupe = 1
	PodDedupeCategory   PodDedupe = 2
	PodDedupeCreativeID PodDedupe = 3
	PodDedupeMediaURL   PodDedupe = 4
	PodDedupeNone       PodDedupe = 5
)

var podDedupeList = valueList[PodDedupe]{name: "PodDedupe", values: []listedValue[PodDedupe]{
	{PodDedupeADomain, "advertiser domain"},
	{PodDedupeCategory, "category"},
	{PodDedupeCreativeID, "creative ID"},
	{PodDedupeMediaURL, "media file URL"},
	{PodDedupeNone, "none"},
}}

// String describes the value in a few words.
func (v PodDedupe) String() string { return podDedupeList.describe(v) }

// VideoPlacementSubtype is a kind of video slot as OpenRTB 2.5 listed them.
// VideoPlcmtSubtype replaces it.
type VideoPlacementSubtype int

// The listed values of VideoPlacementSubtype.
const (
	VideoPlacementInStream      VideoPlacementSubtype = 1
	VideoPlacementInBanner      VideoPlacementSubtype = 2
	VideoPlacementInArticle     VideoPlacementSubtype = 3
	VideoPlacementInFeed        VideoPlacementSubtype = 4
	VideoPlacementAlwaysVisible VideoPlacementSubtype = 5
)

var videoPlacementSubtypeList = valueList[VideoPlacementSubtype]{name: "VideoPlacementSubtype", values: []listedValue[VideoPlacementSubtype]{
	{VideoPlacementInStream, "in-stream"},
	{VideoPlacementInBanner, "in-banner"},
	{VideoPlacementInArticle, "in-article"},
	{VideoPlacementInFeed, "in-feed"},
	{VideoPlacementAlwaysVisible, "interstitial, slider or floating"},
}}

// String describes the value in a few words.
func (v VideoPlacementSubtype) String() string { return videoPlacementSubtypeList.describe(v) }

// VideoPlcmtSubtype is a kind of video slot (AdCOM, Plcmt Subtypes - Video).
type VideoPlcmtSubtype int

// The listed values of VideoPlcmtSubtype.
const (
	VideoPlcmtInstream            VideoPlcmtSubtype = 1
	VideoPlcmtAccompanyingContent VideoPlcmtSubtype = 2
	VideoPlcmtInterstitial        VideoPlcmtSubtype = 3
	VideoPlcmtNoContent           VideoPlcmtSubtype = 4
	VideoPlcmtPause               VideoPlcmtSubtype = 5
	VideoPlcmtScreensaver         VideoPlcmtSubtype = 6
	VideoPlcmtOverlay             VideoPlcmtSubtype = 7
	VideoPlcmtSqueezeback         VideoPlcmtSubtype = 8
	VideoPlcmtInScene             VideoPlcmtSubtype = 9
)

var videoPlcmtSubtypeList = valueList[VideoPlcmtSubtype]{name: "VideoPlcmtSubtype", values: []listedValue[VideoPlcmtSubtype]{
	{VideoPlcmtInstream, "instream"},
	{VideoPlcmtAccompanyingContent, "accompanying content"},
	{VideoPlcmtInterstitial, "interstitial"},
	{VideoPlcmtNoContent, "standalone"},
	{VideoPlcmtPause, "pause"},
	{VideoPlcmtScreensaver, "screensaver"},
	{VideoPlcmtOverlay, "overlay"},
	{VideoPlcmtSqueezeback, "squeezeback"},
	{VideoPlcmtInScene, "in-scene"},
}}

// String describes the value in a few words.
func (v VideoPlcmtSubtype) String() string { return videoPlcmtSubtypeList.describe(v) }

// LinearityMode says whether an ad interrupts its content or overlays it
// (AdCOM, Linearity Modes).
type LinearityMode int

// The listed values of LinearityMode.
const (
	LinearityLinear    LinearityMode = 1
	LinearityNonLinear LinearityMode = 2
)

var linearityModeList = valueList[LinearityMode]{name: "LinearityMode", values: []listedValue[LinearityMode]{
	{LinearityLinear, "linear"},
	{LinearityNonLinear, "non-linear"},
}}

// String describes the value in a few words.
func (v LinearityMode) String() string { return linearityModeList.describe(v) }

// PlaybackMethod is what starts a video ad, and whether it has sound (AdCOM,
// Playback Methods).
type PlaybackMethod int

// The listed values of PlaybackMethod.
const (
	PlaybackPageLoadSoundOn  PlaybackMethod = 1
	PlaybackPageLoadSoundOff PlaybackMethod = 2
	PlaybackClickSoundOn     PlaybackMethod = 3
	PlaybackMouseOverSoundOn PlaybackMethod = 4
	PlaybackViewportSoundOn  PlaybackMethod = 5
	PlaybackViewportSoundOff PlaybackMethod = 6
	PlaybackContinuous       PlaybackMethod = 7
	PlaybackPauseSoundOn     PlaybackMethod = 8
	PlaybackPauseSoundOff    PlaybackMethod = 9
	PlaybackIdleSoundOn      PlaybackMethod = 10
	PlaybackIdleSoundOff     PlaybackMethod = 11
)

var playbackMethodList = valueList[PlaybackMethod]{name: "PlaybackMethod", values: []listedValue[PlaybackMethod]{
	{PlaybackPageLoadSoundOn, "autoplay, sound on"},
	{PlaybackPageLoadSoundOff, "autoplay, sound off"},
	{PlaybackClickSoundOn, "click, sound on"},
	{PlaybackMouseOverSoundOn, "mouse-over, sound on"},
	{PlaybackViewportSoundOn, "entering the viewport, sound on"},
	{PlaybackViewportSoundOff, "entering the viewport, sound off"},
	{PlaybackContinuous, "continuous"},
	{PlaybackPauseSoundOn, "pause, sound on"},
	{PlaybackPauseSoundOff, "pause, sound off"},
	{PlaybackIdleSoundOn, "idle, sound on"},
	{PlaybackIdleSoundOff, "idle, sound off"},
}}

// String describes the value in a few words.
func (v PlaybackMethod) String() string { return playbackMethodList.describe(v) }

// PlaybackCessationMode is what stops a video ad, other than the user (AdCOM,
// Playback Cessation Modes).
type PlaybackCessationMode int

// The listed values of PlaybackCessationMode.
const (
	PlaybackCompletion      PlaybackCessationMode = 1
	PlaybackLeavingViewport PlaybackCessationMode = 2
	PlaybackFloating        PlaybackCessationMode = 3
)

var playbackCessationModeList = valueList[PlaybackCessationMode]{name: "PlaybackCessationMode", values: []listedValue[PlaybackCessationMode]{
	{PlaybackCompletion, "completion"},
	{PlaybackLeavingViewport, "leaving the viewport"},
	{PlaybackFloating, "completion, floating outside the viewport"},
}}

// String describes the value in a few words.
func (v PlaybackCessationMode) String() string { return playbackCessationModeList.describe(v) }

// DeliveryMethod is a way to fetch an ad's media (AdCOM, Delivery Methods).
type DeliveryMethod int

// The listed values of DeliveryMethod.
const (
	DeliveryStreaming   DeliveryMethod = 1
	DeliveryProgressive DeliveryMethod = 2
	DeliveryDownload    DeliveryMethod = 3
)

var deliveryMethodList = valueList[DeliveryMethod]{name: "DeliveryMethod", values: []listedValue[DeliveryMethod]{
	{DeliveryStreaming, "streaming"},
	{DeliveryProgressive, "progressive"},
	{DeliveryDownload, "download"},
}}

// String describes the value in a few words.
func (v DeliveryMethod) String() string { return deliveryMethodList.describe(v) }

// CompanionType is a kind of VAST companion resource (AdCOM, Companion Types).
type CompanionType int

// The listed values of CompanionType.
const (
	CompanionStatic CompanionType = 1
	CompanionHTML   CompanionType = 2
	CompanionIFrame CompanionType = 3
)

var companionTypeList = valueList[CompanionType]{name: "CompanionType", values: []listedValue[CompanionType]{
	{CompanionStatic, "static"},
	{CompanionHTML, "HTML"},
	{CompanionIFrame, "iframe"},
}}

// String describes the value in a few words.
func (v CompanionType) String() string { return companionTypeList.describe(v) }

// FeedType is a kind of audio programme (AdCOM, Feed Types). Values from 500 up
// are for private use.
type FeedType int

// The listed values of FeedType.
const (
	FeedMusicService   FeedType = 1
	FeedRadioBroadcast FeedType = 2
	FeedPodcast        FeedType = 3
	FeedCatchUpRadio   FeedType = 4
	FeedWebRadio       FeedType = 5
	FeedVideoGame      FeedType = 6
	FeedTextToSpeech   FeedType = 7
)

var feedTypeList = valueList[FeedType]{name: "FeedType", private: true, values: []listedValue[FeedType]{
	{FeedMusicService, "music service"},
	{FeedRadioBroadcast, "radio broadcast"},
	{FeedPodcast, "podcast"},
	{FeedCatchUpRadio, "catch-up radio"},
	{FeedWebRadio, "web radio"},
	{FeedVideoGame, "video game"},
	{FeedTextToSpeech, "text to speech"},
}}

// String describes the value in a few words.
func (v FeedType) String() string { return feedTypeList.describe(v) }

// VolumeNormalizationMode is how an audio ad's volume is matched to its content
// (AdCOM, Volume Normalization Modes).
type VolumeNormalizationMode int

// The listed values of VolumeNormalizationMode.
const (
	VolumeNormNone     VolumeNormalizationMode = 0
	VolumeNormAvg      VolumeNormalizationMode = 1
	VolumeNormPeak     VolumeNormalizationMode = 2
	VolumeNormLoudness VolumeNormalizationMode = 3
	VolumeNormCustom   VolumeNormalizationMode = 4
)

var volumeNormalizationModeList = valueList[VolumeNormalizationMode]{name: "VolumeNormalizationMode", values: []listedValue[VolumeNormalizationMode]{
	{VolumeNormNone, "none"},
	{VolumeNormAvg, "average"},
	{VolumeNormPeak, "peak"},
	{VolumeNormLoudness, "loudness"},
	{VolumeNormCustom, "custom"},
}}

// String describes the value in a few words.
func (v VolumeNormalizationMode) String() string { return volumeNormalizationModeList.describe(v) }
