// Fasthttp-bidder is a whole bidder on fasthttp. Its argument is the address to listen on.
package main

import (
	"context"
	"log"
	"os"

	"github.com/valyala/fasthttp"

	"github.com/rtbench/rtbench/openrtb"
	"github.com/rtbench/rtbench/rtbhttp"
)

func bid(_ context.Context, req *openrtb.BidRequest) (*openrtb.BidResponse, error) {
	imp := &req.Imp[0]
	offer := openrtb.Bid{ID: "b1", ImpID: imp.ID, Price: new(imp.GetBidFloor() + 0.01), AdM: new("<p>Tea & cake</p>")}
	return &openrtb.BidResponse{ID: req.ID, SeatBid: []openrtb.SeatBid{{Bid: []openrtb.Bid{offer}}}}, nil
}

func main() {
	bidder := rtbhttp.NewBidder(bid, rtbhttp.Options{})
	log.Fatal(fasthttp.ListenAndServe(os.Args[len(os.Args)-1], func(ctx *fasthttp.RequestCtx) {
		call := bidder.NewCall()
		defer call.Release()
		call.Method = string(ctx.Method())
		for name, value := range ctx.Request.Header.All() {
			call.Header.Add(name, value)
		}
		call.SetBody(ctx.PostBody())
		bidder.Serve(context.Background(), call) // not ctx, which fasthttp reuses
		ctx.SetStatusCode(call.Result.Status)
		for name, value := range call.Answer.Header.All() {
			ctx.Response.Header.AddBytesKV(name, value)
		}
		ctx.SetBody(call.Answer.Body)
	}))
}
