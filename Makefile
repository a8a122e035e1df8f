# BENCH_FLAGS goes to the lab: make bench BENCH_FLAGS="--input traffic.jsonl"
BENCH_FLAGS ?=

.PHONY: test bench build generate lint dist

test:
	go test ./...
	go -C bench test ./...

bench:
	go -C bench run . decode --quick $(BENCH_FLAGS)

build:
	go build -o bin/ ./cmd/rtbench

generate:
	go generate ./...
	go -C bench generate ./...

lint:
	scripts/lint.sh

dist:
	scripts/dist.sh
