// Package serve runs the validating proxy as a service: connections, load
// shedding, draining, health, metrics and the rules file.
package serve

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/pprof"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rtbench/rtbench/openrtb"
	"github.com/rtbench/rtbench/rtbhttp"
)

// Config is what the command's flags say.
type Config struct {
	Listen   string
	Admin    string // empty for no admin listener
	Pprof    bool
	Upstream string // empty to answer with findings
	File     RulesFile
	Options  rtbhttp.Options // but for Budget and Observe, which the server sets

	UpstreamFormat rtbhttp.Format
	CheckBids      rtbhttp.BidCheck
	Shadow         bool

	Samples        string // the path of the log of samples; empty for none
	SampleInterval time.Duration

	MaxInFlight    int
	MaxConnections int           // zero means as many as MaxMemory has room for
	MaxMemory      int           // zero means DefaultMaxMemory
	ReadTimeout    time.Duration // for a request's header and body
	IdleTimeout    time.Duration // zero means ReadTimeout
}

// DefaultMaxMemory is the memory budget unless a flag sets another.
const DefaultMaxMemory = 256 << 20

// ConnectionsFor returns how many connections a memory budget has room for. They
// may take three eighths of it, which leaves room even for a large request.
func ConnectionsFor(budget int) int { return budget / 8 * 3 / clientSize }

// A Server is one instance of the tier.
type Server struct {
	config   Config
	log      *slog.Logger
	started  time.Time
	budget   *rtbhttp.Budget
	upstream *upstream  // nil if there is none
	samples  *sampleLog // nil if there is none
	metrics  *metrics
	failures failureLog

	writeTimeout time.Duration // what a client gets to take its answer

	setup    atomic.Pointer[setup]
	clients  clientSet
	inFlight atomic.Int64
	draining atomic.Bool

	traffic                net.Listener
	admin                  *http.Server
	trafficAddr, adminAddr net.Addr
	accepting, background  sync.WaitGroup
	stopBackground         context.CancelFunc
	failed                 chan error
}

// A setup is all that the rules file decides. A request uses one from start to end.
type setup struct {
	tier   *rtbhttp.Tier
	redact openrtb.RedactPolicy
}

// New checks the configuration and prepares a server, without listening yet.
func New(config Config, logger *slog.Logger) (*Server, error) {
	config.MaxMemory = cmp.Or(config.MaxMemory, DefaultMaxMemory)
	config.MaxConnections = cmp.Or(config.MaxConnections, ConnectionsFor(config.MaxMemory))
	config.IdleTimeout = cmp.Or(config.IdleTimeout, config.ReadTimeout)
	s := &Server{
		config:   config,
		log:      logger,
		started:  time.Now(),
		budget:   rtbhttp.NewBudget(config.MaxMemory),
		failures: failureLog{log: logger},
		clients:  clientSet{clients: make(map[*client]struct{})},
		failed:   make(chan error, 1),

		writeTimeout: 5 * time.Second,
	}
	s.metrics = newMetrics(s)
	if err := s.use(config.File); err != nil {
		return nil, err
	}
	if u, err := url.Parse(config.Upstream); config.Upstream != "" && err == nil { // the tier has checked it
		s.upstream = newUpstream(u, s.budget)
	}
	if config.Samples != "" {
		s.samples = newSampleLog(config.Samples, config.SampleInterval, &s.failures)
	}
	s.admin = &http.Server{
		Handler:        s.adminHandler(),
		ReadTimeout:    config.ReadTimeout,
		WriteTimeout:   time.Minute, // pprof adds the length of a profile
		IdleTimeout:    config.IdleTimeout,
		MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:       slog.NewLogLogger(slog.DiscardHandler, slog.LevelError), // its lines name clients
	}
	return s, nil
}

// use puts a rules file in force for the requests that arrive from now on.
func (s *Server) use(file RulesFile) error {
	scorer, err := rtbhttp.NewListScorer(file.Fraud...)
	if err != nil {
		return err
	}
	validator, err := file.Validator()
	if err != nil {
		return err
	}
	options := s.config.Options
	options.Budget = s.budget
	options.Observe = func(*http.Request, rtbhttp.Result) {} // or the tier would log errors, which may quote a request
	tier, err := rtbhttp.NewTier(rtbhttp.ProxyConfig{
		Options:        options,
		Upstream:       s.config.Upstream,
		Rules:          file.Rules,
		Scorer:         scorer,
		Validator:      validator,
		UpstreamFormat: s.config.UpstreamFormat,
		CheckBids:      s.config.CheckBids,
		Shadow:         s.config.Shadow,
	})
	if err == nil {
		s.setup.Store(&setup{tier, file.Samples.policy()})
	}
	return err
}

// Reload reads the rules file at path, if there is one, and opens the log of
// samples anew. If the file is wrong, the old rules stay. It logs what happened.
func (s *Server) Reload(path string) {
	if s.samples != nil {
		if err := s.samples.open(); err != nil {
			s.log.Error("the samples stay in their old file", "error", err)
		}
	}
	if path == "" {
		s.log.Info("there is no rules file to reload")
		return
	}
	file, err := LoadRules(path)
	if err == nil {
		err = s.use(file)
	}
	if err != nil {
		s.metrics.reloads.WithLabelValues("failed").Inc()
		s.metrics.rulesCurrent.Set(0)
		s.log.Error("reload failed; the old rules stay", "error", err)
		return
	}
	s.metrics.reloads.WithLabelValues("ok").Inc()
	s.metrics.rulesCurrent.Set(1)
	for _, warning := range file.Warnings {
		s.log.Warn(warning)
	}
	s.log.Info("reloaded the rules", "file", path)
}

// observe counts a call whose answer is ready.
func (s *Server) observe(setup *setup, call *rtbhttp.Call) {
	res := &call.Result
	s.metrics.observe(res)
	s.failures.observe(res)
	if s.samples != nil {
		if outcome := refusalOf(res); outcome == rtbhttp.OutcomeInvalid || outcome == rtbhttp.OutcomeBlocked {
			s.samples.offer(call, setup.redact)
		}
	}
}

// Start listens on both addresses, or neither, and serves in the background.
func (s *Server) Start() (err error) {
	if s.traffic, err = net.Listen("tcp", s.config.Listen); err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer func() {
		if err != nil {
			_, _ = s.traffic.Close(), s.admin.Close()
		}
	}()
	s.trafficAddr = s.traffic.Addr()
	attrs := []any{"listen", s.trafficAddr.String()}

	if s.config.Admin != "" {
		admin, err := net.Listen("tcp", s.config.Admin)
		if err != nil {
			return fmt.Errorf("--admin: %w", err)
		}
		s.adminAddr = admin.Addr()
		attrs = append(attrs, "admin", s.adminAddr.String())
		go func() { s.failed <- s.admin.Serve(admin) }()
	}
	if s.samples != nil {
		if err := s.samples.open(); err != nil {
			return fmt.Errorf("--samples: %w", err)
		}
	}

	var running context.Context
	running, s.stopBackground = context.WithCancel(context.Background())
	if s.samples != nil {
		s.background.Go(func() { s.samples.run(running.Done()) })
	}
	if s.upstream != nil {
		s.background.Go(func() { s.upstream.idle.tend(running.Done()) })
	}
	s.accepting.Go(func() { s.accept(s.traffic) })

	attrs = append(attrs, "upstream", describeUpstream(s.config.Upstream))
	if s.config.Shadow {
		attrs = append(attrs, "shadow", true)
	}
	s.log.Info("serving", attrs...)
	return nil
}

// Failed delivers the error of an admin listener that has stopped.
func (s *Server) Failed() <-chan error { return s.failed }

// Drain stops the server without failing a request. For the length of notice it
// reports itself unready but serves on, so that a load balancer can turn away
// first. Then it stops listening and waits for the requests in flight. If ctx
// ends, it drops them.
func (s *Server) Drain(ctx context.Context, notice time.Duration) error {
	defer s.admin.Close()
	defer s.background.Wait()
	defer s.stopBackground()

	s.draining.Store(true)
	s.log.Info("draining", "notice", notice)
	select {
	case <-time.After(notice):
	case <-ctx.Done():
	}

	_ = s.traffic.Close()
	s.accepting.Wait()
	ctx, cancel := context.WithTimeout(ctx, s.config.ReadTimeout+s.config.Options.MaxTMax+s.writeTimeout)
	defer cancel()
	if !s.closeClients(ctx) {
		return fmt.Errorf("stopped with %d requests in flight", s.inFlight.Load())
	}
	s.log.Info("stopped")
	return nil
}

// enter takes a place among the requests in flight, if one is free.
func (s *Server) enter() bool {
	for {
		n := s.inFlight.Load()
		if n >= int64(s.config.MaxInFlight) {
			return false
		}
		if s.inFlight.CompareAndSwap(n, n+1) {
			return true
		}
	}
}

func (s *Server) adminHandler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintln(w, "ok")
	})
	// Readiness ignores the upstream: all instances share it, and would all
	// leave the load balancer together.
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if s.draining.Load() {
			http.Error(w, "draining", http.StatusServiceUnavailable)
			return
		}
		_, _ = fmt.Fprintln(w, "ok")
	})
	mux.Handle("GET /metrics", s.metrics.handler())
	if s.config.Pprof {
		mux.HandleFunc("/debug/pprof/", pprof.Index)
		mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
		mux.HandleFunc("/debug/pprof/symbol", pprof.Symbol)
		mux.HandleFunc("/debug/pprof/trace", pprof.Trace)
	}
	return mux
}
