package cli

import (
	"flag"

	"github.com/spf13/cobra"

	"github.com/rtbench/rtbench/internal/gen"
)

func newGenCommand() *cobra.Command {
	var cfg gen.Config
	cmd := &cobra.Command{
		Use:   "gen --type T[,U] [DIR]",
		Short: "Generate a JSON codec for your own Go types",
		Long: `Gen is the generator rtbgen under an older name. Prefer "go tool rtbgen", which
adds none of this command's dependencies to your module.

It writes one Go file into the package in DIR, by default the current one. For
each type T that holds the function ParseT, the type TDecoder, and the methods
AppendJSON, Clone and Equal.

Name a type of another package as import/path.T. It gets the functions
AppendTJSON, CloneT and EqualT instead of methods.

A field that has no JSON form is refused with its file and line, and then
nothing is written.`,
		Example: `  rtbench gen --type ImpExt,UserExt
  rtbench gen --type github.com/prebid/openrtb/v20/openrtb2.BidRequest --prebid`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				cfg.Dir = args[0]
			}
			cfg.Warnings = cmd.ErrOrStderr()
			return gen.Run(cfg)
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVarP(&cfg.Types, "type", "t", nil, "the types to generate for, separated by commas")
	flags.StringVarP(&cfg.Output, "output", "o", "", "the file to write (default: the first type in lower case, then _gen.go)")
	flags.BoolVar(&cfg.Getters, "getters", false, "add nil-safe getters to the package's structs")
	shared := flag.NewFlagSet("gen", flag.ContinueOnError)
	cfg.AddChoiceFlags(shared)
	flags.AddGoFlagSet(shared)
	return cmd
}
