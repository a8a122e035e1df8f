//go:build race || rtbdebug

package corpustest

// reusesMemory is false where pools drop items on purpose, or arenas are never reused.
const reusesMemory = false
