// Httpcompare serves one bidder on a choice of JSON codecs, for
// scripts/measure-http.sh to load. It listens on loopback and prints its URL.
//
//	httpcompare -codec rtbench|goccy|encoding/json|none
//	httpcompare -requests N    print N sample bid requests instead, one to a line
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/rtbench/rtbench/internal/sample"
)

func main() {
	log.SetFlags(0)
	codec := flag.String("codec", "rtbench", "rtbench, goccy, encoding/json, or none for the cost of HTTP alone")
	requests := flag.Int("requests", 0, "print this many sample bid requests and exit")
	flag.Parse()

	if *requests > 0 {
		for _, request := range sample.Requests(1, *requests) {
			fmt.Printf("%s\n", request)
		}
		return
	}

	handler, ok := handlers()[*codec]
	if !ok {
		log.Fatalf("unknown codec %q", *codec)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("http://%s/\n", listener.Addr())
	server := &http.Server{Handler: handler, ReadTimeout: 5 * time.Second, WriteTimeout: 15 * time.Second}
	log.Fatal(server.Serve(listener))
}
