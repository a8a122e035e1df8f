// Package generatedv1 holds a file in format V1 as the released generator wrote
// it, with its types and tests. Users keep such files, so this one is never
// generated again: it must compile and pass against every later runtime.
package generatedv1

import (
	"encoding/json"
	"time"

	"github.com/rtbench/rtbench/openrtb"
)

// A named type of each scalar kind.
//
//nolint:revive // one comment serves all
type (
	Flag  bool
	Level int
	Small uint8
	Ratio float32
	Price float64
	Label string
)

// Scalars has every scalar type, bare and behind a pointer.
type Scalars struct {
	Bool    bool
	Int     int
	Int8    int8
	Int16   int16
	Int32   int32
	Int64   int64
	Uint    uint
	Uint8   uint8
	Uint16  uint16
	Uint32  uint32
	Uint64  uint64
	Uintptr uintptr
	Float32 float32
	Float64 float64
	String  string
	Flag    Flag
	Level   Level
	Small   Small
	Ratio   Ratio
	Price   Price
	Label   Label
	Time    time.Time
	Span    time.Duration
	Number  json.Number
	Bytes   []byte
	Raw     json.RawMessage `json:",omitempty"`
	Any     any

	BoolPtr    *bool
	IntPtr     *int
	Int8Ptr    *int8
	Uint64Ptr  *uint64
	Float32Ptr *float32
	Float64Ptr *float64
	StringPtr  *string
	LevelPtr   *Level
	PricePtr   *Price
	LabelPtr   *Label
	TimePtr    *time.Time
	NumberPtr  *json.Number
	PtrPtr     **int
}

// Named containers.
//
//nolint:revive // one comment serves all
type (
	Labels []Label
	Blob   []byte
	Index  map[string][]Record
)

// Containers nests slices, arrays and maps.
type Containers struct {
	Bools     []bool
	Ints      []int
	Levels    []Level
	Int16s    []int16
	Floats    []float64
	Strings   []string
	Labels    Labels
	Blob      Blob
	Times     []time.Time
	Anys      []any
	Raws      []json.RawMessage
	Pointers  []*int
	Records   []*Record
	Grid      [][]int
	Words     [][]string
	Cube      [][][]Record
	SlicePtr  *[]string
	Pair      [2]int
	Digest    [4]byte
	None      [0]int
	Matrix    [2][2]*string
	Boxes     [2]Record
	ByName    map[string]string
	ByLabel   map[Label]*Record
	ByInt     map[int]float64
	BySmall   map[Small][]int
	ByInt64   map[int64]map[string]bool
	Bag       map[string]any
	Set       map[string]struct{}
	Anonymous []struct {
		X, Y int
	}
}

// Tagged has each option of the json tag.
type Tagged struct {
	Renamed    int       `json:"other name"`
	Skipped    chan int  `json:"-"`
	Dash       int       `json:"-,"` //nolint:staticcheck // the key "-"
	Odd        int       `json:"a.b/c$%[é]"`
	Lower      string    `json:"key"`
	Upper      string    `json:"KEY"`
	Long       string    `json:"a_key_that_is_longer_than_any_word_or_vector_is_wide"`
	EmptyInt   int       `json:",omitempty"`
	EmptyBool  Flag      `json:",omitempty"`
	EmptyFloat float64   `json:",omitempty"`
	EmptyText  string    `json:",omitempty"`
	EmptyPtr   *int      `json:",omitempty"`
	EmptyAny   any       `json:",omitempty"`
	EmptySlice []int     `json:",omitempty"`
	EmptyMap   Index     `json:",omitempty"`
	EmptyArray [0]int    `json:",omitempty"`
	EmptyBox   Record    `json:",omitempty"`
	ZeroFloat  float64   `json:",omitzero"`
	ZeroSlice  []int     `json:",omitzero"`
	ZeroArray  [2]int    `json:",omitzero"`
	ZeroBox    Record    `json:",omitzero"`
	ZeroTime   time.Time `json:",omitzero"`
	ZeroOwn    Even      `json:",omitzero"`
	ZeroOwnPtr *Even     `json:",omitzero"`

	QuotedBool   bool        `json:",string"`
	QuotedInt    int64       `json:",string"`
	QuotedFloat  float32     `json:",string"`
	QuotedText   string      `json:",string"`
	QuotedNumber json.Number `json:",string"`
	QuotedPtr    *int        `json:",string,omitempty"`
	QuotedString *string     `json:",string"`
	NotQuoted    []int       `json:",string"` //nolint:staticcheck // the option must be ignored here
}

// Even counts as zero when it is even.
type Even int

// IsZero serves the option omitzero.
func (e Even) IsZero() bool { return e%2 == 0 }

// Embedding promotes and hides fields in each of encoding/json's ways.
type Embedding struct {
	Base
	*Extra
	hidden
	Record `json:"record"`
	Label
	Name string // hides Base.Name
}

// Base is embedded by value.
type Base struct {
	ID    int
	Name  string
	Title string `json:"Named"`
}

// Extra is embedded through a pointer, and embeds another.
type Extra struct {
	*Deep
	Note  string `json:",omitempty"`
	Named int    // loses to the tag of Base.Title
}

// Deep lies behind two pointers.
type Deep struct {
	Depth []string
	ID    string // hidden by Base.ID
}

type hidden struct{ Shown *string }

// Tree is recursive in each way.
type Tree struct {
	Value    int
	Next     *Tree           `json:",omitempty"`
	Children []Tree          `json:",omitzero"`
	Links    []*Tree         `json:",omitzero"`
	Named    map[string]Tree `json:",omitzero"`
	Forest   Forest          `json:",omitzero"`
}

// Forest is a slice of itself.
type Forest []Forest

// Foreign holds types of other packages.
type Foreign struct {
	Geo    *openrtb.Geo
	Sizes  []openrtb.Format
	Device openrtb.DeviceType
	Local  *GEO
}

// GEO differs from openrtb.Geo only in the case of its name.
type GEO struct{ Code int }

// Record is a plain struct for the others to hold.
type Record struct {
	ID   string   `json:"id"`
	Size int      `json:"size" rtb:"measure"`
	Tags []string `json:"tags,omitzero"`
}

// Records is a root that is not a struct.
type Records []Record

// Page is generic.
type Page[T any] struct {
	Items []T
	Next  *T
}

// IntPage names an instance for the generator.
type IntPage = Page[int]

// Wide has more fields than a word has bits.
type Wide struct {
	A0, A1, A2, A3, A4, A5, A6, A7, A8, A9 int8
	B0, B1, B2, B3, B4, B5, B6, B7, B8, B9 int8
	C0, C1, C2, C3, C4, C5, C6, C7, C8, C9 int8
	D0, D1, D2, D3, D4, D5, D6, D7, D8, D9 int8
	E0, E1, E2, E3, E4, E5, E6, E7, E8, E9 int8
	F0, F1, F2, F3, F4, F5, F6, F7, F8, F9 int8
	G0, G1, G2, G3, G4, G5, G6, G7, G8, G9 int8
}
