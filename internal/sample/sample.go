// Package sample makes up realistic, valid OpenRTB 2.6 documents for tests and
// benchmarks. A seed fixes the output on every platform.
//
// The documents are JSON text, written the way different senders write it: key
// order, escaping and spacing vary from one to the next. The package does not
// import openrtb, so that openrtb's own tests can use it.
package sample

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
)

// Kind is a kind of inventory.
type Kind int

// The kinds of inventory.
const (
	Web Kind = iota
	App
	CTV
	Audio
	DOOH
	Native
)

// Kinds lists every Kind.
var Kinds = []Kind{Web, App, CTV, Audio, DOOH, Native}

func (k Kind) String() string {
	return [...]string{"web", "app", "ctv", "audio", "dooh", "native"}[k]
}

// trafficMix weights the kinds roughly as an exchange sees them.
var trafficMix = []Kind{Web, Web, Web, Web, Web, App, App, App, CTV, CTV, Native, Native, Audio, DOOH}

// Banner returns a plain web banner request of about 800 bytes.
func Banner() []byte {
	return []byte(`{"id":"c41d7e02-95ab-4c6f-8e13-5b0f2a9d7c64","imp":[{"id":"1","tagid":"article-rail-top",` +
		`"banner":{"w":300,"h":600,"format":[{"w":300,"h":600},{"w":300,"h":250}],"pos":1},` +
		`"bidfloor":0.85,"bidfloorcur":"USD","secure":1}],` +
		`"site":{"id":"48213","name":"Harbour Gazette","domain":"gazette.example","cat":["IAB12","IAB12-2"],` +
		`"page":"https://gazette.example/local/ferry-timetable-changes","publisher":{"id":"7731","name":"Harbour Press"}},` +
		`"device":{"ua":"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.4 Safari/605.1.15",` +
		`"ip":"198.51.100.23","geo":{"country":"USA","region":"WA"},"devicetype":2,"os":"macOS","language":"en"},` +
		`"user":{"id":"0b6e9f54-27c1-4d8a-b3e7-91a4c5d2f860","buyeruid":"Qm7xT2vLp9KdW4sZ"},"at":1,"tmax":150,"cur":["USD"]}`)
}

// A Generator makes one document after another. It serves one goroutine at a time.
type Generator struct {
	rand *rand.Rand
}

// New returns a Generator whose output depends on seed alone.
func New(seed uint64) *Generator {
	return &Generator{rand: rand.New(rand.NewPCG(seed, 0))}
}

// Request returns a bid request of production size, on one line.
func (g *Generator) Request(kind Kind) []byte {
	return g.write(g.request(g.auction(kind)))
}

// Auction returns a bid request and a response that is a valid answer to it.
func (g *Generator) Auction(kind Kind) (request, response []byte) {
	a := g.auction(kind)
	return g.write(g.request(a)), g.write(g.response(a, g.between(400, 1500)))
}

// Requests returns n bid requests of mixed kinds.
func Requests(seed uint64, n int) [][]byte {
	return repeat(seed, n, func(g *Generator) []byte { return g.Request(pick(g, trafficMix...)) })
}

// PrettyRequests returns the documents of Requests, indented over many lines.
func PrettyRequests(seed uint64, n int) [][]byte {
	docs := Requests(seed, n)
	indents := []string{"  ", "    ", "\t"}
	for i, doc := range docs {
		var out bytes.Buffer
		if err := json.Indent(&out, doc, "", indents[i%len(indents)]); err != nil {
			panic("sample: wrote malformed JSON: " + err.Error())
		}
		docs[i] = out.Bytes()
	}
	return docs
}

// Responses returns n bid responses of mixed kinds, a few of them no-bids.
func Responses(seed uint64, n int) [][]byte {
	return repeat(seed, n, func(g *Generator) []byte {
		if g.chance(5) {
			return g.write(object{{"id", g.uuid()}, {"nbr", g.between(0, 8)}})
		}
		return g.write(g.response(g.auction(pick(g, trafficMix...)), g.between(400, 1500)))
	})
}

// LargeResponses returns n bid responses, each with one bid whose adm is 5 to
// 50 KB of VAST or HTML.
func LargeResponses(seed uint64, n int) [][]byte {
	return repeat(seed, n, func(g *Generator) []byte {
		a := g.auction(pick(g, Web, CTV))
		a.slots = a.slots[:1]
		return g.write(g.response(a, g.between(5_000, 49_000)))
	})
}

func repeat(seed uint64, n int, next func(*Generator) []byte) [][]byte {
	g := New(seed)
	docs := make([][]byte, n)
	for i := range docs {
		docs[i] = next(g)
	}
	return docs
}
