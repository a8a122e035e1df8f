// Package unwrap finds the bid requests and responses in one record of a log:
// inside an envelope, in a string, or among the other text of a line. It decodes
// none of them, and leaves their grammar to the decoder.
package unwrap

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/rtbench/rtbench/internal/jsonpath"
	"github.com/rtbench/rtbench/internal/rawjson"
)

// Kind tells a request from a response.
type Kind uint8

// The kinds of document.
const (
	AnyKind Kind = iota
	Request
	Response
)

func (k Kind) String() string { return [...]string{"document", "request", "response"}[k] }

// Certainty says how clearly an object shows that it is a document.
type Certainty uint8

// The degrees of certainty, from the least.
const (
	// Doubtful has some keys of the spec, and some others.
	Doubtful Certainty = iota + 1
	// Likely could also be a part of a document, as {"id":"1"} could.
	Likely
	// Sure has imp, seatbid or a no-bid reason.
	Sure
)

// A Document is the text of a request or response, and where it was found.
type Document struct {
	Text      []byte
	Kind      Kind
	Certainty Certainty
	Place
	// Envelope is the outermost JSON object around the document, or nil.
	Envelope []byte
	// Request is the index of the document that a response answers, or -1.
	Request int
	// Damaged marks text that is known to be no whole JSON object.
	Damaged bool
	// Guessed marks an object that neither its own keys nor the key that holds it
	// tell from a user, as with a {"id":"1"} in a line of text.
	Guessed bool

	group int  // the array element that holds it
	key   role // of the member that holds it
	debug bool // it is part of prebid-server's debug output
}

// A Place is where in a record a document is. The zero Place is the whole record.
type Place struct {
	Nth     int    // which JSON value of a line of text, from 1
	Path    string // within that value, without indexes
	Codings Codings
}

func (p Place) String() string {
	var parts []string
	if p.Path != "" {
		parts = append(parts, "at "+p.Path)
	}
	switch {
	case p.Nth == 1:
		parts = append(parts, "in lines of text")
	case p.Nth > 1:
		parts = append(parts, fmt.Sprintf("as JSON value %d in lines of text", p.Nth))
	case p.Path == "":
		parts = append(parts, "as whole records")
	}
	if p.Codings != 0 {
		parts = append(parts, "("+p.Codings.String()+")")
	}
	return strings.Join(parts, " ")
}

// Options settle what a record leaves open.
type Options struct {
	// Kind is that of every bare record. In an envelope or a line of text,
	// documents of the other kind are passed over.
	Kind Kind
	// At lists the only paths at which to look. The key * stands for any key, and
	// an empty path for the whole record.
	At []jsonpath.Path
	// Nth lists the only JSON values of a line in which to look.
	Nth []int
	// MaxBytes bounds what the compressed parts of one record may unpack to.
	MaxBytes int
}

// ErrAmbiguous is wrapped by the error for a record with more than one reading.
var ErrAmbiguous = errors.New("there is more than one reading")

// A Finder serves one goroutine. What it returns is valid until its next call.
type Finder struct {
	Options

	found    []Document
	damaged  damage
	scratch  []byte // holds the text whose escapes were undone
	path     []byte
	paths    map[string]string // so that a path seen before costs no allocation
	groups   int
	unpacked int
	gunzip   gzip.Reader
}

// InJSON returns the documents in a record that starts with a JSON object. If the
// object is malformed, it is itself the one document, for a decoder to refuse.
func (f *Finder) InJSON(record []byte) ([]Document, error) {
	f.reset()
	if end := f.root(record, 0, context{}); end < 0 || rawjson.SkipSpace(record, end) < len(record) {
		return append(f.found[:0], f.refusable(record)), nil
	}
	return f.settle()
}

// InText returns the documents in a line of text. One that is cut short is among
// them, for a decoder to refuse.
func (f *Finder) InText(line []byte) ([]Document, error) {
	f.reset()
	f.text(line, context{inLine: true, role: carrier})
	return f.settle()
}

func (f *Finder) reset() {
	f.found, f.scratch, f.path = f.found[:0], f.scratch[:0], f.path[:0]
	f.damaged, f.groups, f.unpacked = damage{}, 0, 0
}

func (f *Finder) refusable(text []byte) Document {
	kind, _ := signsOf(text).verdict()
	return Document{Text: text, Kind: cmp.Or(f.Kind, kind, Request), Certainty: Doubtful, Request: -1, Damaged: true}
}

// settle turns the candidates into the record's one reading.
func (f *Finder) settle() ([]Document, error) {
	if f.damaged.text != nil && !f.anySure(0) {
		return append(f.found[:0], f.refusable(f.damaged.text)), nil
	}
	if len(f.At) == 0 {
		f.dropUnlikely()
	}
	if f.Kind != AnyKind {
		f.found = slices.DeleteFunc(f.found, func(d Document) bool { return d.Kind != f.Kind })
	}
	if len(f.found) > 1 {
		if err := f.checkOneReading(); err != nil {
			return nil, err
		}
		f.pair()
	}
	if f.damaged.counts {
		f.found = append(f.found, f.refusable(f.damaged.text))
	}
	return f.found, nil
}

// dropUnlikely removes what only looks like a document beside the real ones: the
// key of a Kafka message, or the "request":{"id":"7"} of a web server's log.
func (f *Finder) dropUnlikely() {
	var sure, last [Response + 1]*Document
	lastSure := 0
	for i := range f.found {
		d := &f.found[i]
		if last[d.Kind] = d; d.Certainty == Sure {
			sure[d.Kind], lastSure = cmp.Or(sure[d.Kind], d), i
		}
	}
	for i := range f.found {
		d := &f.found[i]
		keep := true
		switch model := cmp.Or(sure[d.Kind], last[d.Kind]); {
		case d.Certainty == Sure, d.debug:
		case d.Nth != model.Nth || d.Path != model.Path:
			keep = len(f.Nth) > 0 && d.Nth != model.Nth
		case d.Path == "":
			keep = i >= lastSure || model.Certainty == Sure || len(f.Nth) > 0
		case d.key == plain:
			keep = d.Kind == Request || model.Certainty == Sure || last[Request] != nil
		}
		if !keep {
			d.Text = nil
		}
	}
	f.found = slices.DeleteFunc(f.found, func(d Document) bool { return d.Text == nil })
}

func (f *Finder) checkOneReading() error {
	var first [Response + 1]*Document
	for i := range f.found {
		d := &f.found[i]
		switch other := first[d.Kind]; {
		case d.debug:
		case other == nil:
			first[d.Kind] = d
		case other.Nth != d.Nth && len(f.Nth) == 0:
			return fmt.Errorf("%w: JSON values %d and %d of the line both hold a %s. Choose with --nth %[2]d, or take both with --nth %[2]d,%[3]d",
				ErrAmbiguous, other.Nth, d.Nth, d.Kind)
		case other.Nth == d.Nth && other.Path != d.Path && len(f.At) == 0:
			return fmt.Errorf("%w: there is a %s at %s and another at %s. Name each place to read, as in --at '%[3]s'",
				ErrAmbiguous, d.Kind, cmp.Or(other.Path, "."), cmp.Or(d.Path, "."))
		}
	}
	return nil
}

// pair gives each response the record's only request, or else the only one in
// its own element of an array.
func (f *Finder) pair() {
	const several = -1
	requests, only := 0, 0
	for i := range f.found {
		if f.found[i].Kind == Request {
			requests, only = requests+1, i
		}
	}
	var byGroup map[int]int
	if requests > 1 || f.found[only].debug {
		byGroup = map[int]int{}
		for i, d := range f.found {
			if _, seen := byGroup[d.group]; seen && d.Kind == Request {
				byGroup[d.group] = several
			} else if d.Kind == Request {
				byGroup[d.group] = i
			}
		}
	}
	for i := range f.found {
		switch d := &f.found[i]; {
		case d.Kind != Response || requests == 0:
		case byGroup == nil:
			d.Request = only
		default:
			if request, ok := byGroup[d.group]; ok {
				d.Request = request
			}
		}
	}
}

// Describe says where documents are, as in "requests at body (in a string)".
func Describe(documents []Document) string {
	const most = 6
	var places []string
	for _, d := range documents {
		place := d.Kind.String() + "s " + d.String()
		if len(places) < most && !d.Damaged && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return strings.Join(places, ", and ")
}
