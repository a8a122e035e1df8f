package markup

import "strings"

// Outline is what the first elements of a VAST document say about it.
type Outline struct {
	// Standard is the root element's name, such as "VAST" or "DAAST".
	Standard string
	// Version is the root's version attribute, or "".
	Version string
	// Wrapper is true if the first ad refers to another document, and Inline if
	// it is all there. A document without an ad has neither.
	Wrapper, Inline bool
	// Skippable is true if the ad asks for a skip button.
	Skippable bool
	// Linear and NonLinear say which kinds of creative an inline ad has.
	Linear, NonLinear bool
	// Seconds is the rounded length of a document's only ad, or 0 if that is unknown.
	Seconds int
}

// OutlineOf reads text, whose kind is [VAST].
func OutlineOf(text string) (o Outline) {
	name, rest := rootElement(trimStart(text))
	attributes, body, _ := strings.Cut(rest, ">")
	o.Standard, o.Version = name, attribute(attributes, "version")
	for {
		var more bool
		if _, body, more = strings.Cut(body, "<"); !more {
			return o
		}
		switch name, _ := cutName(body); {
		case isAny(name, "Wrapper"):
			o.Wrapper = true
			return o
		case isAny(name, "InLine"):
			o.readInline(body)
			return o
		}
	}
}

func (o *Outline) readInline(body string) {
	_, linear, isLinear := strings.Cut(body, "<Linear")
	attributes, _, _ := strings.Cut(linear, ">")
	o.Inline, o.Linear, o.NonLinear = true, isLinear, strings.Contains(body, "<NonLinear")
	o.Skippable = attribute(attributes, "skipoffset") != ""
	if _, duration, ok := strings.Cut(linear, "<Duration>"); ok && !strings.Contains(body, "<InLine") && !strings.Contains(body, "<Wrapper") {
		duration, _, _ = strings.Cut(duration, "</")
		duration = strings.TrimSuffix(strings.TrimPrefix(strings.Trim(duration, space), "<![CDATA["), "]]>")
		o.Seconds = secondsOf(strings.Trim(duration, space))
	}
}

// secondsOf reads HH:MM:SS with an optional fraction, or returns 0.
func secondsOf(clock string) int {
	const shape = "00:00:00"
	whole, fraction, _ := strings.Cut(clock, ".")
	if len(whole) != len(shape) || whole[2] != ':' || whole[5] != ':' {
		return 0
	}
	seconds := 0
	for i := 0; i < len(shape); i += len("00:") {
		tens, ones := whole[i]-'0', whole[i+1]-'0'
		if tens > 9 || ones > 9 {
			return 0
		}
		seconds = seconds*60 + int(tens*10+ones)
	}
	if fraction != "" && fraction[0] >= '5' {
		seconds++
	}
	return seconds
}

// LacksMediaType reports whether a VAST document names the types of its media
// files, and playable refuses them all.
func LacksMediaType(text string, playable func(mediaType string) bool) bool {
	for named := false; ; {
		_, tag, more := strings.Cut(text, "<MediaFile")
		if !more {
			return named
		}
		tag, text, _ = strings.Cut(tag, ">")
		if mediaType, _, _ := strings.Cut(attribute(tag, "type"), ";"); mediaType != "" {
			if named = true; playable(strings.Trim(mediaType, space)) {
				return false
			}
		}
	}
}

// IsCutShort reports whether the last end tag of a VAST document with content
// is not that of its root.
func IsCutShort(text string) bool {
	root, rest := rootElement(trimStart(text))
	end := strings.LastIndex(rest, "</")
	if end < 0 {
		return true
	}
	name, after := cutName(rest[end+len("</"):])
	return name != root || !strings.Contains(after, ">")
}

func isVASTRoot(name string) bool {
	return isAny(name, "VAST", "DAAST", "VMAP", "VideoAdServingTemplate")
}

// rootElement returns the name of an XML document's first element, and the text
// after that name. The name is "" if anything but a prolog comes first.
func rootElement(text string) (name, rest string) {
	for {
		tag, isTag := strings.CutPrefix(strings.TrimLeft(text, space), "<")
		switch {
		case !isTag:
			return "", ""
		case strings.HasPrefix(tag, "!--"):
			_, text, _ = strings.Cut(tag, "-->")
		case strings.HasPrefix(tag, "?"), strings.HasPrefix(tag, "!"):
			_, text, _ = strings.Cut(tag, ">")
		default:
			return cutName(tag)
		}
	}
}

// cutName takes an element's name off the text after its "<", less any namespace prefix.
func cutName(tag string) (name, rest string) {
	start, end := 0, 0
	for ; end < len(tag) && (isNameByte(tag[end]) || tag[end] == ':'); end++ {
		if tag[end] == ':' {
			start = end + 1
		}
	}
	return tag[start:end], tag[end:]
}

func isNameByte(b byte) bool { return (b|0x20)-'a' < 26 || b-'0' < 10 || b == '_' || b == '-' }

// attribute returns the quoted value of one of a tag's attributes, or "".
func attribute(attributes, want string) string {
	for {
		name, rest, _ := strings.Cut(attributes, "=")
		rest = strings.TrimLeft(rest, space)
		if rest == "" || rest[0] != '"' && rest[0] != '\'' {
			return ""
		}
		var value string
		if value, attributes, _ = strings.Cut(rest[1:], rest[:1]); strings.Trim(name, space) == want {
			return value
		}
	}
}
