package unwrap

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rtbench/rtbench/internal/rawjson"
)

var timeKeys = []string{
	"ts", "time", "timestamp", "@timestamp", "datetime", "date", "starttime", "start_time", "starteddatetime",
	"event_time", "eventtime", "created_at", "received_at", "time_iso8601", "time_local",
}

// EnvelopeTime returns the time under one of the usual keys of an envelope, or zero.
func EnvelopeTime(envelope []byte) time.Time {
	var buf keyBuffer
	for it := rawjson.Members(envelope); it.Next(); {
		if !slices.Contains(timeKeys, string(buf.fold(it.Key()))) {
			continue
		}
		text := it.Value()
		if inside, ok := rawjson.Inside(text); ok {
			text = rawjson.Unescape(inside)
		}
		if t, ok := parseTime(string(text)); ok {
			return t
		}
	}
	return time.Time{}
}

var timeInText = regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d([.,]\d+)?(Z|[+-]\d\d:?\d\d)?|\d\d/[A-Z][a-z]{2}/\d{4}:\d\d:\d\d:\d\d(\.\d+)?( [+-]\d{4})?|CreateTime:\d+`)

// LineTime returns the time that a line of text gives before or after its JSON, or zero.
func LineTime(line []byte) time.Time {
	const reach = 256
	before, after := line, []byte(nil)
	if first := bytes.IndexByte(line, '{'); first >= 0 {
		before, after = line[:first], line[max(first, bytes.LastIndexByte(line, '}')):]
	}
	for _, text := range [][]byte{before, after} {
		found := timeInText.Find(text[:min(len(text), reach)])
		if found == nil {
			continue
		}
		if t, ok := parseTime(strings.TrimPrefix(string(found), "CreateTime:")); ok {
			return t
		}
	}
	return time.Time{}
}

var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05",
	"2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z0700", time.DateTime,
	"02/Jan/2006:15:04:05 -0700", "02/Jan/2006:15:04:05",
}

// parseTime takes a time without a zone as UTC. A number counts from 1970, in the
// unit that puts it between the years 2001 and 2262.
func parseTime(text string) (time.Time, bool) {
	whole, fraction, _ := strings.Cut(text, ".")
	if digits := len(whole); digits >= 10 && digits <= 19 && digits%3 == 1 {
		if nanoseconds, err := strconv.ParseInt((whole + fraction + "000000000")[:19], 10, 64); err == nil {
			return time.Unix(0, nanoseconds).UTC(), true
		}
	}
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
