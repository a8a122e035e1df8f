package cli

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestServeOutlivesASIGHUPWhileItStarts(t *testing.T) {
	const rules = "version: 1\n"
	t.Chdir(t.TempDir())
	// A pipe holds the server in the reading of its rules.
	if err := errors.Join(syscall.Mkfifo("rules.yaml", 0o600), os.WriteFile("new.yaml", []byte(rules), 0o600)); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	logs, stderr := io.Pipe()
	go func() {
		defer stderr.Close()
		run(ctx, serveArgs("--rules", "rules.yaml"), nil, io.Discard, stderr)
	}()

	pipe, err := os.OpenFile("rules.yaml", os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	_, err = pipe.WriteString(rules)
	if err := errors.Join(err, os.Rename("new.yaml", "rules.yaml"), syscall.Kill(os.Getpid(), syscall.SIGHUP), pipe.Close()); err != nil {
		t.Fatal(err)
	}
	reloaded := false
	for lines := bufio.NewScanner(logs); lines.Scan(); {
		if strings.Contains(lines.Text(), "reloaded the rules") {
			reloaded = true
			stop()
		}
	}
	if !reloaded {
		t.Error("the signal was lost")
	}
}
