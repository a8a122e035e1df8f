// Package profile takes CPU and heap profiles of one operation, and lists the
// functions that weigh most in them.
package profile

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/rtbench/rtbench/bench/internal/measure"
)

// A Result holds the profiles of one run, in the format of go tool pprof.
type Result struct {
	Count     int
	Elapsed   time.Duration
	CPU, Heap []byte
	// TopCPU is by time in the function itself, TopHeap by the bytes that it allocated.
	TopCPU, TopHeap []Function
}

// A Function is one entry of a profile's ranking.
type Function struct {
	Name  string  `json:"name"`
	Value int64   `json:"value"` // nanoseconds or bytes
	Share float64 `json:"share"`
}

const topLength = 12

// Run profiles count operations, or as many as fit in limit if that is not 0.
func Run(op measure.Op, passLength, count int, limit time.Duration, progress func(done float64)) (*Result, error) {
	op.Cycle(0, passLength, passLength)
	runtime.GC()
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 128 << 10

	var cpu bytes.Buffer
	if err := pprof.StartCPUProfile(&cpu); err != nil {
		return nil, err
	}
	r := new(Result)
	start := time.Now()
	for r.Count < count && (limit == 0 || r.Elapsed < limit) {
		const batch = 1000
		end := min(r.Count+batch, count)
		profiled(op, r.Count, end, passLength)
		r.Count, r.Elapsed = end, time.Since(start)
		progress(float64(r.Count) / float64(count))
	}
	pprof.StopCPUProfile()

	cpuProfile, err := profile.ParseData(cpu.Bytes())
	if err != nil {
		return nil, fmt.Errorf("reading the CPU profile: %w", err)
	}
	heapProfile, err := allocationsOfProfiled()
	if err != nil {
		return nil, fmt.Errorf("taking the heap profile: %w", err)
	}
	var heap bytes.Buffer
	if err := heapProfile.Write(&heap); err != nil {
		return nil, err
	}
	r.CPU, r.TopCPU = cpu.Bytes(), top(cpuProfile, "cpu")
	r.Heap, r.TopHeap = heap.Bytes(), top(heapProfile, "alloc_space")
	return r, nil
}

// profiled gives the stacks of the measured operations a frame to know them by.
func profiled(op measure.Op, from, to, passLength int) { op.Cycle(from, to, passLength) }

var profiledFrame = regexp.MustCompile(`/profile\.profiled$`)

// allocationsOfProfiled returns the heap profile, less the lab's own allocations.
func allocationsOfProfiled() (*profile.Profile, error) {
	runtime.GC() // the profile reaches only as far as the last collection
	var buf bytes.Buffer
	if err := pprof.Lookup("allocs").WriteTo(&buf, 0); err != nil {
		return nil, err
	}
	p, err := profile.Parse(&buf)
	if err != nil {
		return nil, err
	}
	p.FilterSamplesByName(profiledFrame, nil, nil, nil)
	return p, nil
}

func top(p *profile.Profile, sampleType string) []Function {
	column := slices.IndexFunc(p.SampleType, func(t *profile.ValueType) bool { return t.Type == sampleType })
	values := map[string]int64{}
	var total int64
	for _, sample := range p.Sample {
		name := "(code without symbols)" // such as what sonic compiles at run time
		if len(sample.Location) > 0 && len(sample.Location[0].Line) > 0 {
			name = cmp.Or(shortName(sample.Location[0].Line[0].Function.Name), name)
		}
		values[name] += sample.Value[column]
		total += sample.Value[column]
	}
	functions := []Function{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if values[name] > 0 {
			functions = append(functions, Function{name, values[name], float64(values[name]) / float64(total)})
		}
	}
	slices.SortStableFunc(functions, func(a, b Function) int { return cmp.Compare(b.Value, a.Value) })
	return functions[:min(len(functions), topLength)]
}

var typeArguments = regexp.MustCompile(`\[.*\]`)

// shortName drops a function's type arguments, which can spell out whole structs,
// and so sums a generic function's instances.
func shortName(function string) string {
	return strings.TrimPrefix(typeArguments.ReplaceAllLiteralString(function, "[...]"), "github.com/")
}
