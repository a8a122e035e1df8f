#!/usr/bin/env bash
# Fails if "go install" would build the command with an older library than this checkout has.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"
cd "$root"
need_history

version=$(pinned_version)
git merge-base --is-ancestor "${version##*-}" HEAD || fail "the pin $version is no commit of this branch: run make pin"
changed=$(git diff --name-only "${version##*-}" -- '*.go' '*.s' '*.h' go.mod ':!cmd/rtbench' ':!bench' ':!examples' ':!*_test.go')
[[ -z $changed ]] || fail "the library has changed since the pin: commit, run make pin, and commit again"$'\n'"$changed"

fetch_module_from "$root"
GOWORK=off go -C cmd/rtbench mod tidy -diff
echo "ok: the command pins the library at $version"
