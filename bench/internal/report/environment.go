package report

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"
)

// An Environment is the machine and the build that gave a Report's figures.
type Environment struct {
	CPU         string `json:"cpu"`
	Vector      string `json:"vector,omitempty"`
	GOMAXPROCS  int    `json:"gomaxprocs"`
	Go          string `json:"go"`
	Platform    string `json:"platform"`
	Tags        string `json:"tags,omitempty"`
	Experiment  string `json:"goexperiment,omitempty"`
	Race        bool   `json:"race,omitempty"`
	LiveHeapMiB int    `json:"live_heap_mib"`
	Quick       bool   `json:"quick"`
	Date        string `json:"date"`
}

// ThisEnvironment describes the running program.
func ThisEnvironment(liveHeapMiB int, quick bool) Environment {
	env := Environment{
		CPU:         cmp.Or(cpuid.CPU.BrandName, "unknown CPU"),
		GOMAXPROCS:  runtime.GOMAXPROCS(0),
		Go:          runtime.Version(),
		Platform:    runtime.GOOS + "/" + runtime.GOARCH,
		LiveHeapMiB: liveHeapMiB,
		Quick:       quick,
		Date:        time.Now().Format(time.DateOnly),
	}
	switch {
	case cpuid.CPU.Has(cpuid.AVX512BW):
		env.Vector = "AVX-512"
	case cpuid.CPU.Has(cpuid.AVX2):
		env.Vector = "AVX2"
	case cpuid.CPU.Has(cpuid.ASIMD):
		env.Vector = "NEON"
	}
	for _, setting := range buildInfo().Settings {
		switch setting.Key {
		case "-tags":
			env.Tags = setting.Value
		case "GOEXPERIMENT":
			env.Experiment = setting.Value
		case "-race":
			env.Race = true
		}
	}
	return env
}

func (e Environment) String() string {
	parts := []string{e.CPU}
	add := func(present bool, part string) {
		if present {
			parts = append(parts, part)
		}
	}
	add(e.Vector != "", e.Vector)
	add(true, fmt.Sprintf("GOMAXPROCS %d, %s %s", e.GOMAXPROCS, e.Go, e.Platform))
	add(e.Tags != "", "-tags "+e.Tags)
	add(e.Experiment != "", "GOEXPERIMENT="+e.Experiment)
	add(e.Race, "race detector on")
	add(e.LiveHeapMiB > 0, fmt.Sprintf("%d MiB live heap", e.LiveHeapMiB))
	add(true, e.Date)
	add(e.Quick, "a quick run, so the figures are rough")
	return strings.Join(parts, ", ")
}

// ModuleVersion returns the version of a module that is linked in, or "".
func ModuleVersion(path string) string {
	for _, module := range buildInfo().Deps {
		if module.Path == path {
			return module.Version
		}
	}
	return ""
}

func buildInfo() *debug.BuildInfo {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info
	}
	return new(debug.BuildInfo)
}
