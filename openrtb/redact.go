package openrtb

import "github.com/rtbench/rtbench/internal/mem"

// Redact is [RedactRequest] for callers who need not know what was withheld.
func Redact(req *BidRequest, policy RedactPolicy) {
	r := takeRedactor(&policy)
	r.request(req)
	r.release()
}

// RedactRequest removes personal data from req, in place. To keep the original,
// call it on a copy from Clone or a [Copier], or use [FanOut]. It replaces strings,
// numbers and ext rather than writing into them, so the input of [ParseFast] is safe.
//
// It fails closed: what it can't read well enough to vouch for is removed whole,
// such as a malformed ext, or a string in ext that holds half a request. The error
// then wraps [ErrWithheld] and names the place. With or without an error, req is
// fully redacted.
func RedactRequest(req *BidRequest, policy RedactPolicy) error {
	r := takeRedactor(&policy)
	defer r.release()
	r.request(req)
	return r.withheld.report(req)
}

// RedactResponse is [RedactRequest] for a response. Requests that are quoted in
// its ext or unknown keys are redacted too, and ext.debug is withheld. So are
// markup and notice URLs that name personal data, as in "&ifa=".
func RedactResponse(resp *BidResponse, policy RedactPolicy) error {
	if resp == nil {
		return nil
	}
	r := takeRedactor(&policy)
	defer r.release()
	r.walkBidResponse(resp, aboutResponse)
	return r.withheld.report(resp)
}

// A redactor applies one policy. Its walk over the model is generated from the
// fields' personal tags, and calls the functions in redact_classes.go.
type redactor struct {
	policy compiledPolicy
	// asked gathers the choices that were consulted. Any policy that agrees on
	// them gives the same result, which lets FanOut share it.
	asked choices

	memory   *scratch // for the values that replace others
	buffers  [maxTextDepth + 1]textBuffers
	hasher   hasher
	withheld withholding
}

var redactors = mem.Pool[redactor]{Retired: func(r *redactor, _ int) bool { return r.held() > mem.Kept }}

func takeRedactor(policy *RedactPolicy) *redactor {
	r := redactors.Take(0)
	r.policy.compile(policy)
	return r
}

func (r *redactor) release() {
	r.withheld = withholding{}
	redactors.Put(r)
}

// held returns the size of the buffers that grow with the input.
func (r *redactor) held() (n int) {
	for i := range r.buffers {
		b := &r.buffers[i]
		n += cap(b.scrubbed) + cap(b.unescaped) + cap(b.plain) + cap(b.decoded)
	}
	return n
}

// chose reports whether the policy makes a choice.
func (r *redactor) chose(c choices) bool {
	r.asked |= c
	return r.policy.chosen&c != 0
}

func (r *redactor) request(req *BidRequest) {
	if req == nil {
		return
	}
	if r.chose(chooseDropExt) {
		// A signal that can't be read is no error here: it stays in its ext.
		c := converter{direction: rescue}
		_, _ = c.regs(req.Regs), c.consent(req.User)
	}
	r.walkBidRequest(req, aboutOther)
}
