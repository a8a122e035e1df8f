//go:build !race && !rtbdebug

package corpustest

const reusesMemory = true
