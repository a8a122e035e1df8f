package mem

import "testing"

func takeInts(a *Arena, n int) bool {
	for range n {
		if !a.Ints.Reserve(a, 1, 1) {
			return false
		}
		a.Ints.Next()
	}
	return a.WithinLimit()
}

func TestAWarmArenaKeepsTheSameLimit(t *testing.T) {
	const limit = 4096
	var warm Arena
	warm.Restart(1 << 20)
	takeInts(&warm, 10000)
	for _, n := range []int{1, 512, 513, 1024, 1025, 5000} {
		var cold Arena
		cold.Restart(limit)
		warm.Restart(limit)
		want := Doubled(n)*warm.Ints.itemSize <= limit
		if gotCold, gotWarm := takeInts(&cold, n), takeInts(&warm, n); gotCold != want || gotWarm != want {
			t.Errorf("%d ints: a new arena says %v and a warm one %v, want %v", n, gotCold, gotWarm, want)
		}
	}
}

func TestPoolDropsWhatIsRetired(t *testing.T) {
	pool := Pool[[]byte]{Retired: func(b *[]byte, n int) bool { return len(*b) > 16*n }}
	pool.Put(new(make([]byte, 1000)))
	if b := pool.Take(1); len(*b) != 0 {
		t.Errorf("got a buffer of %d bytes for an input of 1", len(*b))
	}
}
