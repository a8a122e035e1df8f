package openrtb_test

import (
	"bytes"
	"errors"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/rtbench/rtbench/internal/corpustest"
	"github.com/rtbench/rtbench/openrtb"
)

func TestProtoErrors(t *testing.T) {
	banner := func(fields ...wire) wire { return wires(wireMessage(2), wireMessage(2, wireMessage(2, fields...))) }
	overflow := func(number int, text string) wire { return wireMessage(overflowNumber, wireText(number, text)) }
	tooLong := append(bytes.Repeat([]byte{0x80}, 10), 0)
	for _, c := range []struct {
		message wire
		cause   error
		path    string
		offset  int
	}{
		{wireText(1, "abc")[:4], openrtb.ErrSyntax, "id", 0},
		{wires(wireInt(7, 1), wire{0x80}), openrtb.ErrSyntax, "", 2},
		{wire{0, 0}, openrtb.ErrSyntax, "", 0},
		{wires(wireTag(1<<29, 0), wire{1}), openrtb.ErrSyntax, "", 0},
		{wireTag(70, 6), openrtb.ErrSyntax, "", 0},
		{wireTag(70, 4), openrtb.ErrSyntax, "", 0},
		{wires(wireTag(70, 3), wireTag(71, 4)), openrtb.ErrSyntax, "", 0},
		{wires(wireTag(1, 2), bytes.Repeat([]byte{0xff}, 9), wire{1}), openrtb.ErrSyntax, "id", 0},
		{banner(wireTag(1, 0), tooLong), openrtb.ErrSyntax, "imp[1].banner.w", 6},
		{banner(wireTag(1, 0), bytes.Repeat([]byte{0xff}, 9), wire{2}), openrtb.ErrSyntax, "imp[1].banner.w", 6},
		{wires(banner(wireTag(1, 0)), wireInt(7, 1)), openrtb.ErrSyntax, "imp[1].banner.w", 6},
		{wires(banner(wireText(7, "a"), wire{7<<3 | 2, 2, 'b'}), wireInt(7, 1)), openrtb.ErrSyntax, "imp[1].banner.mimes[1]", 9},
		{banner(wireText(6, "\x01\x80")), openrtb.ErrSyntax, "imp[1].banner.battr", 6},
		{banner(wireText(1, "wide")), openrtb.ErrType, "imp[1].banner.w", 6},
		{banner(wireText(11, "wide")), openrtb.ErrType, "imp[1].banner.wmax", 6},
		{banner(wireInt(99, 1)), openrtb.ErrType, "imp[1].banner.ext", 6},
		{wireInt(3, 1), openrtb.ErrType, "site", 0},
		{wireGroup(3), openrtb.ErrType, "site", 0},
		{wireMessage(14, wireMessage(1001, wireText(1, "1"))), openrtb.ErrType, "regs.ext.gdpr", 5},
		{wireMessage(2, wireDouble(8, math.NaN())), openrtb.ErrRange, "imp[0].bidfloor", 2},
		{wires(wireMessage(3), wireMessage(3), wireMessage(2, wireDouble(8, math.Inf(1)))), openrtb.ErrRange, "imp[0].bidfloor", 6},
		{wires(wireMessage(3), wireMessage(3, wireInt(1, 1)), wireMessage(4)), openrtb.ErrType, "site.id", 4},
		{overflow(2, `{"a":}`), openrtb.ErrSyntax, "ext.a", 11},
		{overflow(3, `[]`), openrtb.ErrType, "", 4},
		{wireMessage(5, overflow(3, `{"IP":"192.0.2.1"}`)), openrtb.ErrType, "device", 6},
		{overflow(1, string(overflow(1, ""))), openrtb.ErrSyntax, "", 6},
	} {
		req, err := openrtb.ParseProto(c.message)
		if offset := wantError(t, err, c.cause, c.path); offset != c.offset || req != nil {
			t.Errorf("%x: %v, want offset %d", c.message, err, c.offset)
		}
	}
	if _, err := openrtb.ParseProto([]byte{0x0a, 3}); err.Error() != "id: invalid protobuf: want 3 bytes, found 0 before the end of the message (offset 0)" {
		t.Errorf("the message is %q", err)
	}
}

func TestProtoRepairsInvalidUnicode(t *testing.T) {
	message := wires(wireText(1, "é"), wireText(11, "a"), wireText(11, "b\xff"), wireMessage(6, wireMessage(99, wireText(1, "\xc3"))))
	var d openrtb.Decoder
	req, err := d.RequestProto(message)
	if err != nil {
		t.Fatal(err)
	}
	if r := d.Repairs(); req.Cur[1] != "b\ufffd" || len(r) != 2 || r[0].String() != "cur[1]: invalid-unicode" || r[1].Path != "user.ext.consent" {
		t.Errorf("got %q after %v", req.Cur, r)
	}
	d.Options.Strict = true
	_, err = d.RequestProto(message)
	wantError(t, err, openrtb.ErrStrict, "cur[1]")

	for n := range 140 {
		for _, at := range []int{0, n / 2, n} {
			id := strings.Repeat("x", at) + "\x80" + strings.Repeat("x", n-at)
			want := strings.ToValidUTF8(id, "\ufffd")
			out, _ := (&openrtb.BidRequest{ID: id}).AppendProto(make([]byte, 0, 512))
			if !bytes.Equal(out, wireText(1, want)) || mustParseProto(t, wireText(1, id)).ID != want {
				t.Fatalf("%q is not repaired", id)
			}
		}
	}
}

func TestProtoLimits(t *testing.T) {
	groups := wires(bytes.Repeat(wireTag(70, 3), 200), bytes.Repeat(wireTag(70, 4), 200))
	format := wireMessage(2, wireMessage(2, wireMessage(15)))
	for _, c := range []struct {
		opts    openrtb.Options
		message wire
		cause   error
	}{
		{openrtb.Options{MaxBytes: 6}, format, nil},
		{openrtb.Options{MaxBytes: 5}, format, openrtb.ErrTooLarge},
		{openrtb.Options{MaxDepth: 4}, format, nil},
		{openrtb.Options{MaxDepth: 3}, format, openrtb.ErrTooDeep},
		{openrtb.Options{MaxDepth: 201}, groups, nil},
		{openrtb.Options{MaxDepth: 200}, groups, openrtb.ErrTooDeep},
		{openrtb.Options{MaxDepth: 3}, wireMessage(overflowNumber, wireText(2, `[["[["]]`)), nil},
		{openrtb.Options{MaxDepth: 3}, wireMessage(overflowNumber, wireText(2, `[[[]]]`)), openrtb.ErrTooDeep},
		{openrtb.Options{MaxMemory: 2000}, bytes.Repeat(wireMessage(2), 20), openrtb.ErrMemory},
	} {
		var d openrtb.Decoder
		for range 2 { // a warm decoder must decide as a new one does
			d.Options = c.opts
			if _, err := d.RequestProto(c.message); !errors.Is(err, c.cause) {
				t.Errorf("%+v: got %v, want %v", c.opts, err, c.cause)
			}
			d.Options = openrtb.Options{}
			_, _ = d.RequestProto(c.message)
		}
	}
}

func TestProtoBombsStayBounded(t *testing.T) {
	corpustest.NeedsReuse(t)
	fill := func(fields ...wire) wire {
		unit := wires(fields...)
		return bytes.Repeat(unit, (openrtb.DefaultMaxBytes-64)/len(unit))
	}
	for name, message := range map[string]wire{
		"impressions":    fill(wireMessage(2)),
		"woven lists":    fill(wireText(11, ""), wireText(12, "")),
		"merged parts":   fill(wireMessage(3, wireMessage(11, wireText(1, "")))),
		"packed list":    wireMessage(14, wireText(3, string(fill(wire{1})))),
		"ext that grows": wireMessage(1018, fill(wireMessage(1, wireInt(15, 1)))),
		"escapes in ext": wireMessage(1018, wireText(2, string(fill(wire{1})))),
		"bad bytes":      wireText(1, string(fill(wire{0xff}))),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := new(openrtb.Decoder).RequestProto(message)
		runtime.ReadMemStats(&after)
		if taken := (after.TotalAlloc - before.TotalAlloc) >> 20; taken >= 64 || err != nil && !errors.Is(err, openrtb.ErrMemory) {
			t.Errorf("%s: took %d MiB, with the error %v", name, taken, err)
		}
	}
}

func TestAppendProtoErrors(t *testing.T) {
	for _, c := range []struct {
		imp   openrtb.Imp
		cause error
		path  string
	}{
		{openrtb.Imp{BidFloor: new(math.Inf(1))}, openrtb.ErrRange, "imp[1].bidfloor"},
		{openrtb.Imp{Ext: []byte(`{"a":`)}, openrtb.ErrSyntax, "imp[1].ext.a"},
		{openrtb.Imp{Native: &openrtb.Native{RequestNative: []byte(`{`)}}, openrtb.ErrSyntax, "imp[1].native.request_native"},
		{openrtb.Imp{Unknown: []byte(`[1]`)}, openrtb.ErrType, "imp[1]"},
		{openrtb.Imp{Unknown: []byte(`{"bidfloor":0}`)}, openrtb.ErrType, "imp[1]"},
		{openrtb.Imp{UnknownProto: new("\x80")}, openrtb.ErrSyntax, "imp[1]"},
		{openrtb.Imp{UnknownProto: new(string(wireDouble(8, 0)))}, openrtb.ErrType, "imp[1]"},
	} {
		out, err := (&openrtb.BidRequest{Imp: []openrtb.Imp{{}, c.imp}}).AppendProto([]byte("before"))
		if offset := wantError(t, err, c.cause, c.path); offset != -1 || string(out) != "before" {
			t.Errorf("%v leaves %q", err, out)
		}
	}
}

func TestGoogleGetsTheGDPRFlagOrAnError(t *testing.T) {
	e := openrtb.ProtoEncoder{GoogleExt: true}
	for ext, cause := range map[string]error{
		"\nnull": nil, `[]`: nil, `{"lgpd":0,"lgpd":1}`: nil, `""`: openrtb.ErrType, `[1]`: openrtb.ErrType, `{`: openrtb.ErrSyntax,
	} {
		out, err := e.AppendRequest(nil, &openrtb.BidRequest{Regs: &openrtb.Regs{GDPR: new(1), Ext: []byte(ext)}})
		if cause != nil {
			wantError(t, err, cause, "regs.ext")
		} else if _, fields, _ := bytes.Cut(out, wireTag(1001, 2)); err != nil || !bytes.HasPrefix(fields[1:], wireInt(1, 1)) {
			t.Errorf("%s: wrote %x, %v", ext, out, err)
		}
	}
}
