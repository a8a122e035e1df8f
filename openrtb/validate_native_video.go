package openrtb

import (
	"strconv"

	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/internal/rawjson"
)

// videoAttribute describes an optional attribute of [Video] that holds integers.
type videoAttribute struct {
	isArray   bool
	allows    func(int) bool
	rule      ruleKey
	complaint string
}

func listedIn[T ~int](list *valueList[T], isArray bool) videoAttribute {
	return videoAttribute{isArray, func(n int) bool { return list.allows(T(n)) }, ruleNativeUnlisted, "is not a listed value"}
}

var (
	videoCount = videoAttribute{false, func(n int) bool { return n >= 0 }, ruleNativeValue, "is negative"}
	videoFlag  = videoAttribute{false, func(n int) bool { return uint(n) <= 1 }, ruleNativeValue, "is neither 0 nor 1"}

	videoAttributes = map[string]videoAttribute{
		"w": videoCount, "h": videoCount, "skipmin": videoCount, "skipafter": videoCount,
		"minbitrate": videoCount, "maxbitrate": videoCount, "skip": videoFlag, "boxingallowed": videoFlag,

		"startdelay": {false, func(n int) bool { return n >= 0 || startDelayList.allows(StartDelay(n)) }, ruleNativeUnlisted, "is not a listed value"},

		"placement":      listedIn(&videoPlacementSubtypeList, false),
		"plcmt":          listedIn(&videoPlcmtSubtypeList, false),
		"linearity":      listedIn(&linearityModeList, false),
		"playbackend":    listedIn(&playbackCessationModeList, false),
		"pos":            listedIn(&placementPositionList, false),
		"battr":          listedIn(&creativeAttributeList, true),
		"playbackmethod": listedIn(&playbackMethodList, true),
		"delivery":       listedIn(&deliveryMethodList, true),
		"api":            listedIn(&apiFrameworkList, true),
		"companiontype":  listedIn(&companionTypeList, true),
	}
)

// optionalVideoAttributes checks what a native video borrows from [Video]. The
// native model has no fields for that, so it is read from the unknown keys.
func (c *checker) optionalVideoAttributes(at *place, unknown []byte) {
	for it := rawjson.Members(unknown); it.Next(); {
		key := mem.AsString(it.Key())
		switch attribute, ok := videoAttributes[key]; {
		case !ok || !hasValue(it.Value()):
		case !attribute.isArray:
			c.videoInteger(at.member(key), it.Value(), &attribute)
		case rawjson.KindOf(it.Value()) != rawjson.Array:
			c.report(ruleNativeType, at, key, "is not an array")
		default:
			for i, elements := 0, rawjson.Elements(it.Value()); elements.Next(); i++ {
				c.videoInteger(at.element(key, i), elements.Value(), &attribute)
			}
		}
	}
}

func (c *checker) videoInteger(at *place, value []byte, attribute *videoAttribute) {
	if n, err := strconv.Atoi(mem.AsString(value)); err != nil {
		c.report(ruleNativeType, at, "", "is not an integer")
	} else if !attribute.allows(n) {
		c.reportInt(attribute.rule, at, "", n, attribute.complaint)
	}
}
