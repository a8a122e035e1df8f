package measure

import (
	"runtime"
	"strconv"
)

// A LiveHeap stands for a service's long-lived data. Without one, the collector
// would run after every 4 MiB of allocation.
type LiveHeap struct {
	flat     []byte
	segments map[string]*segment
}

type segment struct {
	name      string
	parent    *segment
	campaigns []int64
}

// FlatHeap holds no pointers. It spaces collections out and keeps each so short
// that one contender's garbage does not slow the next one's round.
func FlatHeap(mib int) *LiveHeap { return &LiveHeap{flat: make([]byte, mib<<20)} }

// LinkedHeap holds small objects in a map, which every collection must trace.
func LinkedHeap(mib int) *LiveHeap {
	const bytesEach = 256 // with the name, the campaigns and the map's slot
	h := &LiveHeap{segments: make(map[string]*segment)}
	var parent *segment
	for i := range mib << 20 / bytesEach {
		s := &segment{name: "segment-" + strconv.Itoa(i), parent: parent, campaigns: make([]int64, 18)}
		h.segments[s.name] = s
		if i%64 == 0 {
			s.parent, parent = nil, s
		}
	}
	return h
}

// Release ends the time for which h stays alive.
func (h *LiveHeap) Release() { runtime.KeepAlive(h) }
