#!/usr/bin/env bash
# Fails if go generate or go mod tidy would change a file.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"

snapshot
make -C "$root" generate
changed=$(in_snapshot status --porcelain)
[[ -z $changed ]] || fail "go generate changed files:"$'\n'"$changed"
# The command is checked with its pin, in test-pin.sh.
go -C "$root" mod tidy -diff
go -C "$root/bench" mod tidy -diff
