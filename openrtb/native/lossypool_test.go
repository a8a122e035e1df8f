//go:build race || rtbdebug

package native_test

func init() { lossyPool = true }
