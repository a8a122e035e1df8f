// Package compat tests that what was released keeps working. The command's flags and
// rules file are tested in its own module, and the API by scripts/test-compat.sh.
package compat
