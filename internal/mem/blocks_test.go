package mem

import (
	"math/rand/v2"
	"runtime"
	"strconv"
	"sync"
	"testing"
)

type (
	named struct {
		size int
		name *string
	}
	listed struct {
		price float64
		words []string
	}
	common  struct{ texts Batch[string] }
	several struct {
		common
		ints  Batch[int]
		named Batch[named]
		lists Batch[listed]
		flags Batch[bool]
	}
)

func wanting(rng *rand.Rand, most int) *several {
	var c several
	c.texts.Want, c.named.Want, c.lists.Want, c.flags.Want = 1+rng.IntN(most), 1+rng.IntN(most), 1+rng.IntN(most), 1+rng.IntN(most)
	return &c
}

func TestBlocksSupplyEveryBatchAtOnce(t *testing.T) {
	var blocks Blocks[several]
	for want, allocations := range map[int]float64{3: 1, 100: 2} {
		got := testing.AllocsPerRun(10, func() {
			var c several
			c.texts.Want, c.named.Want, c.lists.Want, c.flags.Want = want, want, want, want
			blocks.Supply(&c)
			if min(len(c.texts.items), len(c.named.items), len(c.lists.items), len(c.flags.items)) < want {
				t.Fatalf("a batch has no room for %d values", want)
			}
		})
		if got != allocations {
			t.Errorf("%d values of each kind took %v allocations, want %v", want, got, allocations)
		}
	}
}

// Only a block points to the strings here, so they are lost if the collector misreads it.
func TestTheCollectorSeesIntoBlocks(t *testing.T) {
	var blocks Blocks[several]
	var wg sync.WaitGroup
	for seed := range uint64(4) {
		wg.Go(func() {
			rng := rand.New(rand.NewPCG(seed, 0))
			text := func(n int) string { return "text number " + strconv.Itoa(n) }
			var kept [][]named
			var lists [][]listed
			for range 50 {
				c := wanting(rng, 80)
				blocks.Supply(c)
				kept, lists = append(kept, c.named.Take(c.named.Want)), append(lists, c.lists.Take(c.lists.Want))
				for n := range kept[len(kept)-1] {
					kept[len(kept)-1][n] = named{n, new(text(n))}
				}
				for n := range lists[len(lists)-1] {
					lists[len(lists)-1][n] = listed{rng.Float64(), []string{text(n)}}
				}
				for n, flags := 0, c.flags.Take(c.flags.Want); n < len(flags); n++ {
					flags[n] = true
				}
			}
			runtime.GC()
			for n := range 20000 {
				garbage := []string{text(-n)}
				runtime.KeepAlive(garbage)
			}
			for i := range kept {
				for n, v := range kept[i] {
					if v.size != n || *v.name != text(n) {
						t.Errorf("value %d is %d, %q", n, v.size, *v.name)
					}
				}
				for n, v := range lists[i] {
					if v.words[0] != text(n) {
						t.Errorf("list %d holds %q", n, v.words)
					}
				}
			}
		})
	}
	wg.Wait()
}

func TestLayoutsAreBounded(t *testing.T) {
	var blocks Blocks[several]
	blocks.count.Store(maxLayouts - 2)
	for want := 1; want < 1<<14; want *= 3 {
		var c several
		c.texts.Want, c.named.Want = want, want
		blocks.Supply(&c)
		if got := c.named.Take(want); len(got) != want {
			t.Errorf("took %d values, want %d", len(got), want)
		}
	}
	if got := blocks.count.Load(); got != maxLayouts {
		t.Errorf("%d layouts, want %d", got, maxLayouts)
	}
}

func TestABatchThatWantedTooFewAllocatesAgain(t *testing.T) {
	var blocks Blocks[several]
	c := wanting(rand.New(rand.NewPCG(1, 0)), 1)
	blocks.Supply(c)
	list := c.lists.Next()
	list.price = 2
	for n := range 100 {
		c.named.Next().size = n
	}
	if list.price != 2 || len(c.ints.items) != 0 {
		t.Errorf("got the price %v and room for %d ints, want 2 and 0", list.price, len(c.ints.items))
	}
}
