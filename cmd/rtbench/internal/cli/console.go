package cli

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/termtext"
)

// A console is a command's two output streams, and the progress bar that has to
// get out of their way.
type console struct {
	data, diagnostics io.Writer
	bytesRead         atomic.Int64

	mu      sync.Mutex
	bar     *progressbar.ProgressBar
	drawn   bool
	midLine bool // the cursor follows text, which the bar would overwrite
}

func newConsole(stdout, stderr io.Writer) *console {
	c := new(console)
	c.diagnostics = &consoleStream{console: c, dst: stderr, onScreen: true}
	if isTerminal(stdout) {
		c.data = &consoleStream{console: c, dst: termtext.NewWriter(stdout), onScreen: true}
	} else {
		c.data = &consoleStream{console: c, dst: stdout}
	}
	return c
}

type consoleStream struct {
	*console
	dst      io.Writer
	onScreen bool
	used     bool
}

func (s *consoleStream) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.onScreen || !s.used { // a pipe's first lines often reach the screen, through head
		s.clearBar()
	}
	if s.used = true; s.onScreen {
		s.midLine = p[len(p)-1] != '\n'
	}
	return s.dst.Write(p)
}

func (c *console) clearBar() {
	if c.drawn {
		_ = c.bar.Clear() // the bar is a courtesy, so its errors end nothing
		c.drawn = false
	}
}

// showProgress draws bytesRead on a terminal until stop is called. total is
// negative if unknown.
func (c *console) showProgress(terminal io.Writer, total int64) (stop func()) {
	c.bar = progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(terminal),
		progressbar.OptionShowBytes(true),
		progressbar.OptionShowCount(),
		progressbar.OptionShowTotalBytes(total > 0),
		progressbar.OptionSetWidth(20),
		progressbar.OptionSpinnerType(9),
		progressbar.OptionSetSpinnerChangeInterval(0), // else it draws from a goroutine of its own
	)
	draw := func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		read := c.bytesRead.Load()
		if total > 0 {
			read = min(read, total-1) // a log may grow, and a finished bar can't be cleared
		}
		if !c.midLine {
			_ = c.bar.Set64(read)
			_ = c.bar.RenderBlank()
			c.drawn = true
		}
	}
	draw()

	quit := make(chan struct{})
	var drawer sync.WaitGroup
	drawer.Go(func() {
		for tick := time.Tick(100 * time.Millisecond); ; {
			select {
			case <-tick:
				draw()
			case <-quit:
				return
			}
		}
	})
	return func() {
		close(quit)
		drawer.Wait()
		c.mu.Lock()
		defer c.mu.Unlock()
		c.clearBar()
	}
}

// diagnose prints one line on standard error, which has nowhere to report a failure.
func (c *console) diagnose(format string, args ...any) {
	_, _ = c.diagnostics.Write(diagnostic(format, args...))
}

func diagnostic(format string, args ...any) []byte {
	return append(termtext.Append(nil, fmt.Sprintf(format, args...)), '\n')
}

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// statOf returns nil unless the stream is an open file.
func statOf(stream any) fs.FileInfo {
	if f, ok := stream.(*os.File); ok {
		if info, err := f.Stat(); err == nil {
			return info
		}
	}
	return nil
}
