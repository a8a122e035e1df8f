// Package corpustest gives tests the optional reference material that lies in
// a folder named shared beside the checkout.
package corpustest

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

// Root returns the folder of the checkout that the test runs in.
func Root(tb testing.TB) string {
	tb.Helper()
	dir, err := os.Getwd()
	if err != nil {
		tb.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.work")); err == nil {
			return dir
		}
	}
	tb.Skip("needs a checkout of the whole repository")
	return ""
}

// Path returns the location of a shared file, such as "corpus/requests.jsonl".
// It skips the test if the file is absent.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	path := filepath.Join(Root(tb), "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("needs ../shared/%s, which is not part of the repository", name)
	}
	return path
}

// Lines returns the lines of a shared file, skipping the test as Path does.
func Lines(tb testing.TB, name string) [][]byte {
	tb.Helper()
	data, err := os.ReadFile(Path(tb, name))
	if err != nil {
		tb.Fatal(err)
	}
	return bytes.Split(bytes.TrimSuffix(data, []byte("\n")), []byte("\n"))
}

// NeedsReuse skips a test of allocations in a build that does not reuse memory.
func NeedsReuse(tb testing.TB) {
	tb.Helper()
	if !reusesMemory {
		tb.Skip("memory is not reused under -race or the rtbdebug tag")
	}
}
