// Package corpustest gives tests the optional reference material that lies in
// a folder named shared beside the checkout.
package corpustest

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Path returns the location of a shared file, such as "corpus/requests.jsonl".
// It skips the test if the file is absent.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	_, self, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(self), "..", "..", "..", "shared", filepath.FromSlash(name))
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
