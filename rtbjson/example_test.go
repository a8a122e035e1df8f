package rtbjson_test

import (
	"fmt"
	"log"

	"github.com/rtbench/rtbench/jsonrt"
	"github.com/rtbench/rtbench/openrtb"
	"github.com/rtbench/rtbench/rtbjson"
)

// Each result is the caller's, so it is safe to keep while the loop goes on.
func Example_typedExt() {
	req, err := openrtb.Parse([]byte(`{"id":"1","imp":[{"id":"a","ext":{"gpid":"/top"}},{"id":"b","ext":{"gpid":"/side","floor":2}}]}`))
	if err != nil {
		log.Fatal(err)
	}
	type impExt struct {
		GPID  string  `json:"gpid"`
		Floor float64 `json:"floor"`
	}
	var exts []impExt
	for _, imp := range req.Imp {
		ext := impExt{Floor: 0.5} // a default, which stays unless the input has a floor
		if err := rtbjson.Unmarshal(imp.Ext, &ext); err != nil {
			log.Fatal(err)
		}
		exts = append(exts, ext)
	}
	fmt.Println(exts)
	// Output: [{/top 0.5} {/side 2}]
}

func ExampleCodec_UnmarshalRepairs() {
	codec := rtbjson.New(rtbjson.Config{
		Repairs: jsonrt.RepairSetOf(jsonrt.RepairQuotedNumber, jsonrt.RepairStringForArray),
	})
	var params struct {
		Placement int      `json:"placement"`
		Blocked   []string `json:"blocked" rtb:"csv"`
	}
	repairs, err := codec.UnmarshalRepairs([]byte(`{"placement":"12","blocked":"a.example, b.example"}`), &params)
	fmt.Println(params, repairs, err)
	fmt.Println(codec.Unmarshal([]byte(`{"blocked":["a.example",{}]}`), &params))
	// Output:
	// {12 [a.example b.example]} [placement: quoted-number blocked: string-for-array] <nil>
	// blocked[1]: wrong type: want a string, found an object (offset 24)
}
