package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/logfile"
	"github.com/rtbench/rtbench/cmd/rtbench/internal/pipeline"
	"github.com/rtbench/rtbench/internal/frame"
	"github.com/rtbench/rtbench/openrtb"
)

const (
	stdinArg  = "-"
	stdinName = "<stdin>"
)

const inputHelp = `

Input is the named files or, with none or "-", standard input. It may be JSON
Lines, pretty-printed or concatenated documents or a top-level array, compressed
with gzip or zstd, in UTF-8 or UTF-16. A bad record is reported on standard error
as file:line, and the rest is still read.`

const statusHelp = `

Exit status: 0, or 1 if a record is bad, or 2 for misuse or a file that can't be
read or written.`

// logFlags are the flags of every command that reads logs.
type logFlags struct {
	options    openrtb.Options
	kind       string
	noProgress bool
}

func (f *logFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().SortFlags = false
	cmd.Flags().IntVar(&f.options.MaxBytes, "max-bytes", openrtb.DefaultMaxBytes, "largest record to accept")
	cmd.Flags().BoolVar(&f.noProgress, "no-progress", false, "show no progress bar, even on a terminal")
}

// addDecodingTo is addTo for a command that decodes the records.
func (f *logFlags) addDecodingTo(cmd *cobra.Command) {
	f.kind = kindAuto
	cmd.Flags().BoolVar(&f.options.Strict, "strict", false, "refuse a record that would need a repair")
	addChoice(cmd, &f.kind, "kind", "what the records are", kindAuto, kindRequest, kindResponse)
	f.addTo(cmd)
}

// A job is one run of a command over some logs.
type job struct {
	*console
	logFlags
	cmd    *cobra.Command
	limits frame.Limits

	badRecords atomic.Int64
	unreadable bool
}

func (f *logFlags) newJob(cmd *cobra.Command) (*job, error) {
	const most = 1 << 28 // so that the memory allowed below fits 32 bits
	if f.options.MaxBytes <= 0 || f.options.MaxBytes > most {
		return nil, fmt.Errorf("--max-bytes must be from 1 to %d", most)
	}
	j := &job{
		console:  newConsole(cmd.OutOrStdout(), cmd.ErrOrStderr()),
		logFlags: *f,
		cmd:      cmd,
		limits:   frame.Limits{MaxBytes: f.options.MaxBytes, MaxDepth: openrtb.DefaultMaxDepth},
	}
	j.options.MaxMemory = max(openrtb.DefaultMaxMemory, f.options.MaxBytes*(openrtb.DefaultMaxMemory/openrtb.DefaultMaxBytes))
	return j, nil
}

// read runs workers over each file in turn. A file that can't be read is
// reported and passed over, so an error means that nothing more can be written.
func (j *job) read(paths []string, newWorker func(file string) pipeline.Worker) error {
	if len(paths) == 0 {
		if isTerminal(j.cmd.InOrStdin()) {
			return &exitError{exitTrouble, fmt.Errorf(`no input: name a file, pipe one in, or give "-" to type it (see %q)`, j.cmd.CommandPath()+" --help")}
		}
		paths = []string{stdinArg}
	}
	typed := slices.Contains(paths, stdinArg) && isTerminal(j.cmd.InOrStdin())
	if stderr := j.cmd.ErrOrStderr(); !j.noProgress && !typed && isTerminal(stderr) && os.Getenv("TERM") != "dumb" {
		j.bytesRead.Store(0)
		defer j.showProgress(stderr, j.totalSize(paths))()
	}
	for _, path := range paths {
		if err := j.readFile(path, newWorker); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) readFile(path string, newWorker func(file string) pipeline.Worker) error {
	name, src := stdinName, j.cmd.InOrStdin()
	if path != stdinArg {
		file, err := os.Open(path)
		if err != nil {
			j.cannotRead(path, err)
			return nil
		}
		defer file.Close()
		name, src = path, file
	}
	if in := statOf(src); in != nil && in.Mode().IsRegular() && os.SameFile(in, statOf(j.cmd.OutOrStdout())) {
		j.cannotRead(name, errors.New("the input is also the output"))
		return nil
	}
	text, err := logfile.NewReader(j.counted(src))
	if err != nil {
		j.cannotRead(name, err)
		return nil
	}
	p := pipeline.Pipeline{
		Limits:      j.limits,
		NewWorker:   func() pipeline.Worker { return newWorker(name) },
		Data:        j.data,
		Diagnostics: j.diagnostics,
	}
	err = p.Run(j.cmd.Context(), text)
	if failed, ok := errors.AsType[*pipeline.ReadError](err); ok {
		j.cannotRead(fmt.Sprintf("%s:%d", name, failed.Line), failed.Err)
		return nil
	}
	return err
}

func (j *job) cannotRead(place string, err error) {
	j.unreadable = true
	j.diagnose("%s: %v", place, withoutPath(err))
}

// withoutPath keeps a message from naming its file twice.
func withoutPath(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}

// totalSize returns the bytes to be read, or -1 if that is unknown.
func (j *job) totalSize(paths []string) int64 {
	var total int64
	for _, path := range paths {
		info := statOf(j.cmd.InOrStdin())
		if path != stdinArg {
			info, _ = os.Stat(path) // opening it will report the error
		}
		if info == nil || !info.Mode().IsRegular() {
			return -1
		}
		total += info.Size()
	}
	if total == 0 {
		return -1
	}
	return total
}

// reject reports a bad record.
func (j *job) reject(out *pipeline.Output, file string, rec frame.Record, err error) {
	j.badRecords.Add(1)
	out.Diagnose(diagnostic("%s:%d: %v", file, faultLine(rec, err), err))
}

func faultLine(rec frame.Record, err error) int {
	if e, ok := errors.AsType[*openrtb.Error](err); ok {
		return rec.LineAt(e.Offset)
	}
	return rec.Line
}

// write is for what comes before or after the records' own output.
func (j *job) write(data []byte) error {
	_, err := j.data.Write(data)
	return err
}

// outcome turns the error that ended the job, if any, into the command's.
// A closed pipe is no failure: its reader has all that it wants.
func (j *job) outcome(err error) error {
	_, decided := errors.AsType[*exitError](err)
	switch {
	case decided:
		return err
	case err != nil && !isBrokenPipe(err):
		return fmt.Errorf("writing the output: %w", withoutPath(err))
	case j.unreadable:
		return &exitError{status: exitTrouble}
	case j.badRecords.Load() > 0:
		return &exitError{status: exitBadInput}
	}
	return nil
}
