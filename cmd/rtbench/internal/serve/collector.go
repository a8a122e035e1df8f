package serve

import (
	"os"
	"runtime/debug"
)

// TuneCollector fits the process's garbage collector to a memory budget, and
// returns the function that undoes it. GOGC and GOMEMLIMIT, if set, still rule.
//
// The budget counts live memory only. Go's memory limit keeps the garbage on top
// of it small. Below that limit the collector can afford to run rarely.
func TuneCollector(budget int) (undo func()) {
	const percent = 400
	oldLimit, oldPercent := debug.SetMemoryLimit(-1), 0
	if os.Getenv("GOMEMLIMIT") == "" {
		const ownSize = 8 << 20 // the runtime, the rules and the metrics
		debug.SetMemoryLimit(min(int64(budget), 1<<60) + ownSize)
	}
	tunesPercent := os.Getenv("GOGC") == ""
	if tunesPercent {
		oldPercent = debug.SetGCPercent(percent)
	}
	return func() {
		debug.SetMemoryLimit(oldLimit)
		if tunesPercent {
			debug.SetGCPercent(oldPercent)
		}
	}
}
