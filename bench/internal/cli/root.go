// Package cli is the lab's command line.
package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/rtbench/rtbench/bench/internal/report"
	"github.com/rtbench/rtbench/bench/internal/suite"
)

// Run runs the command that args name, and returns its exit status.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:   "bench",
		Short: "Compare Go's JSON libraries on OpenRTB, on built-in documents or your own",
		Example: "  go -C bench run . decode\n" +
			"  go -C bench run . decode --input traffic.jsonl --format markdown\n" +
			"  go -C bench run . encode --quick --impl ours,goccy-fastest\n" +
			"  go -C bench run . profile --impl ParseFastArena",
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	for _, s := range suite.All {
		root.AddCommand(suiteCommand(s))
	}
	root.AddCommand(profileCommand(), corpusCommand(), publishCommand())
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.DisableSuggestions = true // they span lines, which Printable would escape
	if cmd, err := root.ExecuteC(); err != nil {
		fmt.Fprintf(stderr, "bench: %s\nSee %s --help.\n", report.Printable(err.Error()), cmd.CommandPath())
		return 2
	}
	return 0
}
