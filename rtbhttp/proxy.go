package rtbhttp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/rtbench/rtbench/openrtb"
)

// ProxyConfig describes a validating proxy. With the zero value, it answers each
// request with its findings.
type ProxyConfig struct {
	Options Options

	// Upstream is the URL of the auction core. If it has no path, a request
	// keeps its own. If it is empty, the proxy answers with a JSON report of
	// its findings and of the request that it would have forwarded.
	Upstream string

	// Transport reaches the upstream. Nil means one that keeps up to 1,024 idle
	// connections and ignores HTTP_PROXY.
	Transport http.RoundTripper

	// Validator grades the findings; a request with an error is refused. Nil
	// means the default rules.
	Validator *openrtb.Validator

	Rules Rules

	// Scorer may be nil. Either way, what a client sends as ext.rtbench is dropped.
	Scorer Scorer
}

const (
	// On an answer that is the proxy's own, these headers say why. The
	// specification leaves such answers without content.
	outcomeHeader = "X-Rtbench-Outcome"
	ruleHeader    = "X-Rtbench-Rule"

	findingsPerRule = 10
)

// NewProxy returns the tier in front of an auction core. It decodes and validates
// each request, applies the publisher's rule, attaches a fraud score, forwards
// the result with tmax reduced by the time spent, and relays the answer.
//
// A request goes upstream at most once: there are no retries, and a redirect is
// a failure.
func NewProxy(config ProxyConfig) (http.Handler, error) {
	p := &proxy{
		opts:      config.Options.withDefaults(),
		validator: config.Validator.WithLimit(findingsPerRule),
		scorer:    config.Scorer,
	}
	var err error
	if p.rules, err = newRuleBook(config.Rules); err == nil && config.Upstream != "" {
		p.upstream, err = newUpstream(config.Upstream, config.Transport, p.opts.Decode.MaxBytes)
	}
	if err != nil {
		return nil, fmt.Errorf("rtbhttp: %w", err)
	}
	return p, nil
}

type proxy struct {
	opts      Options
	validator *openrtb.Validator
	rules     *ruleBook
	scorer    Scorer
	upstream  *upstream // nil to answer with a report
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	body := getBuffer()
	defer putBuffer(body)

	var (
		res     Result
		text    []byte // what goes upstream
		repairs []repairReport
	)
	req, dec := p.opts.receive(r, body, &res)
	body.Reset()
	if req != nil {
		ctx, cancel := context.WithDeadline(r.Context(), p.opts.deadline(start, req))
		defer cancel()
		text = p.prepare(ctx, req, &res)
		if p.upstream == nil {
			repairs = reportRepairs(dec.Repairs())
		}
		if res.ScoreErr == nil && !hasEnded(ctx) { // else the scorer may have left a reader behind
			decoders.Put(dec)
		}
		if p.upstream != nil && !res.ended() {
			p.upstream.ask(ctx, r, text, w.Header(), body, &res)
		}
	}

	if p.upstream == nil {
		writeReport(w.Header(), body, text, repairs, &res)
	}
	explain(w.Header(), &res)
	respond(w, r, res.Status, body.Bytes())
	res.Elapsed = time.Since(start)
	p.opts.Observe(r, res)
}

var errExtNotObject = fmt.Errorf("%w: ext is not an object, so it can't take the fraud score", ErrInvalid)

// prepare returns the text to forward, in memory of its own, or ends res.
func (p *proxy) prepare(ctx context.Context, req *openrtb.BidRequest, res *Result) []byte {
	res.Findings = p.validator.Validate(req)
	if finding := firstError(res.Findings); finding != nil {
		res.end(OutcomeInvalid, fmt.Errorf("%w: %s: %s", ErrInvalid, finding.Path, finding.Message))
		return nil
	}
	if p.scorer != nil && !canHoldScore(req.Ext) {
		res.end(OutcomeInvalid, errExtNotObject)
		return nil
	}
	if err := p.rules.apply(req, res); err != nil {
		res.end(OutcomeBlocked, err)
		return nil
	}
	if p.scorer != nil {
		res.Score, res.ScoreErr = askScorer(ctx, p.scorer, req)
	}

	// A scorer that failed may have left a goroutine reading req, so the last
	// changes go into a shallow copy.
	out := *req
	out.Ext = withScore(req.Ext, res.Score)
	deadline, _ := ctx.Deadline()
	left := time.Until(deadline).Milliseconds()
	if left < 1 || ctx.Err() != nil { // a tmax of 0 would read as no limit
		res.end(interruption(ctx), errors.New("no time is left for the upstream"))
		return nil
	}
	if req.GetTMax() > 0 { // stating one would override what bidders were told beforehand
		out.TMax = new(int(left))
	}

	scratch := getBuffer()
	defer putBuffer(scratch)
	text, err := out.AppendJSON(scratch.AvailableBuffer())
	if err != nil {
		res.end(OutcomeInternalError, err)
		return nil
	}
	scratch.Grow(len(text)) // for the next request
	return bytes.Clone(text)
}

func firstError(findings []openrtb.Finding) *openrtb.Finding {
	i := slices.IndexFunc(findings, func(f openrtb.Finding) bool { return f.Severity == openrtb.SeverityError })
	if i < 0 {
		return nil
	}
	return &findings[i]
}

// explain names the reason for any answer but a bid or the upstream's no-bid.
func explain(h http.Header, res *Result) {
	if res.Outcome == OutcomeOK || res.Outcome == OutcomeNoBid {
		return
	}
	h.Set(outcomeHeader, string(res.Outcome))
	if finding := firstError(res.Findings); finding != nil {
		h.Set(ruleHeader, finding.Rule)
	}
}
