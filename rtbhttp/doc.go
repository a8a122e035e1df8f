// Package rtbhttp speaks OpenRTB over net/http, as section 2 of the
// specification lays out.
//
//   - [Handler] turns a function from a bid request to a bid response into a
//     bidder's endpoint.
//   - [Middleware] decodes the request for a handler of your own.
//   - [NewProxy] builds the tier in front of an auction core: it validates,
//     applies per-publisher [Rules], attaches a [Scorer]'s fraud score and
//     forwards.
//
// All three accept POST only, recognise gzip by content, cap the decompressed
// size, turn tmax into the context's deadline, compress the answer for a client
// that accepts gzip and send the x-openrtb-version header.
//
// Limits on slow clients belong to the server: set ReadTimeout and WriteTimeout
// on your [http.Server].
package rtbhttp
