package rtbjson

import (
	"reflect"
	"sync"
	"sync/atomic"
)

const planSlotBits = 10

// A planCache finds the plan for the type of a value. Plans do not change once they
// are in it, so goroutines share them freely.
type planCache[P any] struct {
	make func(reflect.Type) *P // runs under mu

	// A slot belongs to the first type that hashes to it. The others are found in all.
	slots [1 << planSlotBits]atomic.Pointer[cachedPlan[P]]
	all   sync.Map // typeWord -> *P
	mu    sync.Mutex
}

type cachedPlan[P any] struct {
	typ  typeWord
	plan *P
}

// planFor returns the plan for the type of v, which must not be nil.
func (c *planCache[P]) planFor(v any) *P {
	typ, _ := unbox(v)
	slot := &c.slots[typ.hash()>>(64-planSlotBits)]
	if cached := slot.Load(); cached != nil && cached.typ == typ {
		return cached.plan
	}
	if plan, ok := c.all.Load(typ); ok {
		return plan.(*P)
	}
	plan := c.makeLocked(reflect.TypeOf(v))
	c.all.Store(typ, plan)
	slot.CompareAndSwap(nil, &cachedPlan[P]{typ, plan})
	return plan
}

func (c *planCache[P]) makeLocked(t reflect.Type) *P {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.make(t)
}
