package rtbhttp_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/rtbench/rtbench/internal/sample"
	"github.com/rtbench/rtbench/openrtb"
	"github.com/rtbench/rtbench/rtbhttp"
)

// strictRules change something in nearly every request.
var strictRules = rtbhttp.Rules{
	Default: rtbhttp.Rule{
		MinFloor:          &rtbhttp.Floor{CPM: 3, Currency: "EUR"},
		MinDealFloor:      &rtbhttp.Floor{CPM: 9},
		BlockedCategories: categories{1: {"IAB25", "IAB7-39"}},
		BlockedDomains:    []string{"a.example", `"quoted"`},
		BlockedBundles:    []string{"123"},
	},
	Rates: map[string]float64{"EUR": 0.9},
}

// A request that needs a repair is encoded anew, which makes it the oracle for
// the same request without that fault, whose edits are spliced in.
func TestSplicingSaysWhatEncodingSays(t *testing.T) {
	const imp = `{"id":"r1","imp":[{"id":"1","banner":{"w":1,"h":1},`
	texts := []string{
		imp + `"bidfloor":null,"bidfloorcur":null,"pmp":null,"video":null}],"bcat":null,"badv":[],"bapp":[ ],"cattax":null,"ext":null}`,
		imp + `"bidfl\u006for":0,"bidfloorcur":"JPY"}],"b\u0063at":["x"],"\u0074max":500,"ext":[]}`,
		imp + `"BIDFLOOR":null}],"BADV":null,"Ext":null}`,
		imp + `"bidfloor":null,"bidfloor":0}],"badv":null,"badv":[],"tmax":null,"tmax":50}`,
		imp + `"deals":[{"bidfloor":0}],"durfloors":[{}],"ext":{"bidfloor":0}}],"cattax":2,"ext":{"a":"}","RTBENCH":1, "b":2}}`,
		imp + `"audio":{"mimes":["a"],"bidfloor":0,"durfloors":[{"maxdur":5}, {"mindur":6,"bidfloor":1e30}]}}],"acat":["IAB25","IAB7"]}`,
		imp + `"pmp":{"deals":[{"id":"a"},{"id":"b","durfloors":[{"maxdur":5,"bidfloor":1}]},{"id":"c","bidfloorcur":"JPY"}]}}]}`,
	}
	for i, text := range sample.Requests(2, 200) {
		var indented bytes.Buffer
		if err := json.Indent(&indented, text, "", "\t"); i%4 == 0 && err == nil {
			text = indented.Bytes()
		}
		texts = append(texts, string(text))
	}

	config := rtbhttp.ProxyConfig{Rules: strictRules, Scorer: constantScore(0.5)}
	synctest.Test(t, func(t *testing.T) {
		for _, text := range texts {
			spliced, res := forward(t, config, text)
			encoded, _ := forward(t, config, `{"id":"twice",`+text[1:])
			dec := openrtb.Decoder{Options: openrtb.Options{Strict: true}}
			req, err := dec.Request([]byte(spliced))
			if err != nil {
				t.Fatalf("%v (%v) in %s\nfrom %s", err, res.Err, spliced, text)
			}
			again, _ := req.AppendJSON(nil)
			wantJSON(t, string(again), encoded)
			if strings.Contains(spliced, "BIDFLOOR") || strings.Contains(spliced, "BADV") || strings.Contains(spliced, "RTBENCH") {
				t.Errorf("a decoder that ignores case could undo an edit in %s", spliced)
			}
		}
	})
}
