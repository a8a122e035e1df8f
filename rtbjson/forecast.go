package rtbjson

import (
	"maps"
	"math/bits"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
)

// Allocating takes about as long as the rest of decoding. So for each type and each size of
// input, the decoder samples what the early documents need. From then on it starts with one
// block that holds the first chunk of every stock that is likely to be used. A document that
// needs more allocates it as before.

const (
	smallestSizeBits = 6 // shorter inputs hold too little for a block
	sizeClasses      = 9 // longer inputs than these fill chunks of their own
	sampleEvery      = 16
	sampleCount      = 48
	maxBlockBytes    = 16 << 10
	// allocationWorth is how many unused bytes cost as much time as one more allocation.
	allocationWorth = 200
)

// A forecast is for one type and one size of input. It is made once, because the type of
// a block is never freed.
type forecast struct {
	block atomic.Pointer[block]

	documents atomic.Uint32
	mu        sync.Mutex
	samples   []tally
}

// A tally counts the values that one document took from each stock.
type tally map[*stock]int

// A block is a struct of arrays, so the collector knows where its pointers are.
type block struct {
	list   typeWord     // of a pointer to a slice of the struct
	arrays []blockArray // none if a block would not pay
	slots  uint64       // those of the arrays' stocks
}

type blockArray struct {
	stock  *stock
	offset uintptr
	len    int
}

// forecastFor returns the forecast for an input of n bytes, or nil.
func (root *decodeRoot) forecastFor(n int) *forecast {
	if class := uint(bits.Len(uint(n)>>smallestSizeBits) - 1); class < sizeClasses {
		return &root.forecasts[class]
	}
	return nil
}

// prepare gives d its first chunks, or now and then has it keep a tally.
func (f *forecast) prepare(d *decoder) {
	b := f.block.Load()
	if b == nil {
		if f.documents.Add(1)%sampleEvery == 0 {
			d.tally = tally{}
		}
		return
	}
	memory := d.allocate(b.list, 1)
	for _, a := range b.arrays {
		d.chunks[a.stock.slot%chunkSlots] = chunk{a.stock, add(memory, a.offset), 0, a.len}
	}
	d.usedChunks = b.slots
}

// wanted reports whether prepare has anything to do.
func (f *forecast) wanted() bool {
	b := f.block.Load()
	return b == nil || len(b.arrays) > 0
}

func (f *forecast) record(sample tally) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.block.Load() != nil {
		return
	}
	if f.samples = append(f.samples, sample); len(f.samples) == sampleCount {
		f.block.Store(blockFor(f.samples))
		f.samples = nil
	}
}

func blockFor(samples []tally) *block {
	counts := map[*stock][]int{} // of the samples that have any
	for _, sample := range samples {
		for s, n := range sample {
			counts[s] = append(counts[s], n)
		}
	}
	b, spared, size := new(block), 0, 0
	var fields []reflect.StructField
	for _, s := range slices.SortedFunc(maps.Keys(counts), func(a, b *stock) int { return int(a.slot) - int(b.slot) }) {
		n, slot := likelyCount(counts[s], len(samples), int(s.size)), uint64(1)<<s.slot
		if n == 0 || s.size == 0 || b.slots&slot != 0 || n > (maxBlockBytes-size)/int(s.size) {
			continue
		}
		b.arrays, b.slots = append(b.arrays, blockArray{stock: s, len: n}), b.slots|slot
		fields = append(fields, reflect.StructField{Name: "A" + strconv.Itoa(len(fields)), Type: reflect.ArrayOf(n, s.typ)})
		spared, size = spared+len(counts[s]), size+n*int(s.size)
	}
	if 2*spared < 3*len(samples) { // on average it would spare less than half an allocation
		return new(block)
	}
	typ := reflect.StructOf(fields)
	b.list = listWordOf(typ)
	for i := range b.arrays {
		b.arrays[i].offset = typ.Field(i).Offset
	}
	return b
}

// likelyCount returns how many values to provide: the last must be used so often that
// the allocations which it spares are worth the times when its bytes are wasted.
func likelyCount(counts []int, samples, size int) int {
	slices.Sort(counts)
	needed := samples*min(size, maxBlockBytes)/(size+allocationWorth) + 1
	if needed > len(counts) {
		return 0
	}
	return counts[len(counts)-needed]
}
