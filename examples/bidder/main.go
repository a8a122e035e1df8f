// Command bidder is a small but whole OpenRTB bidder. It answers requests in JSON
// or protobuf with banner, video and native ads, keeps to the seller's terms, and
// adds up what it has spent from billing notices.
//
//	go run ./examples/bidder -listen 127.0.0.1:9000
//
// With PRICE_ENCRYPTION_KEY and PRICE_INTEGRITY_KEY in the environment, in
// URL-safe base64, it takes only encrypted prices.
package main

import (
	"flag"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/rtbench/rtbench/openrtb/pricecrypt"
	"github.com/rtbench/rtbench/rtbhttp"
)

func main() {
	listen := flag.String("listen", "127.0.0.1:9000", "the `address` to serve on")
	public := flag.String("public", "https://bidder.example", "the `URL` under which exchanges and devices reach this server")
	flag.Parse()

	var books ledger
	if encryption, integrity := os.Getenv("PRICE_ENCRYPTION_KEY"), os.Getenv("PRICE_INTEGRITY_KEY"); encryption+integrity != "" {
		var err error
		if books.cipher, err = pricecrypt.NewFromBase64(encryption, integrity); err != nil {
			log.Fatal(err)
		}
	}
	server := &http.Server{
		Addr:         *listen,
		Handler:      routes(&bidder{campaigns: campaigns, publicURL: *public}, &books),
		ReadTimeout:  2 * time.Second,
		WriteTimeout: 15 * time.Second,
	}
	log.Printf("bidding on http://%s/bid", *listen)
	log.Fatal(server.ListenAndServe())
}

func routes(b *bidder, books *ledger) http.Handler {
	mux := http.NewServeMux()
	// The handler reads JSON and protobuf, and answers in the request's format.
	mux.Handle("/bid", rtbhttp.Handler(b.bid, rtbhttp.Options{Reserve: 20 * time.Millisecond}))
	mux.HandleFunc("/bill", books.bill)
	mux.HandleFunc("GET /spent", books.report)
	return mux
}
