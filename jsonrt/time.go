package jsonrt

import (
	"time"

	"github.com/rtbench/rtbench/internal/mem"
)

// Time reads a time in RFC 3339 form. Null is the zero time.
func (r *Reader) Time(i int) (t time.Time, next int) {
	text, next := r.String(i, Required)
	if IsMissing(text) {
		return t, next
	}
	if t, ok := r.commonTime(text); ok {
		return t, next
	}
	if t.UnmarshalText(mem.AsBytes(text)) != nil {
		panic(r.mismatch(r.in.space(i), ErrType, "a time in RFC 3339 form"))
	}
	return t, next
}

// twoDigits returns the number at s[i:], or one above 99 if there is none.
func twoDigits(s string, i int) int {
	if tens, ones := s[i]-'0', s[i+1]-'0'; tens < 10 && ones < 10 {
		return int(tens*10 + ones)
	}
	return 1000
}

// commonTime gives what time.Time.UnmarshalText does, without allocating a zone.
// It leaves every doubtful text to that.
func (r *Reader) commonTime(s string) (time.Time, bool) {
	const layout = "2006-01-02T15:04:05"
	if len(s) <= len(layout) || s[4] != '-' || s[7] != '-' || s[10] != 'T' || s[13] != ':' || s[16] != ':' {
		return time.Time{}, false
	}
	century, year, month, day := twoDigits(s, 0), twoDigits(s, 2), twoDigits(s, 5), twoDigits(s, 8)
	hour, minute, second := twoDigits(s, 11), twoDigits(s, 14), twoDigits(s, 17)
	if century > 99 || year > 99 || month < 1 || month > 12 || day < 1 || day > 31 || hour > 23 || minute > 59 || second > 59 {
		return time.Time{}, false
	}

	nanos, rest := 0, s[len(layout):]
	if len(rest) > 1 && rest[0] == '.' && isDigit(rest[1]) {
		rest = rest[1:]
		for unit := int(1e8); rest != "" && isDigit(rest[0]); unit, rest = unit/10, rest[1:] {
			nanos += unit * int(rest[0]-'0')
		}
	}
	t := time.Date(100*century+year, time.Month(month), day, hour, minute, second, nanos, time.UTC)
	switch {
	case day > 28 && t.Day() != day:
		return t, false
	case rest == "Z":
		return t, true
	case len(rest) != len("+07:00") || rest[0] != '+' && rest[0] != '-' || rest[3] != ':' || twoDigits(rest, 1) > 23 || twoDigits(rest, 4) > 59:
		return t, false
	}

	offset := 60 * (60*twoDigits(rest, 1) + twoDigits(rest, 4))
	if rest[0] == '-' {
		offset = -offset
	}
	t = t.Add(-time.Duration(offset) * time.Second).Local()
	if _, local := t.Zone(); local != offset {
		t = t.In(r.zone(offset))
	}
	return t, true
}

func (r *Reader) zone(offset int) *time.Location {
	if offset%3600 == 0 && offset >= -12*3600 && offset <= 14*3600 {
		return time.FixedZone("", offset) // package time keeps these itself
	}
	zone := r.zones[offset]
	if zone == nil {
		if zone = time.FixedZone("", offset); r.zones == nil {
			r.zones = map[int]*time.Location{}
		}
		r.zones[offset] = zone
	}
	return zone
}
