#!/usr/bin/env bash
# Runs go vet and the pinned golangci-lint over every module, tests included.
set -euo pipefail
cd "$(dirname "$0")/.."

version=v2.15.0
lint=${GOLANGCI_LINT:-$PWD/bin/golangci-lint-$version/golangci-lint}
[[ -x $lint ]] || GOBIN=$(dirname "$lint") go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$version"

for module in . cmd/rtbench bench; do
	go -C "$module" vet ./...
	(cd "$module" && "$lint" run --allow-parallel-runners)
done

# The files that the default build leaves out.
"$lint" run --allow-parallel-runners --build-tags purego,rtbdebug ./internal/simd/... ./internal/corpustest/... ./jsonrt/... ./openrtb/...
GOARCH=arm64 go vet ./internal/simd
GOOS=windows go vet ./cmd/rtbgen ./cmd/rtbench/... ./jsonrt/... ./openrtb/...
