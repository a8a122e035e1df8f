package unwrap

import (
	"bytes"
	"cmp"

	"github.com/rtbench/rtbench/internal/jsonpath"
	"github.com/rtbench/rtbench/internal/rawjson"
)

const (
	maxDepth  = 128 // of objects and arrays
	maxLayers = 5   // of escapes, one inside another
	maxPath   = 512 // bytes that are kept of a path
)

// A context is what lies around a value.
//
// The methods that walk JSON take the offset of a value, and return the offset
// just past it, or -1 if they can't follow it. The text has not been checked, so
// they can't use a rawjson.Cursor.
type context struct {
	role          role // of the innermost key
	hint          Kind // from the innermost key that names a kind
	nth           int
	codings       Codings
	group         int
	depth, layers int
	inLine        bool // this is the record's own text
	inEnvelope    bool
	chosen        bool // the user named this place
}

// root looks in JSON that no other JSON holds.
func (f *Finder) root(text []byte, start int, c context) (end int) {
	first := len(f.found)
	if len(f.At) == 0 {
		end = f.value(text, start, c)
	} else if end = rawjson.ValueEnd(text, start); end >= 0 {
		for _, path := range f.At {
			f.follow(text[start:end], path, c)
		}
	}
	if end < 0 {
		return end
	}
	if len(f.found) == first+1 && len(f.At) == 0 {
		if d := f.found[first]; d.Path == "" && d.Kind == Response && HasDebugOutput(d.Text) {
			f.debugOutput(d.Text, c)
			return end
		}
	}
	for i := first; i < len(f.found); i++ {
		if f.found[i].Path != "" && text[start] == '{' {
			f.found[i].Envelope = text[start:end]
		}
	}
	return end
}

func (f *Finder) value(text []byte, i int, c context) int {
	if c.depth++; i < len(text) && c.depth <= maxDepth {
		switch text[i] {
		case '{':
			return f.object(text, i, c)
		case '[':
			return f.array(text, i, c)
		case '"':
			return f.string(text, i, c)
		}
	}
	return rawjson.ValueEnd(text, i)
}

// object takes the object for a document, or else looks for documents in it.
func (f *Finder) object(text []byte, start int, c context) int {
	var s signs
	var buf keyBuffer
	ext := 0 // the offset of its value
	first, pathLen := len(f.found), len(f.path)
	i, closed := firstItem(text, start, '}')
	for i >= 0 && !closed {
		var key []byte
		if key, i = cutKey(text, i); i < 0 {
			break
		}
		folded := buf.fold(key)
		if string(folded) == "ext" {
			ext = i
		}
		if s.note(folded, text[i]) || s.decided() || c.chosen {
			i = rawjson.ValueEnd(text, i)
		} else {
			i = f.value(text, i, f.enter(c, key, folded))
			f.path = f.path[:pathLen]
		}
		i, closed = nextItem(text, i, '}')
	}
	if s.decided() {
		f.found = f.found[:first]
	} else if ext > 0 && i >= 0 && len(f.found) == first && !c.chosen && s.foreign > 0 && !s.telling {
		f.inExt(text, ext, c)
	}
	switch {
	case i < 0 && s.decided():
		f.consider(text[start:], s, c)
	case i < 0:
	case len(f.found) == first, !c.inEnvelope && s.foreign == 0 && !f.anySure(first):
		f.found = f.found[:first]
		f.consider(text[start:i], s, c)
	}
	return i
}

// inExt looks in the ext of an object that is more like an envelope than a document.
func (f *Finder) inExt(text []byte, start int, c context) {
	first, pathLen, key := len(f.found), len(f.path), []byte("ext")
	f.value(text, start, f.enter(c, key, key))
	if f.path = f.path[:pathLen]; !f.anySure(first) {
		f.found = f.found[:first]
	}
}

func (f *Finder) anySure(from int) bool {
	for i := from; i < len(f.found); i++ {
		if f.found[i].Certainty == Sure {
			return true
		}
	}
	return false
}

// enter adds a key to the path, and returns the context of its value.
func (f *Finder) enter(c context, key, folded []byte) context {
	role, hint := roleOf(folded)
	if c.role == several && role == plain {
		f.path = append(f.path, ".*"...) // the keys are names, such as those of bidders
		f.groups++
		role, c.group = named, f.groups
	} else if len(f.path) < maxPath {
		f.path = jsonpath.AppendKey(f.path, rawjson.Unescape(key[:min(len(key), maxPath)]))
	}
	c.role, c.hint, c.inEnvelope = role, cmp.Or(hint, c.hint), true
	return c
}

func (f *Finder) array(text []byte, start int, c context) int {
	pathLen := len(f.path)
	if c.inEnvelope {
		f.path = append(f.path, "[]"...)
	}
	switch {
	case c.role == several:
		c.role = named
	case c.role == carrier && c.inEnvelope:
		c.role = plain
	}
	i, closed := firstItem(text, start, ']')
	for i >= 0 && !closed {
		f.groups++
		c.group = f.groups
		i, closed = nextItem(text, f.value(text, i, c), ']')
	}
	f.path = f.path[:pathLen]
	return i
}

func (f *Finder) string(text []byte, start int, c context) int {
	if start+1 < len(text) && text[start+1] != '{' {
		end := rawjson.StringEnd(text, start)
		if end < 0 || !mayHoldDocument(text[start+1:end-1]) {
			return end
		}
	}
	inside, n := f.unescape(text[start+1:])
	end := start + 1 + n
	if end == len(text) {
		return -1
	}
	f.layer(inside, c, InString)
	return end + 1
}

// consider keeps an object if its keys and its place make it a candidate.
func (f *Finder) consider(object []byte, s signs, c context) {
	kind, certainty := s.verdict()
	bare := !c.inEnvelope && c.nth == 0
	switch {
	case bare && f.Kind != AnyKind:
		kind, certainty = f.Kind, max(certainty, Doubtful)
	case c.chosen:
		certainty = max(certainty, Doubtful)
	case certainty == Sure:
	case bare && certainty != 0:
	case certainty == Doubtful && s.telling && s.known >= s.foreign && kind == cmp.Or(c.hint, kind) &&
		(c.role == named || c.role == carrier && s.id): // a faulty document
	case certainty != Likely:
		return
	case kind == AnyKind && c.hint == Request && c.depth > 2: // such as the http.request.id of a web server
		return
	case c.role == named:
	case c.role == carrier && s.id:
	case s.id && s.requestObject && c.hint != Response:
	case c.hint == Response && kind != Request && c.codings != 0: // the body of a response in a HAR file
		c.role = plain
	default:
		return
	}
	if kind == AnyKind && s.foreign > 0 {
		kind = cmp.Or(f.Kind, c.hint, Request)
	}
	f.keep(object, cmp.Or(kind, c.hint, f.Kind, Response), certainty, c)
	f.found[len(f.found)-1].Guessed = s.known > 0 && !s.telling && c.role != named && !c.chosen
}

func (f *Finder) keep(text []byte, kind Kind, certainty Certainty, c context) {
	const mostPaths = 1000
	path, ok := f.paths[string(f.path)]
	if !ok {
		if f.paths == nil || len(f.paths) == mostPaths {
			f.paths = map[string]string{}
		}
		path = string(f.path)
		f.paths[path] = path
	}
	f.found = append(f.found, Document{
		Text: text, Kind: kind, Certainty: certainty, Place: Place{c.nth, path, c.codings},
		Request: -1, group: c.group, key: c.role,
	})
}

// follow takes what is at a path for documents. A string on the way is read as
// the JSON that it holds.
func (f *Finder) follow(value []byte, path jsonpath.Path, c context) {
	if len(path) == 0 {
		c.chosen = true
		f.value(value, 0, c)
		return
	}
	pathLen, step, rest := len(f.path), path[0], path[1:]
	items := rawjson.Members(value)
	switch rawjson.KindOf(value) {
	case rawjson.String:
		inside, _ := f.unescape(value[1:])
		c.codings |= InString
		f.follow(rawjson.Trim(inside), path, c)
		return
	case rawjson.Array:
		items = rawjson.Elements(value)
		if step.Kind == jsonpath.Member { // a.b stands for a[].b
			step, rest = jsonpath.Step{Kind: jsonpath.EveryElement}, path
		}
	}
	anyKey := step.Kind == jsonpath.Member && step.Key == "*"
	for i := 0; c.depth < maxDepth && items.Next(); i++ {
		key, inner := items.Key(), c
		if !step.Matches(i, key) && (!anyKey || key == nil) {
			continue
		}
		if key == nil {
			f.path = append(f.path, "[]"...)
		} else {
			inner.role = plain
			inner = f.enter(inner, key, new(keyBuffer).fold(key))
		}
		if inner.depth++; key == nil || anyKey {
			inner.group = c.group*31 + i + 1 // the same for every path that leads through here
		}
		f.follow(items.Value(), rest, inner)
		f.path = f.path[:pathLen]
	}
}

// HasDebugOutput reports whether a response, or its ext, may hold the requests
// and responses of prebid-server's debug output.
func HasDebugOutput(text []byte) bool {
	return bytes.Contains(text, []byte(`"httpcalls"`)) || bytes.Contains(text, []byte(`"resolvedrequest"`))
}

// debugOutput adds what prebid-server tells of an auction: the request that the
// last document answers, and the calls to the bidders.
func (f *Finder) debugOutput(response []byte, c context) {
	first := len(f.found) - 1
	debug := rawjson.LookupFold(rawjson.LookupFold(response, "ext"), "debug")
	c.inEnvelope = true

	f.path = append(f.path[:0], "ext.debug.resolvedrequest"...)
	c.role, c.hint = named, Request
	f.value(rawjson.LookupFold(debug, "resolvedrequest"), 0, c)

	f.path = append(f.path[:0], "ext.debug.httpcalls"...)
	c.role, c.hint = several, AnyKind
	f.value(rawjson.LookupFold(debug, "httpcalls"), 0, c)

	f.path = f.path[:0]
	for i := first; i < len(f.found); i++ {
		f.found[i].debug = true
	}
}

// firstItem returns the offset of the first member or element, or if there is
// none, the offset past the closing bracket.
func firstItem(text []byte, opener int, closer byte) (i int, closed bool) {
	if i = rawjson.SkipSpace(text, opener+1); i < len(text) && text[i] == closer {
		return i + 1, true
	}
	return i, false
}

// nextItem is firstItem for the item after the one that ends at end.
func nextItem(text []byte, end int, closer byte) (i int, closed bool) {
	if end < 0 {
		return -1, false
	}
	switch i = rawjson.SkipSpace(text, end); {
	case i == len(text):
	case text[i] == closer:
		return i + 1, true
	case text[i] == ',':
		return rawjson.SkipSpace(text, i+1), false
	}
	return -1, false
}

// cutKey returns a key as it is written, and the offset of its value or -1.
func cutKey(text []byte, i int) (key []byte, value int) {
	if i == len(text) || text[i] != '"' {
		return nil, -1
	}
	end := rawjson.StringEnd(text, i)
	if end < 0 {
		return nil, -1
	}
	colon := rawjson.SkipSpace(text, end)
	if value = rawjson.SkipSpace(text, colon+1); value >= len(text) || text[colon] != ':' {
		return nil, -1
	}
	return text[i+1 : end-1], value
}
