package generatedv1

import (
	"bytes"
	"encoding/json"
	"errors"
	"image"
	"math"
	"math/big"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/rtbench/rtbench/internal/corpustest"
	"github.com/rtbench/rtbench/internal/jsontest"
	"github.com/rtbench/rtbench/jsonrt"
)

// A codec is the generated code of one type.
type codec[T any] struct {
	decode func([]byte) (*T, error)
	encode func(*T, []byte) ([]byte, error)
	clone  func(*T) *T
	equal  func(a, b *T) bool

	adjust     func(*rapid.T, *T) // completes a random value
	ownStrings bool               // the option "string" puts our spelling inside strings
}

func codecOf[T any, P interface {
	*T
	AppendJSON([]byte) ([]byte, error)
	Clone() *T
	Equal(*T) bool
}](decode func([]byte) (*T, error)) codec[T] {
	return codec[T]{
		decode: decode,
		encode: func(v *T, dst []byte) ([]byte, error) { return P(v).AppendJSON(dst) },
		clone:  func(v *T) *T { return P(v).Clone() },
		equal:  func(a, b *T) bool { return P(a).Equal(b) },
	}
}

func (c codec[T]) draw(t *rapid.T) (v *T, text []byte) {
	v = jsontest.Value[T](t)
	if c.adjust != nil {
		c.adjust(t, v)
	}
	text, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return v, text
}

func reference[T any](t *rapid.T, text []byte) *T {
	v := new(T)
	if err := json.Unmarshal(text, v); err != nil {
		t.Fatalf("encoding/json: %v\n%s", err, text)
	}
	return v
}

func (c codec[T]) test(t *testing.T) {
	jsontest.Check(t, func(t *rapid.T) {
		v, theirs := c.draw(t)
		ours, err := c.encode(v, nil)
		if err != nil || !c.ownStrings && !jsontest.Equivalent(ours, theirs) || !c.equal(reference[T](t, ours), reference[T](t, theirs)) {
			t.Fatalf("wrote (error %v)\n%s\nand encoding/json\n%s", err, ours, theirs)
		}
		if clone := c.clone(v); !c.equal(clone, v) || !reflect.DeepEqual(clone, v) {
			t.Fatalf("the clone of %s differs", ours)
		}

		respelled := jsontest.Respell(t, theirs)
		got, err := c.decode(respelled)
		again, _ := c.encode(got, nil)
		if want, _ := c.encode(reference[T](t, theirs), nil); err != nil || !jsontest.Equivalent(again, want) {
			t.Fatalf("read\n%s\nas (error %v)\n%s", respelled, err, again)
		}

		var clones, wants []*T
		other, otherText := c.draw(t)
		for _, text := range [][]byte{theirs, ours, otherText} {
			got, err := c.decode(text)
			want := reference[T](t, text)
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("read %s\n  as %+v (error %v)\nwant %+v", text, got, err, want)
			}
			clones, wants = append(clones, c.clone(got)), append(wants, want)
		}
		if !reflect.DeepEqual(clones, wants) {
			t.Fatalf("a clone of %s changed with its decoder", theirs)
		}
		if c.equal(v, other) && !jsontest.Equivalent(theirs, otherText) {
			t.Fatalf("Equal misses the difference between\n%s\n%s", theirs, otherText)
		}
	})
}

func TestAgreesWithEncodingJSON(t *testing.T) {
	t.Run("Scalars", codecOf(new(ScalarsDecoder).Decode).test)
	t.Run("Containers", codecOf(new(ContainersDecoder).Decode).test)
	t.Run("Embedding", codecOf(new(EmbeddingDecoder).Decode).test)
	t.Run("Tree", codecOf(new(TreeDecoder).Decode).test)
	t.Run("Wide", codecOf(new(WideDecoder).Decode).test)
	t.Run("Records", codecOf(new(RecordsDecoder).Decode).test)
	t.Run("Index", codecOf(new(IndexDecoder).Decode).test)

	tagged := codecOf(new(TaggedDecoder).Decode)
	tagged.ownStrings = true
	t.Run("Tagged", tagged.test)

	foreign := codecOf(new(ForeignDecoder).Decode)
	foreign.adjust = func(_ *rapid.T, v *Foreign) {
		for i := range v.Sizes {
			v.Sizes[i].Unknown = nil
		}
		if v.Geo != nil {
			v.Geo.Unknown = nil
		}
	}
	t.Run("Foreign", foreign.test)

	hooks := codecOf(new(HooksDecoder).Decode)
	hooks.adjust = func(t *rapid.T, v *Hooks) {
		v.Big = new(big.Int).Lsh(big.NewInt(rapid.Int64Min(1).Draw(t, "big")), 70)
		v.Addr = netip.AddrFrom4([4]byte{192, 0, 2, rapid.Byte().Draw(t, "host")})
		v.Path.Steps = rapid.SliceOfN(rapid.Byte(), 1, 5).Draw(t, "steps")
	}
	t.Run("Hooks", hooks.test)

	t.Run("IntPage", codec[IntPage]{
		decode: new(IntPageDecoder).Decode, clone: CloneIntPage, equal: EqualIntPage,
		encode: func(v *IntPage, dst []byte) ([]byte, error) { return AppendIntPageJSON(dst, v) },
	}.test)
	t.Run("Rectangle", codec[image.Rectangle]{
		decode: new(RectangleDecoder).Decode, clone: CloneRectangle, equal: EqualRectangle,
		encode: func(v *image.Rectangle, dst []byte) ([]byte, error) { return AppendRectangleJSON(dst, v) },
	}.test)
}

func wantError(t *testing.T, err, sentinel error, path string) {
	t.Helper()
	if e, ok := errors.AsType[*jsonrt.Error](err); !ok || !errors.Is(err, sentinel) || e.Path != path {
		t.Errorf("got error %v, want %q at %q", err, sentinel, path)
	}
}

// errorOf makes decoders of different types fit one table.
func errorOf[T any](decode func([]byte) (*T, error)) func(string) error {
	return func(text string) error {
		_, err := decode([]byte(text))
		return err
	}
}

func TestDecodeErrors(t *testing.T) {
	scalars, containers := errorOf(new(ScalarsDecoder).Decode), errorOf(new(ContainersDecoder).Decode)
	tagged, hooks := errorOf(new(TaggedDecoder).Decode), errorOf(new(HooksDecoder).Decode)
	for _, c := range []struct {
		err, sentinel error
		path          string
	}{
		{scalars(`{"Int8":128}`), jsonrt.ErrRange, "Int8"},
		{scalars(`{"Int8Ptr":-129}`), jsonrt.ErrRange, "Int8Ptr"},
		{scalars(`{"Uint":-1}`), jsonrt.ErrRange, "Uint"},
		{scalars(`{"Uint32":4294967296}`), jsonrt.ErrRange, "Uint32"},
		{scalars(`{"Uint64":18446744073709551616}`), jsonrt.ErrRange, "Uint64"},
		{scalars(`{"Float32":1e39}`), jsonrt.ErrRange, "Float32"},
		{scalars(`{"Any":[{"a":1e999}]}`), jsonrt.ErrRange, "Any[0].a"},
		{scalars(`{"Any":[x]}`), jsonrt.ErrSyntax, "Any[0]"},
		{scalars(`{"Int":1.5}`), jsonrt.ErrType, "Int"},
		{scalars(`{"Bool":1}`), jsonrt.ErrType, "Bool"},
		{scalars(`{"Time":"2026-02-30T00:00:00Z"}`), jsonrt.ErrType, "Time"},
		{scalars(`{"Bytes":"*"}`), jsonrt.ErrType, "Bytes"},
		{scalars(`{"Number":"one"}`), jsonrt.ErrType, "Number"},
		{containers(`{"Pair":[1,2,3]}`), jsonrt.ErrType, "Pair[2]"},
		{containers(`{"BySmall":{"256":[]}}`), jsonrt.ErrType, "BySmall.256"},
		{containers(`{"ByName":{"a b":{}}}`), jsonrt.ErrType, `ByName["a b"]`},
		{containers(`{"Cube":[[],[[{"size":"x"}]]]}`), jsonrt.ErrType, "Cube[1][0][0].size"},
		{tagged(`{"QuotedInt":1}`), jsonrt.ErrType, "QuotedInt"},
		{tagged(`{"QuotedText":"bare"}`), jsonrt.ErrType, "QuotedText"},
		{hooks(`{"Colours":["#1","#xyz"]}`), jsonrt.ErrType, "Colours[1]"},
		{hooks(`{"Point":{}}`), jsonrt.ErrType, "Point"},
		{hooks(`{"ByCorner":{"x":1}}`), jsonrt.ErrType, "ByCorner.x"},
		{errorOf(new(RecordsDecoder).Decode)(`{}`), jsonrt.ErrType, ""},
		{errorOf(new(IndexDecoder).Decode)(`null`), jsonrt.ErrType, ""},
	} {
		wantError(t, c.err, c.sentinel, c.path)
	}
}

func TestRepairsAndOptions(t *testing.T) {
	const text = `{"Boxes":[{"SIZE":"2.5","tags":7}],"Int16s":[true,null],"ByName":{"a":1,"a":"b"},"Grid":3}`
	var d ContainersDecoder
	got, err := d.Decode([]byte(text))
	want := &Containers{Boxes: [2]Record{{Size: 2, Tags: []string{"7"}}}, Int16s: []int16{1}, ByName: map[string]string{"a": "b"}, Grid: [][]int{{3}}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, %v", got, err)
	}
	var repairs []string
	for _, r := range d.Repairs() {
		repairs = append(repairs, r.String())
	}
	if got, want := strings.Join(repairs, "\n"), `Boxes[0].size: key-case
Boxes[0].size: quoted-number
Boxes[0].size: fraction
Boxes[0].tags: value-for-array
Boxes[0].tags[0]: number-for-string
Int16s[0]: bool-for-integer
Int16s[1]: null-element
ByName.a: number-for-string
ByName.a: duplicate-key
Grid: value-for-array
Grid[0]: value-for-array`; got != want {
		t.Errorf("got repairs\n%s\nwant\n%s", got, want)
	}
	d.Options.Strict = true
	wantError(t, errorOf(d.Decode)(text), jsonrt.ErrStrict, "Boxes[0].size")
}

func TestStrictSeesNullsInMapsAndArrays(t *testing.T) {
	strict := errorOf((&ContainersDecoder{Options: jsonrt.Options{Strict: true}}).Decode)
	wantError(t, strict(`{"ByName":{"a":"b","a":null}}`), jsonrt.ErrStrict, "ByName.a")
	wantError(t, strict(`{"Pair":[null,1]}`), jsonrt.ErrStrict, "Pair[0]")
	if got, err := new(ContainersDecoder).Decode([]byte(`{"Pair":[null,1]}`)); err != nil || got.Pair != [2]int{0, 1} {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestCloneAndEqualOfPrivateValues(t *testing.T) {
	v := &Private{Mixed: Mixed{[]string{"a", "b"}}}
	v.Stamp.Time = time.Now()
	clone := v.Clone()
	if clone.Stamp.Time = v.Stamp.Round(0); !clone.Equal(v) || &clone.Mixed.words[0] == &v.Mixed.words[0] {
		t.Errorf("%+v is no equal, deep copy of %+v", clone, v)
	}
	if clone.Inbound.length++; clone.Equal(v) {
		t.Error("Equal misses what an unmarshaler sets")
	}
}

func TestLimits(t *testing.T) {
	tree, containers := errorOf(new(TreeDecoder).Decode), errorOf(new(ContainersDecoder).Decode)
	var keys strings.Builder
	for i := range 300_000 {
		keys.WriteString(`"` + big.NewInt(int64(i)).Text(36) + `":{},`)
	}
	for name, c := range map[string]struct{ err, sentinel error }{
		"pointers":      {tree(strings.Repeat(`{"Next":`, 1e5)), jsonrt.ErrTooDeep},
		"slices":        {tree(`{"Forest":` + strings.Repeat(`[`, 1e6)), jsonrt.ErrTooDeep},
		"one for many":  {tree(`{"Forest":1}`), jsonrt.ErrTooDeep},
		"maps":          {tree(strings.Repeat(`{"Named":{"a":`, 1e5)), jsonrt.ErrTooDeep},
		"any":           {containers(`{"Anys":` + strings.Repeat(`[{"a":`, 1e5)), jsonrt.ErrTooDeep},
		"many children": {tree(`{"Children":[` + strings.Repeat(`{},`, 1e6) + `{}]}`), jsonrt.ErrMemory},
		"many entries":  {tree(`{"Named":{` + keys.String() + `"":{}}}`), jsonrt.ErrMemory},
		"many maps":     {containers(`{"Anys":[` + strings.Repeat(`{"":0},`, 5e5) + `0]}`), jsonrt.ErrMemory},
	} {
		if !errors.Is(c.err, c.sentinel) {
			t.Errorf("%s: got %.200v, want %v", name, c.err, c.sentinel)
		}
	}
}

func TestEncodeErrors(t *testing.T) {
	failure := func(_ []byte, err error) error { return err }
	wantError(t, failure((&Containers{ByInt: map[int]float64{7: math.NaN()}}).AppendJSON(nil)), jsonrt.ErrRange, "ByInt.7")
	wantError(t, failure((&Scalars{Any: []any{func() {}}}).AppendJSON(nil)), jsonrt.ErrType, "Any[0]")
	wantError(t, failure((&Scalars{Number: "1,"}).AppendJSON(nil)), jsonrt.ErrSyntax, "Number")
	wantError(t, failure((&Scalars{Time: time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)}).AppendJSON(nil)), jsonrt.ErrRange, "Time")

	cycle, bag := new(Tree), map[string]any{}
	cycle.Next, bag["a"] = cycle, bag
	for _, err := range []error{failure(cycle.AppendJSON(nil)), failure((&Containers{Bag: bag}).AppendJSON(nil))} {
		if !errors.Is(err, jsonrt.ErrTooDeep) {
			t.Errorf("a cycle gives %.200v", err)
		}
	}
}

func TestNoAllocationOnceWarm(t *testing.T) {
	corpustest.NeedsReuse(t)
	var (
		scalars    ScalarsDecoder
		containers ContainersDecoder
		tree       TreeDecoder
		out        []byte
	)
	scalarsText := []byte(`{"Time":"2026-12-25T05:00:00.5+05:30","TimePtr":"2026-12-25T05:00:00Z","Bytes":"AQI=","Float32":0.1,"PtrPtr":1,"LabelPtr":"\n","Number":1}`)
	containersText := []byte(`{"Cube":[[[{"tags":["a"]}]]],"Records":[{},null],"Matrix":[["a"]],"Floats":[1e-9],"Raws":[{}]}`)
	treeText := []byte(`{"Children":[{"Children":[{},{}]},{"Next":{"Links":[{}]}}],"Forest":[[],[[]]]}`)
	allocs := testing.AllocsPerRun(10, func() {
		a, errA := scalars.Decode(scalarsText)
		b, errB := containers.Decode(containersText)
		c, errC := tree.Decode(treeText)
		if errA != nil || errB != nil || errC != nil {
			t.Fatal(errA, errB, errC)
		}
		out, _ = a.AppendJSON(out[:0])
		out, _ = b.AppendJSON(out)
		out, _ = c.AppendJSON(out)
	})
	if allocs != 0 {
		t.Errorf("%v allocations, want 0", allocs)
	}
}

func TestStreamOfAHugeArray(t *testing.T) {
	const n = 20000
	input := "[" + strings.Repeat(`{"id":"a","size":1},`, n-1) + `{"id":"a","size":1}]`
	d := RecordDecoder{Options: jsonrt.Options{MaxBytes: 100}}
	total := 0
	for record, err := range jsonrt.Stream(strings.NewReader(input), d.Decode, d.Options) {
		if err != nil {
			t.Fatal(err)
		}
		total += record.Value.Size
	}
	if total != n {
		t.Errorf("read %d records, want %d", total, n)
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		`{"Int8":-128,"Uint64":18446744073709551615,"Float32":1e-3,"Time":"2026-12-25T05:00:00.123-08:00","Bytes":"AQI=","Any":{"a":[1,"b",null]},"Number":1.0,"PtrPtr":1}`,
		`{"Grid":[[1],[]],"Pair":[1],"ByInt":{"-1":0.5},"Bag":{"é":true},"Records":[{"id":"a"},null],"Set":{"a":{}},"Times":["0001-01-01T00:00:00Z"]}`,
		`{"key":"a","KEY":"b","QuotedInt":"-1","QuotedText":"\"a\"","QuotedBool":"true","QuotedFloat":"1.5","a.b/c$%[é]":1}`,
		`{"ID":1,"Depth":["a"],"Shown":"b","record":{},"Named":"c","Next":{"Children":[{"Forest":[[]]}],"Links":[null]}}`,
	} {
		f.Add([]byte(seed))
	}
	var (
		scalars    ScalarsDecoder
		containers ContainersDecoder
		tagged     TaggedDecoder
		embedding  EmbeddingDecoder
		tree       TreeDecoder
	)
	f.Fuzz(func(t *testing.T, data []byte) {
		codecOf(scalars.Decode).fuzz(t, data, scalars.Repairs)
		codecOf(containers.Decode).fuzz(t, data, containers.Repairs)
		codecOf(tagged.Decode).fuzz(t, data, tagged.Repairs)
		codecOf(embedding.Decode).fuzz(t, data, embedding.Repairs)
		codecOf(tree.Decode).fuzz(t, data, tree.Repairs)
	})
}

// fuzz holds clean input to encoding/json, but for nulls, which count as absent here.
func (c codec[T]) fuzz(t *testing.T, data []byte, repairs func() []jsonrt.Repair) {
	got, err := c.decode(data)
	text := bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	if valid := json.Valid(text); err == nil && !valid || errors.Is(err, jsonrt.ErrSyntax) && valid {
		t.Fatalf("%T: got error %v, unlike json.Valid", got, err)
	}
	if err != nil {
		return
	}
	if want := new(T); repairs() == nil && !bytes.Contains(data, []byte("null")) {
		if err := json.Unmarshal(text, want); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf(" got %+v\nwant %+v (error %v)", got, want, err)
		}
	}
	if out, err := c.encode(c.clone(got), nil); err == nil && !json.Valid(out) {
		t.Fatalf("%T: wrote %s", got, out)
	}
}
