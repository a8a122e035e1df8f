//go:build !goexperiment.jsonv2

package contender

// StdHasV2 reports whether this build's standard library holds encoding/json/v2.
const StdHasV2 = false
