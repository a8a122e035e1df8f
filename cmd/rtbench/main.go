// Rtbench validates, formats, queries and summarises OpenRTB logs, serves a
// validation tier, and generates JSON codecs for Go types. Run "rtbench help".
package main

import (
	"os"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
