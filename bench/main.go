// Bench is rtbench's lab. It compares Go's JSON libraries on OpenRTB, on
// built-in documents or on your own:
//
//	go -C bench run . decode --input traffic.jsonl
//
// docs/lab.md describes the suites, and docs/benchmarks.md the method.
package main

import (
	"os"

	"github.com/rtbench/rtbench/bench/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
