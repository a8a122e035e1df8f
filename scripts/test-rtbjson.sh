#!/usr/bin/env bash
# Runs Go's own tests of encoding/json, taken from GOROOT, against package rtbjson.
#   scripts/test-rtbjson.sh [flags of go test]
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"

# rtbjson follows the original engine, so that engine's tests are the ones to run.
export GOEXPERIMENT=nojsonv2
for file in "$(go env GOROOT)"/src/encoding/json/*_test.go; do
	case ${file##*/} in
	v2_*) ;;                       # for the other engine
	fold_test.go | tags_test.go) ;; # call only private functions
	bench_test.go) ;;              # benchmarks, which import internal packages of Go
	*) sed 's|"encoding/json"|"standin/json"|' "$file" >"$work/${file##*/}" ;;
	esac
done
cp "$root/rtbjson/testdata/stand_in.go" "$root/go.sum" "$work"
cd "$work"

# The errors that the tests expect have private fields.
need perl
perl -0pi -e 's/&SyntaxError\{\s*msg:\s*(".*"),\s*Offset:\s*([^,}]+),?\s*\}/newSyntaxError($1, $2)/g;
	s/&(Syntax|Marshaler)Error\{((?:"(?:[^"\\]|\\.)*"|`[^`]*`|[^"`}])+)\}/new$1Error($2)/g' ./*_test.go

export GOWORK=off
sed "s|^module .*|module standin/json|; /^tool /d" "$root/go.mod" >go.mod
go mod edit -require "$module@v0.0.0" -replace "$module=$root"
go test -vet=off "$@" .
