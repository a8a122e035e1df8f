# BENCH_FLAGS goes to the lab: make bench BENCH_FLAGS="--input traffic.jsonl"
BENCH_FLAGS ?=

.PHONY: test bench build generate lint dist pin

test:
	go test ./...
	go -C cmd/rtbench test ./...
	go -C bench test ./...

bench:
	go -C bench run . decode --quick --format brief $(BENCH_FLAGS)

build:
	go build -o bin/ ./cmd/rtbench

# The other generators import the model, so the model comes first.
generate:
	go generate ./openrtb/native
	go generate ./openrtb
	go generate ./internal/... ./examples/...
	go -C bench generate ./...

lint:
	scripts/lint.sh

dist:
	scripts/dist.sh

pin:
	scripts/pin.sh
