package cli

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/rtbench/rtbench/bench/internal/report"
)

// newProgress shows a bar if w is a terminal. It draws only when show is called,
// so nothing runs beside the measurements.
func newProgress(w io.Writer) (show func(label string, done float64), erase func()) {
	if f, ok := w.(*os.File); !ok || !term.IsTerminal(int(f.Fd())) {
		return func(string, float64) {}, func() {}
	}
	const steps = 1000
	bar := progressbar.NewOptions(steps,
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetWidth(30),
		progressbar.OptionSetPredictTime(false),
		progressbar.OptionThrottle(200*time.Millisecond),
		progressbar.OptionClearOnFinish())
	// A bar that cannot be drawn is no reason to stop.
	show = func(label string, done float64) {
		bar.Describe(report.Printable(label))
		_ = bar.Set(min(int(done*steps), steps-1))
	}
	return show, func() { _ = bar.Finish() }
}
