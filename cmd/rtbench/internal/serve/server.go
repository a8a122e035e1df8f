// Package serve runs the validating proxy as a service: listeners, load
// shedding, draining, health, metrics and the rules file.
package serve

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net"
	"net/http"
	"net/http/pprof"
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
	Options  rtbhttp.Options // but for Observe, which the server sets

	MaxInFlight int
	ReadTimeout time.Duration // for a request's header and body
	IdleTimeout time.Duration
}

const (
	outcomeShed = "shed"

	maxHeaderBytes = 64 << 10
	writeTimeout   = 5 * time.Second // what a client gets to take its answer
)

// A Server is one instance of the tier.
type Server struct {
	config   Config
	log      *slog.Logger
	proxy    http.Handler
	metrics  *metrics
	failures failureLog

	inFlight atomic.Int64
	draining atomic.Bool

	traffic, admin         *http.Server
	trafficAddr, adminAddr net.Addr
	failed                 chan error
}

// New checks the configuration and prepares a server, without listening yet.
func New(config Config, logger *slog.Logger) (*Server, error) {
	s := &Server{config: config, log: logger, failures: failureLog{log: logger}, failed: make(chan error, 2)}
	s.metrics = newMetrics(func() float64 { return float64(s.inFlight.Load()) })

	scorer, err := rtbhttp.NewListScorer(config.File.Fraud...)
	if err != nil {
		return nil, err
	}
	validator, err := openrtb.NewValidator(config.File.Severities)
	if err != nil {
		return nil, err
	}
	options := config.Options
	options.Observe = func(_ *http.Request, res rtbhttp.Result) {
		s.metrics.observe(res)
		s.failures.observe(res)
	}
	s.proxy, err = rtbhttp.NewProxy(rtbhttp.ProxyConfig{
		Options:   options,
		Upstream:  config.Upstream,
		Rules:     config.File.Rules,
		Scorer:    scorer,
		Validator: validator,
	})
	if err != nil {
		return nil, err
	}

	errorLog := log.New(serverErrors{&s.failures}, "", 0)
	s.traffic = &http.Server{
		Handler:        http.HandlerFunc(s.serveTraffic),
		ReadTimeout:    config.ReadTimeout,
		WriteTimeout:   s.longestRequest(),
		IdleTimeout:    config.IdleTimeout,
		MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:       errorLog,
	}
	s.admin = &http.Server{
		Handler:        s.adminHandler(),
		ReadTimeout:    config.ReadTimeout,
		WriteTimeout:   time.Minute, // pprof adds the length of a profile
		IdleTimeout:    config.IdleTimeout,
		MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:       errorLog,
	}
	return s, nil
}

// longestRequest bounds the time from a request's header to the end of its answer.
func (s *Server) longestRequest() time.Duration {
	return max(s.config.ReadTimeout, s.config.Options.MaxTMax) + writeTimeout
}

// Start listens on both addresses, or neither, and serves in the background.
func (s *Server) Start() error {
	traffic, err := net.Listen("tcp", s.config.Listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	s.trafficAddr = traffic.Addr()
	attrs := []any{"listen", s.trafficAddr.String()}

	if s.config.Admin != "" {
		admin, err := net.Listen("tcp", s.config.Admin)
		if err != nil {
			_ = traffic.Close()
			return fmt.Errorf("--admin: %w", err)
		}
		s.adminAddr = admin.Addr()
		attrs = append(attrs, "admin", s.adminAddr.String())
		go func() { s.failed <- s.admin.Serve(admin) }()
	}
	go func() { s.failed <- s.traffic.Serve(traffic) }()

	s.log.Info("serving", append(attrs, "upstream", describeUpstream(s.config.Upstream))...)
	return nil
}

// Failed delivers the error of a listener that has stopped.
func (s *Server) Failed() <-chan error { return s.failed }

// Drain stops the server without failing a request. For the length of notice it
// reports itself unready but serves on, so that a load balancer can turn away
// first. Then it stops listening and waits for the requests in flight. If ctx
// ends, it drops them.
func (s *Server) Drain(ctx context.Context, notice time.Duration) error {
	defer s.admin.Close()
	defer s.traffic.Close()

	s.draining.Store(true)
	s.log.Info("draining", "notice", notice)
	select {
	case <-time.After(notice):
	case <-ctx.Done():
	}

	ctx, cancel := context.WithTimeout(ctx, s.config.ReadTimeout+s.longestRequest())
	defer cancel()
	if err := s.traffic.Shutdown(ctx); err != nil {
		return fmt.Errorf("stopped with %d requests in flight", s.inFlight.Load())
	}
	s.log.Info("stopped")
	return nil
}

func (s *Server) serveTraffic(w http.ResponseWriter, r *http.Request) {
	if s.draining.Load() {
		// Clients retire their connections one by one, after an answer. Closing
		// an idle one from here would race with its next request.
		w.Header().Set("Connection", "close")
	}
	if !s.enter() {
		s.metrics.shed.Inc()
		w.Header().Set("X-Openrtb-Version", "2.6")
		w.Header().Set("X-Rtbench-Outcome", outcomeShed)
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	defer s.inFlight.Add(-1)
	s.proxy.ServeHTTP(w, r)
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
