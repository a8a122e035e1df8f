#!/usr/bin/env bash
# Fails if the library's exported API breaks programs that were written against the release.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"
cd "$root"
need_history

version=v0.0.0-20261121134650-e1094eeca1b5
apidiff=$root/bin/apidiff-$version/apidiff
[[ -x $apidiff ]] || GOBIN=$(dirname "$apidiff") go install "golang.org/x/exp/cmd/apidiff@$version"

git archive "$released" | tar -x -C "$work"
for package in jsonrt openrtb openrtb/native rtbhttp; do
	(cd "$work" && "$apidiff" -w "$work/released.api" "$module/$package")
	breaks=$("$apidiff" -incompatible "$work/released.api" "$module/$package")
	[[ -z $breaks ]] || fail "$package breaks the released API:"$'\n'"$breaks"
done
echo "ok: the API of $released still holds"
