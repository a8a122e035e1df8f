// Run is the generator for this module's own packages. Unlike "rtbench gen" it
// imports no generated code, so it builds while that code is stale or broken.
package main

import (
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/rtbench/rtbench/internal/gen"
)

func main() {
	cfg := gen.Config{Warnings: os.Stderr}
	flag.Func("type", "the root types, separated by commas", func(list string) error {
		cfg.Types = append(cfg.Types, strings.Split(list, ",")...)
		return nil
	})
	flag.StringVar(&cfg.Output, "output", "", "the file to write")
	flag.BoolVar(&cfg.Getters, "getters", false, "add nil-safe getters")
	flag.BoolVar(&cfg.ArenaOnly, "arena-only", false, "leave the decoding API to the package")
	flag.BoolVar(&cfg.Copies, "copies", false, "add functions that detach a value from its arena, and copy one into reused memory")
	flag.Parse()
	if err := gen.Run(cfg); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
