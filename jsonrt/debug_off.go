//go:build !rtbdebug

package jsonrt

const debug = false

type bounds struct{}

func boundsOf(int) bounds { return bounds{} }

func (bounds) check(_, _ int) {}

// Release tells the Reader that nothing it decoded is in use any more. That
// matters only under the rtbdebug tag.
func (r *Reader) Release() {}
