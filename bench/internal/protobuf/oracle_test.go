package protobuf

import (
	"bytes"
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/rtbench/rtbench/internal/jsontest"
	"github.com/rtbench/rtbench/internal/sample"
	"github.com/rtbench/rtbench/openrtb"
)

// A filler makes random messages, with ext in one form.
type filler struct {
	*rand.Rand
	skipped protoreflect.Name // the other form
	unknown bool              // whether to add unknown fields
	reached map[protoreflect.FullName]bool
}

func (g *filler) message(m protoreflect.Message, depth int) {
	name, fields := string(m.Descriptor().Name()), m.Descriptor().Fields()
	for _, i := range g.Perm(fields.Len()) {
		f := fields.Get(i)
		// JSON cannot tell a Value or a map entry that lacks a part from one where it is zero.
		needed := strings.HasSuffix(name, "Entry") || name == "Value"
		switch {
		case name == "Value" && (m.WhichOneof(f.ContainingOneof()) != nil || depth > 12 && f.Message() != nil):
			continue
		case f.Name() == g.skipped || !needed && g.IntN(3) == 0:
			continue
		case f.IsList():
			list := m.Mutable(f).List()
			for range 1 + g.IntN(2) {
				list.Append(g.value(f, list.NewElement(), depth))
			}
		default:
			m.Set(f, g.value(f, m.NewField(f), depth))
		}
		g.reached[f.FullName()] = true
	}
	if g.unknown && g.IntN(8) == 0 {
		m.SetUnknown(protowire.AppendVarint(protowire.AppendTag(nil, protowire.Number(2000+g.IntN(9)), protowire.VarintType), g.Uint64()))
	}
}

func (g *filler) value(f protoreflect.FieldDescriptor, zero protoreflect.Value, depth int) protoreflect.Value {
	n := int64(g.Uint64()) >> g.IntN(64)
	switch f.Kind() {
	case protoreflect.MessageKind:
		g.message(zero.Message(), depth+1)
		return zero
	case protoreflect.BoolKind:
		return protoreflect.ValueOf(n&1 == 0)
	case protoreflect.Int32Kind:
		if f.Name() == "null_value" {
			return zero
		}
		return protoreflect.ValueOf(int32(n))
	case protoreflect.Int64Kind:
		return protoreflect.ValueOf(n)
	case protoreflect.Fixed64Kind:
		return protoreflect.ValueOf(uint64(n))
	case protoreflect.DoubleKind:
		return protoreflect.ValueOf(math.Ldexp(float64(n), g.IntN(200)-150))
	case protoreflect.FloatKind:
		return protoreflect.ValueOf(float32(n) / 1000)
	}
	texts := []string{"", "a", "USD", "é\"\\\n\x00😀", strings.Repeat("x", g.IntN(200))}
	return protoreflect.ValueOf(texts[g.IntN(len(texts))])
}

func encode(doc document, google bool) ([]byte, error) {
	e := openrtb.ProtoEncoder{GoogleExt: google}
	if req, ok := doc.(*openrtb.BidRequest); ok {
		return e.AppendRequest(nil, req)
	}
	return e.AppendResponse(nil, doc.(*openrtb.BidResponse))
}

// checkWritten fails unless protobuf-go reads want in what rtbench writes for doc.
func checkWritten(t *testing.T, doc document, google bool, want proto.Message) {
	t.Helper()
	got := want.ProtoReflect().New().Interface()
	message, err := encode(doc, google)
	if err = errors.Join(err, proto.Unmarshal(message, got)); err != nil {
		t.Fatal(err)
	}
	if !proto.Equal(got, want) {
		t.Fatalf("Google %t: %v", google, firstDifference(got.ProtoReflect(), want.ProtoReflect()))
	}
}

// randomMessage returns the n'th message of a series that takes turns at kind, form and unknown fields.
func randomMessage(n int, reached map[protoreflect.FullName]bool) (c *Content, m proto.Message, g *filler) {
	g = &filler{rand.New(rand.NewPCG(1, uint64(n))), "google_ext", n&4 != 0, reached}
	if n&2 != 0 {
		g.skipped = "ext"
	}
	c = &Content{Responses: n&1 != 0}
	m = c.newMessage()
	g.message(m.ProtoReflect(), 0)
	return c, m, g
}

func TestEveryFieldSurvivesRtbench(t *testing.T) {
	reached := map[protoreflect.FullName]bool{}
	for n := range 800 {
		c, want, g := randomMessage(n, reached)
		google := g.skipped == "ext"
		if regs := want.ProtoReflect().Descriptor().Fields().ByName("regs"); google && regs != nil && want.ProtoReflect().Has(regs) {
			clearField(want.ProtoReflect().Mutable(regs).Message(), "gdpr") // it would be copied into ext
		}
		message, _ := proto.Marshal(want)
		doc, err := c.parse(message)
		if err != nil {
			t.Fatal(err)
		}
		if !g.unknown { // JSON has no place for those
			text, err := doc.AppendJSON(nil)
			if err == nil {
				doc, err = c.decodeJSON(&openrtb.Decoder{Options: openrtb.Options{Strict: true}}, text)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		checkWritten(t, doc, google, want)
	}

	messages := new(Content).newMessage().ProtoReflect().Descriptor().ParentFile().Messages()
	for i := range messages.Len() {
		for k := range messages.Get(i).Fields().Len() {
			if name := messages.Get(i).Fields().Get(k).FullName(); !reached[name] {
				t.Errorf("no message set %s", name)
			}
		}
	}
}

// Two messages in a row are one, which has the merge of both.
func TestMessagesMergeAsInProtobufGo(t *testing.T) {
	for n := range 64 {
		c, first, _ := randomMessage(n, map[protoreflect.FullName]bool{})
		_, second, _ := randomMessage(n+1000, map[protoreflect.FullName]bool{})
		message, _ := proto.Marshal(first)
		message, _ = proto.MarshalOptions{}.MarshalAppend(message, second)
		if !agreeWithProtobufGo(t, c, message) {
			t.Fatal("rtbench refuses a merge")
		}
	}
}

var overflowTag = protowire.AppendTag(nil, 17382, protowire.BytesType)

// agreeWithProtobufGo compares the two on any input, and reports whether rtbench took it.
func agreeWithProtobufGo(t *testing.T, c *Content, data []byte) bool {
	defer func() {
		if t.Failed() && len(data) < 4000 {
			t.Logf("the input was %x", data)
		}
	}()
	var d openrtb.Decoder
	theirs := c.newMessage()
	theirErr := proto.Unmarshal(data, theirs)
	doc, err := c.decode(&d, data)
	var hasOverflow, hasIAB, hasGoogle, reworded bool
	eachMessage(theirs.ProtoReflect(), func(m protoreflect.Message) {
		has := func(name protoreflect.Name) bool {
			f := m.Descriptor().Fields().ByName(name)
			return f != nil && m.Has(f)
		}
		name := string(m.Descriptor().Name())
		hasOverflow = hasOverflow || bytes.Contains(m.GetUnknown(), overflowTag)
		hasIAB, hasGoogle = hasIAB || has("ext"), hasGoogle || has("google_ext")
		reworded = reworded || name == "Value" || strings.HasSuffix(name, "Entry")
	})

	if err != nil {
		e, ok := errors.AsType[*openrtb.Error](err)
		switch {
		case !ok || e.Offset < 0 || e.Offset > len(data):
			t.Fatalf("bad error %#v", err)
		case theirErr == nil && errors.Is(err, openrtb.ErrSyntax) && !hasOverflow && !bytes.Contains(data, overflowTag[1:]):
			// Our other errors are a wrong wire type, which it takes for an unknown field, NaN and the limits.
			t.Fatalf("protobuf-go takes what gives %v", err)
		}
		return false
	}
	if theirErr != nil {
		t.Fatalf("rtbench takes what gives %v", theirErr)
	}
	text, err := doc.AppendJSON(nil)
	if err != nil {
		t.Fatal(err)
	}

	// What protobuf-go writes has been merged by its rules, and what we write has been through ours.
	merged, _ := proto.Marshal(theirs)
	ours, err := doc.AppendProto(nil)
	if err != nil {
		t.Fatal(err)
	}
	for name, message := range map[string][]byte{"protobuf-go": merged, "rtbench": ours} {
		again, err := c.parse(message)
		if err != nil {
			t.Fatalf("after %s: %v", name, err)
		}
		if got, _ := again.AppendJSON(nil); !jsontest.Equivalent(got, text) {
			t.Fatalf("after %s:\n%s\nbefore:\n%s", name, got, text)
		}
	}
	req, _ := doc.(*openrtb.BidRequest)
	copiesGDPR := hasGoogle && req != nil && req.Regs != nil && req.Regs.GDPR != nil
	if !hasOverflow && (!hasIAB || !hasGoogle) && !reworded && !copiesGDPR && d.Repairs() == nil {
		checkWritten(t, doc, hasGoogle, theirs)
	}
	return true
}

type seed struct {
	response bool
	message  []byte
}

// seeds returns realistic documents, and single fields of random ones, which are small enough to mutate well.
func seeds(tb testing.TB) (all []seed) {
	for kind, docs := range [][][]byte{sample.Requests(1, 4), sample.Responses(1, 4)} {
		c, err := NewContent(docs, kind == 1, true)
		if err != nil {
			tb.Fatal(err)
		}
		for _, message := range c.Messages {
			all = append(all, seed{c.Responses, message})
		}
	}
	for n := range 24 {
		c, m, _ := randomMessage(n, map[protoreflect.FullName]bool{})
		for rest, _ := (proto.MarshalOptions{Deterministic: true}).Marshal(m); len(rest) != 0; {
			_, _, size := protowire.ConsumeField(rest)
			if size > 16 && size < 3000 {
				all = append(all, seed{c.Responses, slices.Clone(rest[:size])})
			}
			rest = rest[size:]
		}
	}
	return all
}

var mutations = flag.Int("mutations", 2000, "how many damaged messages to compare with protobuf-go")

func TestDamagedMessages(t *testing.T) {
	all, random := seeds(t), rand.New(rand.NewPCG(2, 0))
	taken := 0
	for range *mutations {
		s := all[random.IntN(len(all))]
		data := slices.Clone(s.message)
		if other := all[random.IntN(len(all))]; other.response == s.response && random.IntN(2) == 0 {
			data = append(data, other.message...)
		}
		for range 1 + random.IntN(3) {
			data[random.IntN(len(data))] ^= 1 << random.IntN(8)
		}
		if agreeWithProtobufGo(t, &Content{Responses: s.response}, data) {
			taken++
		}
	}
	if taken == 0 || taken == *mutations {
		t.Errorf("rtbench took %d of %d", taken, *mutations)
	}
}

func FuzzAgainstProtobufGo(f *testing.F) {
	for _, s := range seeds(f) {
		f.Add(s.response, s.message)
	}
	f.Fuzz(func(t *testing.T, response bool, data []byte) {
		agreeWithProtobufGo(t, &Content{Responses: response}, data)
	})
}
