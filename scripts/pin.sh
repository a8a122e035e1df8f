#!/usr/bin/env bash
# Points the command's go.mod at the library as HEAD has it. Commit the result.
#
# "go install" refuses a replace directive, so the command must require the library at a commit.
# In a clone, go.work replaces that version with the checkout.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"
cd "$root"

fetch_module_from "$root"
old=$(pinned_version)
GOWORK=off go -C cmd/rtbench get "$module@$(git rev-parse HEAD)"
GOWORK=off go -C cmd/rtbench mod tidy
[[ -z $old ]] || go work edit -dropreplace "$module@$old"
go work edit -replace "$module@$(pinned_version)=./"
