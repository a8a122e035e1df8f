package openrtb

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rtbench/rtbench/internal/corpustest"
)

// modelTypes returns every struct and listed type that a request or response can hold, by name.
func modelTypes() map[string]reflect.Type {
	types := map[string]reflect.Type{}
	var visit func(reflect.Type)
	visit = func(t reflect.Type) {
		t = valueType(t)
		if t.PkgPath() != reflect.TypeFor[Imp]().PkgPath() || types[t.Name()] != nil {
			return
		}
		types[t.Name()] = t
		if t.Kind() == reflect.Struct {
			for _, f := range specFields(t) {
				visit(f.Type)
			}
		}
	}
	visit(reflect.TypeFor[BidRequest]())
	visit(reflect.TypeFor[BidResponse]())
	return types
}

// valueType returns what a pointer or slice holds, and any other type as it is.
func valueType(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		return t.Elem()
	}
	return t
}

// scopeOf returns the scope tag of a field, which says how far the spec asks for it.
func scopeOf(f reflect.StructField) string { return cmp.Or(f.Tag.Get("scope"), "optional") }

// specFields returns the attributes that the spec's text lists, which leaves
// out the two that only the protobuf schemas have.
func specFields(t reflect.Type) (fields []reflect.StructField) {
	for f := range t.Fields() {
		if f.IsExported() && f.Tag.Get("json") != "-" && scopeOf(f) != "protobuf" {
			fields = append(fields, f)
		}
	}
	return fields
}

func attributeName(f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	return name
}

func hasOption(f reflect.StructField, option string) bool {
	return slices.Contains(strings.Split(f.Tag.Get("rtb"), ","), option)
}

func specTable(t *testing.T, name string) (rows [][]string) {
	t.Helper()
	for _, line := range corpustest.Lines(t, "spec/"+name)[1:] {
		rows = append(rows, strings.Split(string(line), "\t"))
	}
	return rows
}

type specAttribute struct{ section, object, name, kind, scope, fallback, list string }

// specObjects returns the attributes of each object in order, by the name of its Go type.
func specObjects(t *testing.T) map[string][]specAttribute {
	t.Helper()
	objects := map[string][]specAttribute{}
	for _, row := range specTable(t, "fields.tsv") {
		goName := strings.NewReplacer("Pmp", "PMP")
		a := specAttribute{row[0], goName.Replace(row[1]), row[2], goName.Replace(row[3]), row[4], strings.Trim(row[5], `"`), row[6]}
		objects[a.object] = append(objects[a.object], a)
	}
	return objects
}

func TestModelShape(t *testing.T) {
	objects, attributes, scopes := 0, 0, map[string]int{}
	for name, typ := range modelTypes() {
		for _, marshaler := range []reflect.Type{
			reflect.TypeFor[json.Marshaler](), reflect.TypeFor[json.Unmarshaler](),
			reflect.TypeFor[encoding.TextMarshaler](), reflect.TypeFor[encoding.TextUnmarshaler](),
			reflect.TypeFor[encoding.TextAppender](),
		} {
			if reflect.PointerTo(typ).Implements(marshaler) {
				t.Errorf("%s is a %v, which would reroute other JSON libraries", name, marshaler)
			}
		}
		if typ.Kind() != reflect.Struct {
			continue
		}
		objects++
		attributes += len(specFields(typ))
		if f, _ := typ.FieldByName("Unknown"); f.Tag.Get("json") != "-" || f.Tag.Get("rtb") != "unknown" || f.Type != reflect.TypeFor[json.RawMessage]() {
			t.Errorf("%s has no place for unknown keys", name)
		}
		for _, f := range specFields(typ) {
			scopes[scopeOf(f)]++
			if !followsConventions(f) {
				t.Errorf("%s.%s is %v `%s`, which doesn't fit its scope", name, f.Name, f.Type, f.Tag)
			}
			if !strings.EqualFold(f.Name, strings.ReplaceAll(attributeName(f), "_", "")) {
				t.Errorf("%s.%s is tagged %q", name, f.Name, attributeName(f))
			}
			if hasOption(f, "measure") && valueType(f.Type) != reflect.TypeFor[int]() {
				t.Errorf("%s.%s is a measure, but not a plain integer", name, f.Name)
			}
			if f.Type.Kind() != reflect.Slice && hasOption(f, "csv") != (f.Name == "Keywords") || hasOption(f, "jsontext") != (f.Name == "AdM" || f.Name == "Request") {
				t.Errorf("%s.%s has the wrong repairs: %s", name, f.Name, f.Tag)
			}
		}
	}
	if objects != 38 || attributes != 417 {
		t.Errorf("the model has %d objects and %d attributes, want 38 and 417", objects, attributes)
	}
	want := map[string]int{"required": 21, "conditional": 1, "recommended": 37, "optional": 345, "provisional": 1, "deprecated": 12}
	if !maps.Equal(scopes, want) {
		t.Errorf("the model has the scopes %v, want %v", scopes, want)
	}
}

// followsConventions holds that only a required string is a plain value, and
// that everything else can be absent and is then left out.
func followsConventions(f reflect.StructField) bool {
	_, omission, _ := strings.Cut(f.Tag.Get("json"), ",")
	plain := scopeOf(f) == "required" && valueType(f.Type).Kind() == reflect.String && f.Type.Kind() != reflect.Slice
	switch {
	case plain || hasOption(f, "required"):
		return plain && hasOption(f, "required") && f.Type.Kind() == reflect.String && omission == ""
	case f.Type.Kind() == reflect.Pointer || f.Type == reflect.TypeFor[json.RawMessage]():
		return omission == "omitempty"
	}
	return f.Type.Kind() == reflect.Slice && omission == "omitzero"
}

func TestModelMatchesSpecTable(t *testing.T) {
	types := modelTypes()
	for object, attributes := range specObjects(t) {
		if types[object] == nil || len(specFields(types[object])) != len(attributes) {
			t.Errorf("%s should have %d attributes", object, len(attributes))
			continue
		}
		for i, f := range specFields(types[object]) {
			a := attributes[i]
			kind, isArray := strings.CutPrefix(a.kind, "[]")
			element := map[string]reflect.Type{
				"string": reflect.TypeFor[string](), "integer": reflect.TypeFor[int](), "float": reflect.TypeFor[float64](),
			}[kind]
			if element == nil {
				element = types[kind]
			}
			if list, ok := listsByName[a.list]; ok {
				element = list.typ
			} else if list, ok := listsByName[listsOutsideTable[object+"."+a.name]]; ok {
				element = list.typ
			} else if a.list != "" {
				t.Errorf("%s.%s: no type for the list %q", object, a.name, a.list)
			}

			plain := a.kind == "string" && a.scope == "required"
			want, tag := element, a.name
			switch {
			case a.kind == "ext":
				want, tag = reflect.TypeFor[json.RawMessage](), tag+",omitempty"
			case isArray:
				want, tag = reflect.SliceOf(element), tag+",omitzero"
			case !plain:
				want, tag = reflect.PointerTo(element), tag+",omitempty"
			}
			if f.Type != want || f.Tag.Get("json") != tag || hasOption(f, "required") != plain {
				t.Errorf("%s.%s is %v `%s`, want %v, json:%q, required=%v", object, f.Name, f.Type, f.Tag, want, tag, plain)
			}
			if scopeOf(f) != a.scope {
				t.Errorf("%s.%s has the scope %s, want %s", object, f.Name, scopeOf(f), a.scope)
			}
			if _, fallback, _ := strings.Cut(f.Tag.Get("rtb"), "default="); fallback != a.fallback {
				t.Errorf("%s.%s has the default %q, want %q", object, f.Name, fallback, a.fallback)
			}
		}
	}
}

// anyList is a valueList without its type parameter.
type anyList struct {
	typ     reflect.Type
	name    string
	private bool
	values  []int
	allows  func(int) bool
	text    func(int) string
}

func eraseList[T interface {
	~int
	fmt.Stringer
}](l *valueList[T]) anyList {
	erased := anyList{
		typ: reflect.TypeFor[T](), name: l.name, private: l.private,
		allows: func(v int) bool { return l.allows(T(v)) },
		text:   func(v int) string { return T(v).String() },
	}
	for _, listed := range l.values {
		erased.values = append(erased.values, int(listed.value))
	}
	return erased
}

var listsByName = map[string]anyList{
	"Agent Types":                              eraseList(&agentTypeList),
	"API Frameworks":                           eraseList(&apiFrameworkList),
	"Auto Refresh Triggers":                    eraseList(&autoRefreshTriggerList),
	"Category Taxonomies":                      eraseList(&categoryTaxonomyList),
	"Companion Types":                          eraseList(&companionTypeList),
	"Connection Types":                         eraseList(&connectionTypeList),
	"Content Contexts":                         eraseList(&contentContextList),
	"Creative Attributes":                      eraseList(&creativeAttributeList),
	"Creative Subtypes - Audio/Video":          eraseList(&mediaCreativeSubtypeList),
	"Delivery Methods":                         eraseList(&deliveryMethodList),
	"Device Types":                             eraseList(&deviceTypeList),
	"DOOH Multiplier Measurement Source Types": eraseList(&multiplierSourceList),
	"DOOH Venue Taxonomies":                    eraseList(&venueTaxonomyList),
	"Expandable Directions":                    eraseList(&expandableDirectionList),
	"Feed Types":                               eraseList(&feedTypeList),
	"ID Match Methods":                         eraseList(&matchMethodList),
	"IP Location Services":                     eraseList(&ipLocationServiceList),
	"Linearity Modes":                          eraseList(&linearityModeList),
	"Location Types":                           eraseList(&locationTypeList),
	"Media Ratings":                            eraseList(&mediaRatingList),
	"Placement Positions":                      eraseList(&placementPositionList),
	"Placement Subtypes - Video":               eraseList(&videoPlcmtSubtypeList),
	"Playback Cessation Modes":                 eraseList(&playbackCessationModeList),
	"Playback Methods":                         eraseList(&playbackMethodList),
	"Pod Deduplication Settings":               eraseList(&podDedupeList),
	"Pod Sequence":                             eraseList(&podSequenceList),
	"Production Qualities":                     eraseList(&productionQualityList),
	"Slot Position in Pod":                     eraseList(&slotPositionInPodList),
	"Start Delay Modes":                        eraseList(&startDelayList),
	"User-Agent Source":                        eraseList(&userAgentSourceList),
	"Volume Normalization Modes":               eraseList(&volumeNormalizationModeList),

	"No-Bid Reason Codes": eraseList(&noBidReasonList),
	"auction":             eraseList(&auctionTypeList),
	"btype":               eraseList(&bannerAdTypeList),
	"mtype":               eraseList(&markupTypeList),
	"placement":           eraseList(&videoPlacementSubtypeList),
	"ssai":                eraseList(&adInsertionList),
}

// listsOutsideTable names the lists of attributes for which fields.tsv gives none.
var listsOutsideTable = map[string]string{
	"BidRequest.at": "auction", "Deal.at": "auction", "Imp.ssai": "ssai", "Banner.btype": "btype", "Video.placement": "placement",
	"Bid.api": "API Frameworks", "Bid.slotinpod": "Slot Position in Pod", "Bid.mtype": "mtype",
}

func TestListsMatchSpecTable(t *testing.T) {
	type listing struct {
		values  []int
		private bool
	}
	upTo := func(first, last int) (values []int) {
		for v := first; v <= last; v++ {
			values = append(values, v)
		}
		return values
	}
	// These stand in the text of OpenRTB 2.5, 2.6 and 3.0.
	want := map[string]listing{
		"No-Bid Reason Codes": {upTo(0, 17), true}, "auction": {upTo(1, 3), true},
		"btype": {upTo(1, 4), false}, "mtype": {upTo(1, 4), false}, "placement": {upTo(1, 5), false}, "ssai": {upTo(0, 3), false},
	}
	for _, row := range specTable(t, "lists.tsv") {
		l := want[row[0]]
		if v, err := strconv.Atoi(row[1]); err == nil {
			l.values = append(l.values, v)
		}
		l.private = l.private || row[1] == "500+"
		want[row[0]] = l
	}
	for name, list := range listsByName {
		if values := slices.Sorted(slices.Values(want[name].values)); !slices.Equal(list.values, values) || list.private != want[name].private {
			t.Errorf("%s has %v, private=%v; want %v", list.name, list.values, list.private, want[name])
		}
	}
}

func TestListedValuesPrint(t *testing.T) {
	unseen := modelTypes()
	for _, list := range listsByName {
		delete(unseen, list.name)
		labels := map[string]bool{}
		for v := -10; v < 600; v++ {
			listed, text := slices.Contains(list.values, v), list.text(v)
			if want := listed || list.private && v >= 500; list.allows(v) != want {
				t.Errorf("%s allows %d = %v, want %v", list.name, v, !want, want)
			}
			unlisted := fmt.Sprintf("%s(%d)", list.typ.Name(), v)
			if (text == unlisted) == listed && (list.name != "StartDelay" || v <= 0) || labels[text] {
				t.Errorf("%s prints as %q", unlisted, text)
			}
			labels[text] = true
		}
	}
	for name, typ := range unseen {
		if typ.Kind() != reflect.Struct {
			t.Errorf("%s has no list", name)
		}
	}
	if got, want := fmt.Sprint(DeviceTV, "|", DeviceType(42), "|", StartDelay(15), "|", StartPostRoll),
		"connected TV|DeviceType(42)|mid-roll at 15s|post-roll"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
