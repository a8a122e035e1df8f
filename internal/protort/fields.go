package protort

import "iter"

// Fields yields the number and the value of each field of a message, without the
// value's length. It stops at a group, and at anything that is malformed.
func Fields(message []byte) iter.Seq2[int, []byte] {
	return func(yield func(number int, value []byte) bool) {
		for i := 0; i < len(message); {
			it, bad := cut(message, i, len(message), 0)
			if bad != nil || !yield(it.number(), message[it.Start:it.End]) {
				return
			}
			i = it.End
		}
	}
}
