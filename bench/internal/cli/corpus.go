package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rtbench/rtbench/bench/internal/corpus"
)

func corpusCommand() *cobra.Command {
	var seed uint64
	var count int
	long := "Write a built-in corpus to standard output as JSON Lines. Line breaks within\na document become spaces. The corpora are:\n"
	for _, r := range corpus.Recipes {
		long += fmt.Sprintf("\n  %-10s %s", r.Name, r.About)
	}
	cmd := &cobra.Command{
		Use:     "corpus NAME",
		Short:   "Write a built-in corpus as JSON Lines",
		Long:    long,
		Example: "  go -C bench run . corpus requests --count 1000 > requests.jsonl",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := inRange("count", count, 0, 1_000_000); err != nil {
				return err
			}
			c, err := corpus.Builtin(args[0], seed, count)
			if err != nil {
				return err
			}
			return c.WriteJSONL(cmd.OutOrStdout())
		},
	}
	cmd.Flags().Uint64Var(&seed, "seed", 1, "seed of the documents")
	cmd.Flags().IntVar(&count, "count", 0, "how many documents (default: as many as the suites use)")
	return cmd
}
