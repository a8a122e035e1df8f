package rtbjson

import (
	"reflect"
	"slices"
	"strings"

	"github.com/rtbench/rtbench/jsonrt"
)

// Prebid returns a Config that makes every repair on the structs of
// github.com/prebid/openrtb, as package openrtb does on its own, within the same limits.
func Prebid() Config {
	return Config{
		Repairs:   jsonrt.AllRepairs(),
		Tags:      prebidTag,
		MaxBytes:  jsonrt.DefaultMaxBytes,
		MaxDepth:  jsonrt.DefaultMaxDepth,
		MaxMemory: jsonrt.DefaultMaxMemory,
	}
}

// prebidKeys lists the keys that have each option of the rtb tag in package openrtb, and
// the sizes that only earlier versions of OpenRTB have.
var prebidKeys = []struct{ option, keys string }{
	{"measure", "accuracy count dur exp h hmax hmin lastfix len maxbitrate maxdur maxduration maxextended maxseq minbitrate " +
		"mindur minduration minint poddur ppi rqddurs skipafter skipmin tmax utcoffset w wmax wmin"},
	{"csv", "acat adomain api apis attr badv bapp battr bcat bseat btype cat companiontype cur delivery expdir genres gpp_sid " +
		"keywords methods mimes pagecat playbackmethod poddedupe protocols rqddurs sectioncat venuetype wadomain wlang wlangb wseat"},
	{"underscore", "gpp_sid"},
	{"whole", "cids clicktrackers iframebuster imptrackers kwarray version"},
	{"jsontext", "adm request"},
}

func prebidTag(owner reflect.Type, field reflect.StructField) string {
	if !strings.Contains(owner.PkgPath(), "github.com/prebid/openrtb/") {
		return ""
	}
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	if field.Type.Kind() == reflect.String && !slices.Contains([]string{"keywords", "adm", "request"}, key) {
		return "" // such as the one currency of a response, whose key is that of a list
	}
	var options []string
	for _, row := range prebidKeys {
		if strings.Contains(" "+row.keys+" ", " "+key+" ") {
			options = append(options, row.option)
		}
	}
	return strings.Join(options, ",")
}
