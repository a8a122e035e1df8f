// Subset screens a log of bid requests, decoding only the fields that it reads.
package main

import (
	"fmt"
	"strings"

	"github.com/rtbench/rtbench/jsonrt"
	"github.com/rtbench/rtbench/openrtb"
)

//go:generate go tool rtbgen --type Request --only Decoder --getters

// Request is what a validation tier reads. All other members are checked for
// their grammar, and skipped.
type Request struct {
	ID     string  `json:"id"`
	TMax   *int    `json:"tmax" rtb:"measure,default=120"`
	Imp    []Imp   `json:"imp"`
	Site   *Site   `json:"site"`
	Device *Device `json:"device"`
}

// Imp is an impression's price.
type Imp struct {
	BidFloor float64 `json:"bidfloor"`
}

// Site is where the ad appears.
type Site struct {
	Domain *string `json:"domain"`
}

// Device borrows a type from the full model.
type Device struct {
	Geo *openrtb.Geo `json:"geo"`
}

const traffic = `{"id":"a","imp":[{"id":"1","bidfloor":0.4,"banner":{"w":300}}],"site":{"domain":"news.example"},"device":{"geo":{"country":"DEU"}}}
{"id":"b","imp":[{"id":"1","banner":{"w":300,}}]}
{"id":"c","tmax":80.5,"imp":[],"app":{"bundle":"com.example"}}
`

func main() {
	var d RequestDecoder
	for record, err := range jsonrt.Stream(strings.NewReader(traffic), d.Decode, d.Options) {
		switch req := record.Value; {
		case err != nil:
			fmt.Println(err)
		case len(req.Imp) == 0:
			fmt.Printf("%s: nothing to sell in %d ms\n", req.ID, req.GetTMax())
		default:
			fmt.Printf("%s: %s, %s, from %g\n", req.ID, req.GetSite().GetDomain(), req.GetDevice().GetGeo().GetCountry(), req.Imp[0].BidFloor)
		}
	}
}
