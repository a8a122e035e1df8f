package openrtb_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rtbench/rtbench/internal/corpustest"
	"github.com/rtbench/rtbench/internal/jsontest"
	"github.com/rtbench/rtbench/openrtb"
)

func TestProtoCorpusDecodesToItsTwins(t *testing.T) {
	for name, response := range map[string]bool{"requests": false, "responses": true} {
		twins := corpustest.Lines(t, "corpus/proto/"+name+".jsonl")
		var d openrtb.Decoder
		for i, message := range sharedMessages(t, "corpus/proto/"+name+".pb") {
			doc, err := decodeProto(&d, response, message)
			if err != nil {
				t.Fatalf("%s %d: %v", name, i, err)
			}
			wantJSON(t, doc, string(twins[i]))
			if again := encodeProto(t, new(openrtb.ProtoEncoder), nil, doc); len(again) != len(message) {
				t.Fatalf("%s %d: wrote\n%x for\n%x", name, i, again, message)
			}
		}
	}
}

// checkThroughProto fails if doc changes on its way through either form of protobuf.
func checkThroughProto(tb testing.TB, d *openrtb.Decoder, doc document) {
	req, isRequest := doc.(*openrtb.BidRequest)
	for _, google := range []bool{false, true} {
		if google && isRequest && req.Regs != nil {
			req.Regs.GDPR = nil // it would be copied into ext
		}
		message := encodeProto(tb, &openrtb.ProtoEncoder{GoogleExt: google}, nil, doc)
		dropEmptyArrays(doc)
		got, err := decodeProto(d, !isRequest, message)
		if err != nil {
			tb.Fatalf("%v\n%s", err, mustEncode(tb, doc))
		}
		if !equalDocuments(got, doc) || !jsontest.Equivalent(mustEncode(tb, got), mustEncode(tb, doc)) {
			tb.Fatalf("Google %t: got\n%s\nwant\n%s", google, mustEncode(tb, got), mustEncode(tb, doc))
		}
	}
}

func TestJSONSurvivesProto(t *testing.T) {
	for _, c := range cleanCorpora {
		t.Run(c.name, func(t *testing.T) {
			var from, back openrtb.Decoder
			docs := c.docs(t)
			for i := 0; i < len(docs); i += 1 + len(docs)/100 {
				doc, err := decodeDocument(&from, c.response, docs[i])
				if err != nil {
					t.Fatal(err)
				}
				checkThroughProto(t, &back, doc)
			}
		})
	}
}

// These are the values that the JSON properties show to reach every field.
func TestAnyValueSurvivesProto(t *testing.T) {
	d := openrtb.Decoder{Options: openrtb.Options{Strict: true}}
	jsontest.Check(t, func(rt *rapid.T) { checkThroughProto(t, &d, jsontest.Value[openrtb.BidRequest](rt)) })
	jsontest.Check(t, func(rt *rapid.T) { checkThroughProto(t, &d, jsontest.Value[openrtb.BidResponse](rt)) })
}

func TestOverflow(t *testing.T) {
	deep := strings.Repeat("[", 60) + strings.Repeat("]", 60)
	for _, c := range []struct {
		text, kept string // kept is what other readers see
		omitted    string
	}{
		{`{"id":"","at":0,"test":0,"site":{"page":""},"ext":{}}`, "", ""},
		{`{"site":{"id":"s"},"app":{"paid":2},"dooh":{}}`, `{"site":{"id":"s"}}`, "app dooh"},
		{`{"test":2,"allimps":-1,"imp":[{},{"x.y":1,"secure":1}]}`, `{"imp":[{},{"secure":1}]}`, `imp[1]["x.y"] allimps test`},
		{`{"app":{"content":{"realtime":1,"firstbroadcast":0,"data":[{"cids":["a","b"]}]}}}`, `{"app":{"content":{"data":[{}]}}}`,
			"app.content.data[0].cids app.content.realtime app.content.firstbroadcast"},
		{`{"ext":{"a":1,"b":{}},"user":{"ext":[1]}}`, `{"user":{}}`, "user.ext ext.a ext.b"},
		{`{"imp":[{"ext":{"a":1,"gpid":"g\n","tid":5,"skadn":{"versions":[],"version":"2"}}}]}`, `{"imp":[{"ext":{"gpid":"g\n","skadn":{"version":"2"}}}]}`,
			"imp[0].ext.skadn.versions imp[0].ext.a imp[0].ext.tid"},
		{`{"regs":{"ext":{"gdpr":true,"s22580":"0"}}}`, `{"regs":{"ext":{"gdpr":1,"s22580":0}}}`, ""},
		{`{"regs":{"ext":{"gdpr":1.0,"s22580":"true","dsa":{"pubrender":100.00,"datatopub":1.50}}}}`,
			`{"regs":{"ext":{"gdpr":1,"s22580":1,"dsa":{"pubrender":100}}}}`, "regs.ext.dsa.datatopub"},
		{`{"regs":{"ext":{"gdpr":0,"gdpr":1}}}`, `{"regs":{}}`, "regs.ext.gdpr regs.ext.gdpr"},
		{`{"regs":{"ext":{"a":0,"gpc":"0","gdpr":true,"gpc":"1","us_privacy":"1YNN"}}}`, `{"regs":{"ext":{"gdpr":1,"us_privacy":"1YNN"}}}`,
			"regs.ext.a regs.ext.gpc regs.ext.gpc"},
		{`{"imp":[{"banner":{"wmax":3,"hmax":"4","hmin":0.5}}]}`, `{"imp":[{"banner":{"wmax":3,"hmax":4}}]}`, "imp[0].banner.hmin"},
		{`{"imp":[{"native":{"request":"r","request_native":{"layout":1,"assets":[{"title":{},"img":{}},{"video":{"w":1}}]}}}]}`,
			`{"imp":[{"native":{"request_native":{"layout":1,"assets":[{"title":{}},{"video":{"w":1}}]}}}]}`,
			"imp[0].native.request_native.assets[0].img imp[0].native.request"},
		{`{"imp":[{"native":{"request":"r","request_native":"text"}}]}`, `{"imp":[{"native":{"request":"r"}}]}`, "imp[0].native.request_native"},
		{`{"seatbid":[{}],"ext":{"igi":[{"igb":[{"pbs":{"a":[1,null,true,"s",{},[]]},"ps":{"k":0.5}}]}]}}`, "", ""},
		{`{"seatbid":[{}],"ext":{"igi":[{"igs":[{"config":` + deep + `}]}]}}`, `{"seatbid":[{}],"ext":{"igi":[{"igs":[{}]}]}}`, "ext.igi[0].igs[0].config"},
	} {
		var d openrtb.Decoder
		response := strings.Contains(c.text, "seatbid")
		doc, err := decodeDocument(new(openrtb.Decoder), response, []byte(c.text))
		if err != nil {
			t.Fatal(err)
		}
		checkThroughProto(t, &d, doc)

		e := openrtb.ProtoEncoder{OmitOverflow: true}
		message := encodeProto(t, &e, []byte("before"), doc)
		if got := strings.Join(e.Omitted(), " "); got != c.omitted || bytes.Contains(message, wireTag(overflowNumber, 2)) {
			t.Errorf("%s: omitted %q, want %q", c.text, got, c.omitted)
		}
		if doc, err = decodeProto(&d, response, bytes.TrimPrefix(message, []byte("before"))); err != nil {
			t.Fatal(err)
		}
		if c.kept == "" {
			c.kept = c.text
		}
		wantJSON(t, doc, c.kept)
	}
}

func TestAnEditedFieldOverrulesItsOldSpelling(t *testing.T) {
	spellings := wireMessage(overflowNumber, wireText(5, `{"gdpr":false,"s22580":"1"}`))
	for want, fields := range map[string]wire{
		`{"gdpr":false,"s22580":"1"}`: wires(wireInt(1, 0), wireInt(5, 1), spellings),
		`{"gdpr":1,"s22580":"1"}`:     wires(wireInt(1, 0), wireInt(5, 1), spellings, wireInt(1, 1)),
		`{"gdpr":false}`:              wires(wireInt(1, 0), spellings),
		`{}`:                          spellings,
	} {
		wantJSON(t, mustParseProto(t, wireMessage(14, wireMessage(99, fields))), `{"regs":{"ext":`+want+`}}`)
	}
}

func TestProtobufRules(t *testing.T) {
	site := func(fields ...wire) wire { return wireMessage(3, fields...) }
	regs := func(fields ...wire) wire { return wireMessage(14, fields...) }
	native := func(fields ...wire) wire { return wireMessage(2, wireMessage(13, fields...)) }
	for want, message := range map[string]wire{
		`{}`:                           nil,
		`{"id":"b","at":2}`:            wires(wireText(1, "a"), wireInt(7, 1), wireText(1, "b"), wireInt(7, 2)),
		`{"at":-1,"tmax":-2,"test":1}`: wires(wireInt(7, -1), wireInt(8, math.MaxUint32-1), wireInt(15, 1<<40)),
		`{"at":5}`:                     {0xb8, 0x80, 0x00, 0x85, 0x80, 0x00},
		`{"id":"g"}`:                   wires(wireGroup(77, wireText(1, "no"), wireGroup(2)), wireText(1, "g")),

		`{"regs":{"gpp_sid":[1,300,2,3]}}`:           regs(wireInt(3, 1), wireText(3, "\xac\x02\x02"), wireText(3, ""), wireInt(3, 3)),
		`{"regs":{"gpp_sid":[1,2],"coppa":0}}`:       regs(wireInt(3, 1), wireInt(1, 0), wireInt(3, 2)),
		`{"cur":["a","c"],"bcat":["b","d"]}`:         wires(wireText(11, "a"), wireText(12, "b"), wireText(11, "c"), wireText(12, "d")),
		`{"site":{"id":"2","cat":["a","b"]}}`:        wires(site(wireText(1, "1"), wireText(4, "a")), site(), site(wireText(4, "b"), wireText(1, "2"))),
		`{"app":{}}`:                                 wires(site(wireText(1, "1")), wireMessage(4)),
		`{"site":{"name":"n"}}`:                      wires(site(wireText(1, "1")), wireMessage(22), site(wireText(2, "n"))),
		`{"imp":[{"native":{"request":"r"}}]}`:       native(wireMessage(50), wireText(1, "r")),
		`{"imp":[{"native":{"request_native":{}}}]}`: native(wireText(1, "r"), wireMessage(50)),
		`{"regs":{"ext":{"gdpr":0,"gpc":"1"}}}`:      wires(regs(wireMessage(99, wireInt(1, 1), wireText(3, "1"))), regs(wireMessage(99, wireInt(1, 0)))),
	} {
		wantJSON(t, mustParseProto(t, message), want)
	}
}

func TestBothFormsOfExt(t *testing.T) {
	imp := wireMessage(2, wireMessage(1009, wireInt(1, 1<<53+1), wireFixed(2, math.MaxUint64), wireInt(7, 1)))
	message := wires(imp, wireMessage(6, wireMessage(1007, wireText(2, "CPabc"))), wireMessage(14, wireMessage(1001, wireInt(1, 1))))
	req := mustParseProto(t, message)
	const want = `{"billing_id":[9007199254740993],"publisher_settings_list_id":[18446744073709551615],"is_rewarded_inventory":1}`
	if applies, known, err := req.GDPR(); string(req.Imp[0].Ext) != want || !applies || !known || err != nil {
		t.Errorf("got %s, and GDPR %t, %t, %v", req.Imp[0].Ext, applies, known, err)
	}
	google := &openrtb.ProtoEncoder{GoogleExt: true}
	if got := encodeProto(t, google, nil, req); !bytes.Equal(got, message) {
		t.Errorf("wrote %x, want %x", got, message)
	}
	if got := encodeProto(t, new(openrtb.ProtoEncoder), nil, req); !bytes.HasSuffix(got, wireMessage(14, wireMessage(99, wireInt(1, 1)))) {
		t.Errorf("no GDPR flag of the IAB's in %x", got)
	}

	req = mustParseProto(t, wireMessage(14, wireMessage(1001, wireInt(1, 1), wireInt(2, 0)), wireMessage(99, wireInt(1, 1), wireText(3, "1"))))
	if got := string(req.Regs.Ext); got != `{"gpc":"1","gdpr":1,"lgpd":0}` {
		t.Errorf("both forms at once give %s", got)
	}

	req = mustParse(t, `{"regs":{"gdpr":1}}`)
	if got := encodeProto(t, google, nil, req); !bytes.Contains(got, wireMessage(1001, wireInt(1, 1))) || req.Regs.Ext != nil {
		t.Errorf("regs.gdpr gives %x, and leaves ext %s", got, req.Regs.Ext)
	}
}

func TestUnknownWireFields(t *testing.T) {
	unknown := []wire{wireText(5000, "top"), wireGroup(60, wireInt(1, 2)), wireText(300, "ext"), wireText(301, "element"), wireText(302, "asset")}
	message := wires(unknown[0],
		wireMessage(2, wireMessage(13, wireMessage(50, wireText(1, "1.2"), wireMessage(6, wireInt(1, 7), unknown[4])))),
		wireMessage(3, wireMessage(12, unknown[1])),
		wireMessage(1018, unknown[2], wireMessage(1), wireMessage(1, wireText(1, "r"), unknown[3]), wireText(2, "q")))
	const want = `{"imp":[{"native":{"request_native":{"ver":"1.2","assets":[{"id":7}]}}}],"site":{"content":{}},
		"ext":{"bid_feedback":[{},{"request_id":"r"}],"google_query_id":"q"}}`
	survivors := func(req *openrtb.BidRequest, google bool) (n int) {
		out := encodeProto(t, &openrtb.ProtoEncoder{GoogleExt: google}, nil, req)
		wantJSON(t, mustParseProto(t, out), string(mustEncode(t, req)))
		for _, field := range unknown {
			n += bytes.Count(out, field)
		}
		return n
	}

	req := mustParseProto(t, message)
	wantJSON(t, req, want)
	if got := []int{survivors(req, false), survivors(req, true), survivors(req.Clone(), false)}; !slices.Equal(got, []int{5, 5, 5}) {
		t.Errorf("%v survive", got)
	}
	if req.Ext, _ = openrtb.SetExt(req.Ext, "google_query_id", "edited"); survivors(req, true) != 5 {
		t.Error("an edit beside them drops some")
	}
	if req.Ext, _ = openrtb.DeleteExt(req.Ext, "bid_feedback"); survivors(req, true) != 4 {
		t.Error("the one inside a deleted member stays")
	}

	redacted := mustParseProto(t, message)
	if err := openrtb.RedactRequest(redacted, openrtb.SharingRedactPolicy()); err != nil || survivors(redacted, true) != 0 {
		t.Errorf("some survive redaction, or %v", err)
	}
	d := openrtb.Decoder{Options: openrtb.Options{DiscardUnknown: true}}
	if req, err := d.RequestProto(message); err != nil || survivors(req, true) != 0 {
		t.Errorf("some survive DiscardUnknown, or %v", err)
	}
}

func TestProtoAllocatesNothing(t *testing.T) {
	corpustest.NeedsReuse(t)
	for _, c := range cleanCorpora[:4] {
		var d openrtb.Decoder
		var e openrtb.ProtoEncoder
		messages, out := protoOf(t, c), make([]byte, 0, 1<<20)
		trip := func() {
			for _, message := range messages {
				doc, _ := decodeProto(&d, c.response, message)
				encodeProto(t, &e, out, doc)
			}
		}
		if trip(); testing.AllocsPerRun(3, trip) != 0 {
			t.Errorf("%s allocates", c.name)
		}
	}
}

func TestParseProtoOwnsItsResult(t *testing.T) {
	messages := protoOf(t, cleanCorpora[0])[:20]
	messages = append(messages, wires(messages[0], messages[1], wireText(900, "unknown")))
	for _, message := range messages {
		input := bytes.Clone(message)
		req := mustParseProto(t, input)
		want := encodeProto(t, new(openrtb.ProtoEncoder), nil, req)
		clear(input)
		mustParseProto(t, messages[2])
		mustParse(t, `{"id":"`+strings.Repeat("x", 4000)+`"}`)
		if !bytes.Equal(encodeProto(t, new(openrtb.ProtoEncoder), nil, req), want) {
			t.Fatal("a later call changed the result")
		}
	}
}

func BenchmarkProto(b *testing.B) {
	run := func(name string, response bool, texts, messages [][]byte) {
		var d openrtb.Decoder
		var e openrtb.ProtoEncoder
		docs, out := make([]document, len(messages)), make([]byte, 0, 1<<20)
		for i := range messages {
			if response {
				docs[i], _ = openrtb.ParseResponseProto(messages[i])
			} else {
				docs[i], _ = openrtb.ParseProto(messages[i])
			}
		}
		for _, job := range []struct {
			name string
			do   func(i int)
		}{
			{"decode", func(i int) { _, _ = decodeProto(&d, response, messages[i]) }},
			{"decodeJSON", func(i int) { _, _ = decodeDocument(&d, response, texts[i]) }},
			{"encode", func(i int) { encodeProto(b, &e, out, docs[i]) }},
			{"encodeJSON", func(i int) { _, _ = docs[i].AppendJSON(out) }},
		} {
			b.Run(name+"/"+job.name, func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					job.do(i % len(messages))
				}
			})
		}
	}
	for _, c := range cleanCorpora[4:] {
		run(c.name, c.response, c.docs(b), protoOf(b, c))
	}
	for _, name := range []string{"requests", "responses"} {
		run("proto-"+name, name == "responses", corpustest.Lines(b, "corpus/proto/"+name+".jsonl"), sharedMessages(b, "corpus/proto/"+name+".pb"))
	}
}
