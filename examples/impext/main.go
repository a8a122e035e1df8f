// Impext reads and rewrites imp.ext through a struct of its own.
package main

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/rtbench/rtbench/openrtb"
)

//go:generate go tool rtbgen --type ImpExt --only Parse,AppendJSON

// ImpExt is the part of imp.ext that this exchange understands.
type ImpExt struct {
	GPID   string  `json:"gpid,omitempty"`
	Bidder *Params `json:"bidder,omitempty"`
	// Rest keeps every other member, so that rewriting loses none.
	Rest json.RawMessage `json:"-" rtb:"unknown"`
}

// Params is what a publisher sets for this exchange.
type Params struct {
	Placement int64    `json:"placement"`
	Deals     []string `json:"deals,omitzero"`
}

const request = `{"id":"r1","imp":[{"id":"1","ext":{"gpid":"/news/top","bidder":{"placement":"4711"},"skadn":{"version":"4.0"}}}]}`

func main() {
	req, err := openrtb.Parse([]byte(request))
	if err != nil {
		log.Fatal(err)
	}

	for i := range req.Imp {
		imp := &req.Imp[i]
		if imp.Ext == nil {
			continue
		}
		ext, err := ParseImpExt(imp.Ext) // the result is ours to keep
		if err != nil {
			log.Fatalf("imp[%d].ext: %v", i, err)
		}
		if ext.Bidder != nil {
			fmt.Println(ext.GPID, ext.Bidder.Placement)
		}

		ext.Bidder = nil // not for the bidders' eyes
		if imp.Ext, err = ext.AppendJSON(nil); err != nil {
			log.Fatal(err)
		}
	}

	out, err := req.AppendJSON(nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(out))
}
