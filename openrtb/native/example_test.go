package native_test

import (
	"fmt"
	"log"

	"github.com/rtbench/rtbench/openrtb/native"
)

func ExampleParseRequest() {
	// In a bidder, this is imp.GetNative().GetRequest().
	markup := `{"native":{"assets":[{"id":1,"title":{"len":25}},{"id":2,"img":{"type":3,"wmin":600}}]}}`

	req, err := native.ParseRequest(markup)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("version", req.GetVer(), "with", len(req.Assets), "assets")
	fmt.Println("title of", req.Assets[0].GetTitle().GetLen(), "characters")
	fmt.Println(req.Assets[1].GetImg().GetType())
	// Output:
	// version 1.2 with 2 assets
	// title of 25 characters
	// main image
}

func ExampleResponse_Text() {
	req, err := native.ParseRequest(`{"native":{"assets":[{"id":1,"title":{"len":25}}]}}`)
	if err != nil {
		log.Fatal(err)
	}
	resp := native.Response{
		Assets: []native.AssetResponse{{ID: req.Assets[0].ID, Title: &native.TitleResponse{Text: "Tea & cake"}}},
		Link:   &native.Link{URL: "https://cafe.example/"},
	}
	if req.Wrapper != "" {
		resp.Wrapper = "{}" // answer in the form that the seller uses
	}
	adm, err := resp.Text()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(adm)
	// Output:
	// {"native":{"assets":[{"id":1,"title":{"text":"Tea & cake"}}],"link":{"url":"https://cafe.example/"}}}
}
