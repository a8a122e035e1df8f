package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/document"
	"github.com/rtbench/rtbench/cmd/rtbench/internal/logfile"
	"github.com/rtbench/rtbench/cmd/rtbench/internal/pipeline"
	"github.com/rtbench/rtbench/cmd/rtbench/internal/source"
	"github.com/rtbench/rtbench/internal/frame"
	"github.com/rtbench/rtbench/openrtb"
)

// A job is one run of a command over some logs.
type job struct {
	*console
	logFlags
	cmd     *cobra.Command
	reading document.Config
	topics  *topics

	badRecords atomic.Int64

	// These are only touched in the order of the input, or after the reading.
	unreadable bool
	notes      notes
	paths      pathWatch
}

// A handler is a command's part of a worker. Several run at once, and any may be
// discarded after a commit.
type handler interface {
	// handle takes a document, or a bad record as one with an Err.
	handle(d *document.Document, out *pipeline.Output)
	// commit is the place to add to shared totals. Calls never overlap, and come
	// in the order of the input.
	commit()
}

func (f *logFlags) newJob(cmd *cobra.Command) (*job, error) {
	config, err := f.config()
	if err != nil {
		return nil, err
	}
	topics, err := f.kafka.newTopics(cmd)
	if err != nil {
		return nil, err
	}
	return &job{console: newConsole(cmd.OutOrStdout(), cmd.ErrOrStderr()), logFlags: *f, cmd: cmd, reading: config, topics: topics}, nil
}

// read runs handlers over the documents of some files or topics. One that can't be read
// is reported and passed over, so an error means that the job can't go on.
func (j *job) read(paths []string, newHandler func() handler) error {
	if len(paths) == 0 {
		if isTerminal(j.cmd.InOrStdin()) {
			return &exitError{exitTrouble, fmt.Errorf(`no input: name a file, pipe one in, or give "-" to type it (see %q)`, j.cmd.CommandPath()+" --help")}
		}
		paths = []string{source.StdinPath}
	}
	typed := slices.Contains(paths, source.StdinPath) && isTerminal(j.cmd.InOrStdin())
	if stderr := j.cmd.ErrOrStderr(); !j.noProgress && !typed && isTerminal(stderr) && os.Getenv("TERM") != "dumb" {
		j.bytesRead.Store(0)
		defer j.showProgress(stderr, j.totalSize(paths))()
	}
	files := &source.Files{
		Paths:  paths,
		Stdin:  j.cmd.InOrStdin(),
		Limits: frame.Limits{MaxBytes: j.options.MaxBytes, MaxDepth: openrtb.DefaultMaxDepth},
		Form:   forms[j.form],
		Count:  func(n int) { j.bytesRead.Add(int64(n)) },
		Output: statOf(j.cmd.OutOrStdout()),
	}
	if !j.reading.WholeRecords {
		files.Unwrap = &j.reading.Unwrap
	}
	src, err := j.withTopics(files)
	if err != nil {
		return err
	}
	return j.readSource(src, newHandler)
}

// readSource is read for any source.
func (j *job) readSource(src source.Source, newHandler func() handler) error {
	p := pipeline.Pipeline{
		NewWorker: func() pipeline.Worker { return j.newWorker(newHandler()) },
		Data:      j.data,
	}
	err := p.Run(j.cmd.Context(), src)
	j.sumUp(err == nil)
	return err
}

// totalSize returns the bytes to be read, or -1 if that is unknown.
func (j *job) totalSize(paths []string) int64 {
	var total int64
	for _, path := range paths {
		info := statOf(j.cmd.InOrStdin())
		if path != source.StdinPath {
			info, _ = os.Stat(path) // opening it will report the error
		}
		switch {
		case info != nil && info.IsDir():
			for file, listErr := range logfile.Files(path) {
				if info, err := os.Stat(file); listErr == nil && err == nil {
					total += info.Size()
				}
			}
		case info == nil || !info.Mode().IsRegular():
			return -1
		default:
			total += info.Size()
		}
	}
	if total == 0 {
		return -1
	}
	return total
}

// write is for what comes before or after the records' own output.
func (j *job) write(data []byte) error {
	_, err := j.data.Write(data)
	return err
}

// outcome turns the error that ended the job, if any, into the command's.
// A closed pipe is no failure: its reader has all that it wants.
func (j *job) outcome(err error) error {
	err = j.closeTopics(err)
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

// withoutPath keeps a message from naming its file twice.
func withoutPath(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}
