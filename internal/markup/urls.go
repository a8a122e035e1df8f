package markup

import (
	"strings"

	"github.com/rtbench/rtbench/internal/form"
)

// IsInsecure reports whether a URL has the scheme http.
func IsInsecure(url string) bool { return form.HasPrefixFold(strings.TrimLeft(url, space), "http://") }

// InsecureURLs looks for http:// in HTML or VAST. It returns the text from the
// first such URL that showing the ad loads and, until it finds one, from the
// first of any other use, such as a landing page. Either may be "".
//
// XML namespaces don't count, nor does a URL in the query of another. A URL in a
// comment is not loaded.
func InsecureURLs(text string) (loaded, other string) {
	const scheme = "http"
	previous := 0 // no look back passes the last URL, which keeps the time linear
	inComment := false
	for colon := 0; ; colon++ {
		i := strings.IndexByte(text[colon:], ':')
		if i < 0 {
			return "", other
		}
		colon += i
		if colon < len(scheme) || text[colon-1]|0x20 != 'p' || !form.HasSuffixFold(text[:colon], scheme) || !namesHost(text[colon+1:]) {
			continue
		}
		start := colon - len(scheme)
		before := text[previous:start]
		inComment = endsInComment(before, inComment)
		switch use := useOf(before, text[start:]); {
		case use == isLoaded && !inComment:
			return urlAt(text[start:]), other
		case use != isIgnored && other == "":
			other = urlAt(text[start:])
		}
		previous = start
	}
}

func endsInComment(text string, startsInComment bool) bool {
	opened, closed := strings.LastIndex(text, "<!--"), strings.LastIndex(text, "-->")
	return opened > closed || startsInComment && closed < 0
}

// namesHost looks at what follows a scheme's colon. Scripts test for a bare
// "http://", and the W3C's URLs name standards and are never fetched.
func namesHost(text string) bool {
	host, ok := strings.CutPrefix(text, "//")
	if !ok {
		host, ok = strings.CutPrefix(text, `\/\/`)
	}
	return ok && host != "" && isNameByte(host[0]) && !strings.HasPrefix(host, "www.w3.org")
}

func urlAt(text string) string {
	if end := strings.IndexAny(text, space+`"'<>])`); end >= 0 {
		return text[:end]
	}
	return text
}

type use uint8

const (
	isIgnored use = iota
	isMentioned
	isLoaded
)

// useOf tells what a URL is for from the text before it, and that from its start on.
func useOf(before, after string) use {
	content := strings.TrimRight(strings.TrimSuffix(strings.TrimRight(before, space), "<![CDATA["), space)
	if strings.HasSuffix(content, ">") {
		if isLoadedElement(lastElement(content)) {
			return isLoaded
		}
		return isMentioned
	}
	lead := strings.TrimRight(before, space+`"'\`)
	if opensStyleURL(lead) || form.HasSuffixFold(lead, "@import") {
		return isLoaded
	}
	if assigned, ok := strings.CutSuffix(lead, "="); ok {
		return useOfValue(strings.TrimRight(assigned, space), after, len(lead) < len(before))
	}
	if len(lead) == len(before) && before != "" {
		return isIgnored // it is part of a longer word or URL
	}
	return isMentioned
}

// opensStyleURL tells the url( of CSS from a script's openUrl( or new URL(.
func opensStyleURL(text string) bool {
	if !form.HasSuffixFold(text, "url(") {
		return false
	}
	before := text[:len(text)-len("url(")]
	return before == "" || !isNameByte(before[len(before)-1]) && !strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "new ")
}

// useOfValue is useOf for a URL that follows an equals sign.
func useOfValue(before, after string, isQuoted bool) use {
	start := len(before)
	for start > 0 && (isNameByte(before[start-1]) || before[start-1] == ':') {
		start--
	}
	switch name := before[start:]; {
	case !isQuoted && start > 0 && !strings.ContainsAny(before[start-1:start], space):
		return isIgnored // a parameter of another URL
	case form.HasPrefixFold(name, "xmlns"), form.HasSuffixFold(name, "SchemaLocation"):
		return isIgnored
	case isAny(name, "src", "srcset", "poster", "background"),
		isAny(name, "href") && isAny(lastElement(before), "link") && isLoadedLink(before, after),
		isAny(name, "data") && isAny(lastElement(before), "object"):
		return isLoaded
	}
	return isMentioned
}

// isLoadedLink looks at the tag of a link element, on both sides of its URL. Most
// relations, such as canonical, only describe the page.
func isLoadedLink(before, after string) bool {
	const longestTag = 512 // keeps the time linear
	after, _, _ = strings.Cut(after[:min(len(after), longestTag)], ">")
	for _, part := range [...]string{before[strings.LastIndexByte(before, '<'):], after[len(urlAt(after)):]} {
		for word := range strings.FieldsFuncSeq(part, func(r rune) bool { return (r|0x20) < 'a' || (r|0x20) > 'z' }) {
			if isAny(word, "stylesheet", "preload", "modulepreload", "prefetch", "icon") {
				return true
			}
		}
	}
	return false
}

// lastElement returns the name in the last tag of text, or "" if that is an end tag.
func lastElement(text string) string {
	start := strings.LastIndexByte(text, '<')
	if start < 0 {
		return ""
	}
	name, _ := cutName(text[start+1:])
	return name
}

// isLoadedElement knows the elements of VAST whose URL a player requests itself.
func isLoadedElement(name string) bool {
	return form.HasSuffixFold(name, "Tracking") || form.HasSuffixFold(name, "Resource") || form.HasSuffixFold(name, "AdTagURI") ||
		isAny(name, "MediaFile", "Mezzanine", "InteractiveCreativeFile", "ClosedCaptionFile",
			"Impression", "Error", "Viewable", "NotViewable", "ViewUndetermined")
}
