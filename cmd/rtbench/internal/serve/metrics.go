package serve

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/rtbench/rtbench/rtbhttp"
)

// metrics takes its label values from the program and the rules file, never
// from a request, so their number is bounded.
type metrics struct {
	registry *prometheus.Registry

	requests                               map[rtbhttp.Outcome]prometheus.Counter
	findings, matches, conflicts, breaches *prometheus.CounterVec
	reloads                                *prometheus.CounterVec
	refusals                               refusalCounter
	repairs, badBids, connectionsShed      prometheus.Counter
	rulesCurrent                           prometheus.Gauge
	duration, upstream, score              prometheus.Histogram
}

func newMetrics(s *Server) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(prometheus.WrapRegistererWithPrefix("rtbench_", registry))
	counters := func(name, help string, labels ...string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	histogram := func(name, help string, buckets ...float64) prometheus.Histogram {
		return factory.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets})
	}
	seconds := []float64{.0001, .00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10}

	gauge := func(name, help string, value func() int) {
		factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
	}
	gauge("requests_in_flight", "Requests being served.", func() int { return int(s.inFlight.Load()) })
	gauge("connections", "Open connections of clients.", s.clients.len)
	gauge("memory_used_bytes", "The part of the memory budget that is in use.", s.budget.Used)
	gauge("memory_budget_bytes", "The memory budget.", func() int { return s.config.MaxMemory })

	m := &metrics{
		registry:  registry,
		requests:  make(map[rtbhttp.Outcome]prometheus.Counter),
		findings:  counters("findings_total", "Validation findings.", "rule", "severity"),
		matches:   counters("publisher_requests_total", "Valid requests from the publishers that the rules file names.", "publisher"),
		conflicts: counters("rule_conflicts_total", "Requests to which part of a rule could not be applied.", "reason"),
		repairs:   counters("repairs_total", "Values that the decoder repaired.").WithLabelValues(),
		duration:  histogram("request_duration_seconds", "Time from a request's header to its answer.", seconds...),
		upstream:  histogram("upstream_duration_seconds", "Time spent waiting for the upstream.", seconds...),
		score:     histogram("fraud_score", "Fraud scores given.", 0, .1, .25, .5, .75, .9, 1),

		refusals: refusalCounter{
			counters: counters("refusals_total", "Requests that were refused, or would have been but for shadow mode.", "outcome", "rule", "path", "publisher"),
			series:   make(map[refusal]prometheus.Counter),
		},
		breaches:        counters("bid_breaches_total", "Errors in the upstream's answers.", "rule"),
		badBids:         counters("bad_bids_total", "Bids that had such an error.").WithLabelValues(),
		connectionsShed: counters("connections_shed_total", "Connections that there was no room for.").WithLabelValues(),
		reloads:         counters("reloads_total", "Reloads of the rules file.", "result"),
		rulesCurrent:    factory.NewGauge(prometheus.GaugeOpts{Name: "rules_current", Help: "0 if the last reload failed, and otherwise 1."}),
	}
	m.rulesCurrent.Set(1)
	requests := counters("requests_total", "Requests, by how they ended.", "outcome")

	// An alert on a rate misses the first failures of a series that was absent.
	for _, outcome := range []rtbhttp.Outcome{
		rtbhttp.OutcomeOK, rtbhttp.OutcomeNoBid, rtbhttp.OutcomeExpired, rtbhttp.OutcomeCanceled, rtbhttp.OutcomeBlocked,
		rtbhttp.OutcomeMalformed, rtbhttp.OutcomeInvalid, rtbhttp.OutcomeBadMethod, rtbhttp.OutcomeSlowBody,
		rtbhttp.OutcomeTooLarge, rtbhttp.OutcomeUnsupportedEncoding, rtbhttp.OutcomeInternalError,
		rtbhttp.OutcomeUpstreamDown, rtbhttp.OutcomeUpstreamError, rtbhttp.OutcomeUpstreamTimeout, rtbhttp.OutcomeShed,
	} {
		m.requests[outcome] = requests.WithLabelValues(string(outcome))
	}
	m.reloads.WithLabelValues("ok")
	m.reloads.WithLabelValues("failed")
	m.conflicts.WithLabelValues(string(rtbhttp.ConflictCurrency))
	m.conflicts.WithLabelValues(string(rtbhttp.ConflictTaxonomy))
	return m
}

func (m *metrics) observe(res *rtbhttp.Result) {
	m.requests[res.Outcome].Inc()
	refusal := refusalOf(res)
	if refusal != "" {
		m.refusals.count(refusal, res)
	}
	m.duration.Observe(res.Elapsed.Seconds())
	if res.Repairs > 0 {
		m.repairs.Add(float64(res.Repairs))
	}
	if res.BadBids > 0 {
		m.badBids.Add(float64(res.BadBids))
	}
	for _, breach := range res.Breaches {
		m.breaches.WithLabelValues(breach.Rule).Inc()
	}
	for _, finding := range res.Findings {
		m.findings.WithLabelValues(finding.Rule, finding.Severity.String()).Inc()
	}
	if res.Publisher != "" && refusal != rtbhttp.OutcomeInvalid {
		m.matches.WithLabelValues(res.Publisher).Inc()
	}
	for _, conflict := range res.Conflicts {
		m.conflicts.WithLabelValues(string(conflict)).Inc()
	}
	if res.Score != nil {
		m.score.Observe(*res.Score)
	}
	if res.Upstream > 0 {
		m.upstream.Observe(res.Upstream.Seconds())
	}
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}
