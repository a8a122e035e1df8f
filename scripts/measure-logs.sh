#!/usr/bin/env bash
# Measures the command on large logs made of copies of a JSON Lines sample, and
# prints Markdown tables:
#
#   - the peak resident memory of validate on a small and on a large log;
#   - the CPU time of validate on each form of log, beside bare JSON Lines;
#   - the time of select beside jq on the same job, whose outputs must agree.
#
# usage: scripts/measure-logs.sh SAMPLE.jsonl
#
# SMALL_MB (200), LARGE_MB (2000), SELECT_MB (200) and ROUNDS (3) set the sizes.
# RTBENCH names a binary to measure, in place of one built from this checkout.
# It needs Go, jq, GNU time, and LARGE_MB of room in TMPDIR.
set -euo pipefail
export LC_ALL=C

small_mb=${SMALL_MB:-200} large_mb=${LARGE_MB:-2000} select_mb=${SELECT_MB:-200} rounds=${ROUNDS:-3}
step_seconds=120

die() { echo "measure-logs: $*" >&2; exit 2; }

[[ $# -eq 1 && -f $1 && -s $1 ]] || die "usage: $0 SAMPLE.jsonl"
sample=$1
command -v jq >/dev/null || die "jq is not installed"
gnu_time=$(type -P gtime || type -P time) || die "GNU time is not installed (Debian: apt-get install time)"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
if [[ -n ${RTBENCH:-} ]]; then
	cp "$RTBENCH" "$work/rtbench"
else
	go -C "$(dirname "$0")/.." build -o "$work/rtbench" ./cmd/rtbench
fi

size_of() { echo $(($(wc -c <"$1"))); }

# A block is whole copies of the sample, of a megabyte or more.
awk 1 "$sample" >"$work/block"
while (($(size_of "$work/block") < 1000000)); do
	cat "$work/block" "$work/block" >"$work/double"
	mv "$work/double" "$work/block"
done
block_bytes=$(size_of "$work/block")

# make_log makes as many records in any form as fill that many megabytes when bare.
make_log() { # megabytes [block [log]]
	for ((made = 0; made < $1 * 1000000; made += block_bytes)); do cat "$work/${2:-block}"; done >"$work/${3:-log}"
	log_mb=$((made / 1000000))
}

# measure sets seconds, cpu_seconds and peak_kb. Status 1 only means findings.
measure() { # output command...
	local output=$1 status=0 start=$EPOCHREALTIME
	shift
	"$gnu_time" -q -o "$work/time" -f '%M %U %S' timeout --foreground "$step_seconds" "$@" >"$output" 2>"$work/errors" || status=$?
	seconds=$(awk "BEGIN { printf \"%.3f\", $EPOCHREALTIME - $start }")
	((status <= 1)) || die "$1 ended with status $status: $(tail -n 3 "$work/errors")"
	read -r peak_kb cpu_seconds < <(awk '{ print $1, $2 + $3 }' "$work/time")
}

echo "$(basename "$sample"), $(getconf _NPROCESSORS_ONLN) cores, $(go env GOVERSION), $(jq --version)"
echo
echo '| Log for `validate`, MB | Peak resident, MB | Seconds | MB/s |'
echo '|--:|--:|--:|--:|'
for mb in "$small_mb" "$large_mb"; do
	make_log "$mb"
	measure /dev/null "$work/rtbench" validate "$work/log"
	awk "BEGIN { printf \"| %d | %.1f | %.2f | %.0f |\n\", $log_mb, $peak_kb * 1024 / 1e6, $seconds, $log_mb / $seconds }"
done

median() { sort -n "$1" | sed -n "$(((rounds + 1) / 2))p"; }

forms=('bare JSON Lines' 'an envelope' 'a string in an envelope' 'text before it' 'CSV' 'base64')
wrappers=('.' '"{\"ts\":1,\"request\":\(.)}"' '{ts: 1, body: .} | tojson' '"10:00:00 INFO \(.)"' '[1, .] | @csv' '@base64')
for i in "${!forms[@]}"; do
	jq -Rr "${wrappers[i]}" "$work/block" >"$work/wrapped"
	make_log "$select_mb" wrapped "form-$i"
done
for ((round = 0; round < rounds; round++)); do
	for i in "${!forms[@]}"; do
		measure "$work/summary-$i" "$work/rtbench" validate --summary "$work/form-$i"
		cmp -s "$work/summary-0" "$work/summary-$i" || die "the findings differ for ${forms[i]}"
		echo "$cpu_seconds" >>"$work/form-times-$i"
	done
done
rm "$work"/form-?
echo
echo "\`validate\` on $log_mb MB of documents in each form, median of $rounds rounds. The findings agree."
echo
echo '| Form | CPU seconds | Against bare |'
echo '|---|--:|--:|'
for i in "${!forms[@]}"; do
	awk -v cpu="$(median "$work/form-times-$i")" -v bare="$(median "$work/form-times-0")" \
		"BEGIN { printf \"| ${forms[i]} | %.2f | %.2fx |\\n\", cpu, cpu / bare }"
done

paths='id,domain=site.domain,country=device.geo.country,floor=imp[0].bidfloor'
filter='{id, domain: .site.domain, country: .device.geo.country, floor: .imp[0].bidfloor}'
make_log "$select_mb"
for ((round = 0; round < rounds; round++)); do
	measure "$work/ours" "$work/rtbench" select "$paths" "$work/log"
	echo "$seconds $cpu_seconds" >>"$work/our-times"
	measure "$work/theirs" jq -c "$filter" "$work/log"
	echo "$seconds $cpu_seconds" >>"$work/their-times"
done

# select keeps the spelling of a number (1.50) where jq may not (1.5), so both
# outputs pass through jq once more.
respelled() { jq -c 'map_values(if type == "number" then . + 0 else . end)' "$1"; }
[[ -s $work/ours ]] || die "select printed nothing"
cmp <(respelled "$work/ours") <(respelled "$work/theirs") >&2 || die "the outputs of select and jq differ"

read -r ours our_cpu < <(median "$work/our-times")
read -r theirs their_cpu < <(median "$work/their-times")
echo
echo "\`$paths\` from $log_mb MB, median of $rounds rounds. The outputs agree on all $(($(wc -l <"$work/ours"))) records."
echo
echo '| Tool | Seconds | CPU seconds | MB/s | Speed against jq |'
echo '|---|--:|--:|--:|--:|'
row() { # tool seconds cpu_seconds
	awk "BEGIN { printf \"| $1 | %.3f | %.2f | %.0f | %.1fx |\n\", $2, $3, $log_mb / $2, $theirs / $2 }"
}
row 'rtbench select' "$ours" "$our_cpu"
row jq "$theirs" "$their_cpu"
