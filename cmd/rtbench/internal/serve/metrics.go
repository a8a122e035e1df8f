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

	requests, findings, matches, conflicts *prometheus.CounterVec
	shed, repairs                          prometheus.Counter
	duration, upstream, score              prometheus.Histogram
}

func newMetrics(inFlight func() float64) *metrics {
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

	factory.NewGaugeFunc(prometheus.GaugeOpts{Name: "requests_in_flight", Help: "Requests being served."}, inFlight)
	m := &metrics{
		registry:  registry,
		requests:  counters("requests_total", "Requests, by how they ended.", "outcome"),
		findings:  counters("findings_total", "Validation findings.", "rule", "severity"),
		matches:   counters("publisher_requests_total", "Valid requests from the publishers that the rules file names.", "publisher"),
		conflicts: counters("rule_conflicts_total", "Requests to which part of a rule could not be applied.", "reason"),
		repairs:   counters("repairs_total", "Values that the decoder mended.").WithLabelValues(),
		duration:  histogram("request_duration_seconds", "Time from a request's header to its answer.", seconds...),
		upstream:  histogram("upstream_duration_seconds", "Time spent waiting for the upstream.", seconds...),
		score:     histogram("fraud_score", "Fraud scores given.", 0, .1, .25, .5, .75, .9, 1),
	}
	m.shed = m.requests.WithLabelValues(outcomeShed)

	// An alert on a rate misses the first failures of a series that was absent.
	for _, outcome := range []rtbhttp.Outcome{
		rtbhttp.OutcomeOK, rtbhttp.OutcomeNoBid, rtbhttp.OutcomeExpired, rtbhttp.OutcomeCanceled, rtbhttp.OutcomeBlocked,
		rtbhttp.OutcomeMalformed, rtbhttp.OutcomeInvalid, rtbhttp.OutcomeBadMethod, rtbhttp.OutcomeSlowBody,
		rtbhttp.OutcomeTooLarge, rtbhttp.OutcomeUnsupportedEncoding, rtbhttp.OutcomeInternalError,
		rtbhttp.OutcomeUpstreamDown, rtbhttp.OutcomeUpstreamError, rtbhttp.OutcomeUpstreamTimeout,
	} {
		m.requests.WithLabelValues(string(outcome))
	}
	m.conflicts.WithLabelValues(string(rtbhttp.ConflictCurrency))
	m.conflicts.WithLabelValues(string(rtbhttp.ConflictTaxonomy))
	return m
}

func (m *metrics) observe(res rtbhttp.Result) {
	m.requests.WithLabelValues(string(res.Outcome)).Inc()
	m.duration.Observe(res.Elapsed.Seconds())
	m.repairs.Add(float64(res.Repairs))
	for _, finding := range res.Findings {
		m.findings.WithLabelValues(finding.Rule, finding.Severity.String()).Inc()
	}
	if res.Publisher != "" {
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
