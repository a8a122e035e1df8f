package suite

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/rtbench/rtbench/bench/internal/contender"
	"github.com/rtbench/rtbench/bench/internal/corpus"
	"github.com/rtbench/rtbench/bench/internal/report"
	"github.com/rtbench/rtbench/bench/internal/schema"
	"github.com/rtbench/rtbench/bench/internal/schema/records"
)

// Stdlib sets encoding/json against json/v2, and the others, on general data.
var Stdlib = &Suite{
	Name:      "stdlib",
	About:     "Compare encoding/json, json/v2 and the others on general data",
	time:      40 * time.Second,
	quickTime: 12 * time.Second,
	notes: func(*Config) []string {
		build := "encoding/json runs on its original engine in this build. With GOEXPERIMENT=jsonv2, the default from Go 1.27, it runs on v2's."
		if contender.StdHasV2 {
			build = "encoding/json runs on v2's engine in this build. With GOEXPERIMENT=nojsonv2 it runs on its original one."
		}
		return []string{
			build,
			"encoding/json sorts map keys and escapes HTML; json/v2 does neither by default.",
			"For the log, one operation is the whole stream. encoding/json, json/v2 and rtbjson use their stream decoders and encoders, and generated reads through jsonrt.Stream; the others take a line at a time.",
			columnsNote,
		}
	},
	heats: stdlibHeats,
	judge: func(r *Race, s stint) report.Table {
		table := throughput(r, s)
		named(contender.Std).compare(&table, contender.StdV2)
		for _, b := range []basis{named(contender.Std), named(contender.StdV2), fastestPeer} {
			b.compare(&table, contender.Generated)
		}
		if r.decodes {
			copyingPeer.compare(&table, contender.DropIn)
		}
		return table
	},
}

const (
	logLength = 1000
	userBytes = 400 // roughly
)

func stdlibHeats(cfg *Config) []Heat {
	var unmarshal, marshal []Heat
	for _, n := range []int{1, 100, 10_000} {
		title := report.Whole(float64(n)) + " users"
		if n == 1 {
			title = "1 user"
		}
		size := float64(n * userBytes)
		users := func() *corpus.Corpus {
			return &corpus.Corpus{Name: title, Shape: schema.Users, Docs: [][]byte{mustMarshal(records.SampleUsers(cfg.Seed, n))}}
		}
		unmarshal = append(unmarshal, Heat{"unmarshal " + title, func() *Race {
			race := newRace(users())
			for _, c := range cfg.Contenders {
				race.enterDecoders(c, schema.Users, "")
			}
			return race
		}, size})
		marshal = append(marshal, Heat{"marshal " + title, func() *Race { return encodeRace(cfg, users()) }, size})
	}
	logHeat := func(verb string, enter func(*logRace, *contender.Contender)) Heat {
		return Heat{Title: fmt.Sprintf("%s a log of %s", verb, report.Whole(logLength)), Prepare: func() *Race {
			race := newLogRace(records.SampleLog(cfg.Seed, logLength))
			for _, c := range cfg.Contenders {
				enter(race, c)
			}
			return race.Race
		}}
	}
	unmarshal = append(unmarshal, logHeat("unmarshal", (*logRace).enterReader))
	marshal = append(marshal, logHeat("marshal", (*logRace).enterWriter))
	return append(unmarshal, marshal...)
}

// mustMarshal encodes the lab's own data, which always has an encoding.
func mustMarshal(v any) []byte {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return text
}
