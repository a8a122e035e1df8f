package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/serve"
)

type serveFlags struct {
	config      serve.Config
	rules       string
	check       bool
	drainNotice time.Duration
}

func newServeCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Validate live bid requests in front of an auction core",
		Long: `Serve takes bid requests by POST on any path. It validates each one, applies the
publisher's rules, attaches a fraud score as ext.rtbench.fraud_score, forwards it
to the upstream with tmax reduced by the time spent, and relays the answer.
With no upstream it answers with its findings.

The admin address serves /healthz, /readyz and /metrics.

On SIGTERM it reports itself unready, serves on for --drain-notice, finishes the
requests in flight and exits. Ctrl-C skips the notice. A second signal ends it
at once.`,
		Example: `  rtbench serve
  curl --data-binary @request.json http://127.0.0.1:8080/

  rtbench serve --rules rules.yaml --check
  rtbench serve --rules rules.yaml --upstream http://127.0.0.1:9000/auction`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}

	c, flags := &f.config, cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&c.Listen, "listen", "127.0.0.1:8080", "`address` for bid requests")
	flags.StringVar(&c.Admin, "admin", "127.0.0.1:8081", "`address` for health and metrics; \"\" for none")
	flags.StringVar(&c.Upstream, "upstream", "", "`URL` of the auction core; without a path, each request keeps its own")
	flags.StringVar(&f.rules, "rules", "", "YAML `file` of publishers' rules and fraud lists")
	flags.BoolVar(&f.check, "check", false, "check the flags and the rules file, and exit")
	flags.BoolVar(&c.Options.Decode.Strict, "strict", false, "refuse what would otherwise be repaired")
	flags.IntVar(&c.Options.Decode.MaxBytes, "max-bytes", 1<<20, "largest request, before and after decompression")
	flags.IntVar(&c.MaxInFlight, "max-in-flight", 1024, "requests served at once; more are answered with 503")
	flags.DurationVar(&c.Options.DefaultTMax, "default-tmax", time.Second, "time allowed for a request that has no tmax")
	flags.DurationVar(&c.Options.MaxTMax, "max-tmax", 10*time.Second, "most time allowed for any request")
	flags.DurationVar(&c.Options.Reserve, "reserve", 0, "time taken off tmax for the network between the client and here")
	flags.DurationVar(&c.ReadTimeout, "read-timeout", 2*time.Second, "time allowed for sending a request")
	flags.DurationVar(&c.IdleTimeout, "idle-timeout", 90*time.Second, "how long an unused connection stays open")
	flags.DurationVar(&f.drainNotice, "drain-notice", 2*time.Second, "how long to serve on, unready, after SIGTERM")
	flags.BoolVar(&c.Pprof, "pprof", false, "serve /debug/pprof/ on the admin address")
	_ = cmd.MarkFlagFilename("rules", "yaml", "yml") // fails only for an unknown flag
	return cmd
}

func (f *serveFlags) validate() error {
	c := &f.config
	for _, rule := range []struct {
		holds bool
		text  string
	}{
		{isAddress(c.Listen), "--listen needs an address with a port, such as 127.0.0.1:8080"},
		{c.Admin == "" || isAddress(c.Admin), "--admin needs an address with a port, such as 127.0.0.1:8081"},
		{c.Admin != "" || !c.Pprof, "--pprof needs an --admin address"},
		{c.Options.Decode.MaxBytes > 0, "--max-bytes must be above 0"},
		{c.MaxInFlight > 0, "--max-in-flight must be above 0"},
		{c.Options.DefaultTMax > 0, "--default-tmax must be above 0"},
		{c.Options.MaxTMax > 0, "--max-tmax must be above 0"},
		{c.Options.Reserve >= 0, "--reserve can't be negative"},
		{c.Options.Reserve < min(c.Options.DefaultTMax, c.Options.MaxTMax), "--reserve must be below --default-tmax and --max-tmax"},
		{c.ReadTimeout > 0, "--read-timeout must be above 0"},
		{c.IdleTimeout > 0, "--idle-timeout must be above 0"},
		{f.drainNotice >= 0, "--drain-notice can't be negative"},
	} {
		if !rule.holds {
			return errors.New(rule.text)
		}
	}
	return nil
}

// isAddress goes by form alone, since --check runs beside a server that holds the port.
func isAddress(address string) bool {
	_, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = net.LookupPort("tcp", port)
	}
	return err == nil && port != ""
}

func (f *serveFlags) run(cmd *cobra.Command) error {
	if err := f.validate(); err != nil {
		return err
	}
	if cmd.Flags().Changed("rules") {
		var err error
		if f.config.File, err = serve.LoadRules(f.rules); err != nil {
			if _, unreadable := errors.AsType[*os.PathError](err); unreadable {
				return fmt.Errorf("--rules: %w", err)
			}
			_, _ = fmt.Fprintln(cmd.ErrOrStderr(), err) // bare file:line, which editors follow
			return &exitError{status: exitTrouble}
		}
	}
	server, err := serve.New(f.config, slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)))
	if err != nil {
		return err
	}
	if f.check {
		_, err := fmt.Fprintln(cmd.OutOrStdout(), "ok")
		return err
	}

	// net/http's client quotes stray bytes from the upstream in the standard log.
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)

	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	if err := server.Start(); err != nil {
		return err
	}

	var notice time.Duration
	select {
	case sig := <-signals:
		if sig == syscall.SIGTERM {
			notice = f.drainNotice
		}
	case <-cmd.Context().Done():
	case err = <-server.Failed():
	}
	signal.Stop(signals) // the next one ends the process
	return errors.Join(err, server.Drain(context.WithoutCancel(cmd.Context()), notice))
}
