#!/usr/bin/env bash
# Measures the HTTP tier with wrk on loopback, and prints a Markdown table.
#
#   scripts/measure-http.sh [compare [ROUNDS [SECONDS]]]
#       One bidder on rtbhttp, goccy, encoding/json and no JSON at all, taking
#       turns. The default, 5 rounds of 3 seconds each, takes about a minute.
#   scripts/measure-http.sh soak [SECONDS]
#       Resident memory of rtbench serve under load, for 300 seconds by default.
#       Fails if the last third's mean is over 10% above the middle third's.
#
# REQUESTS names a JSON Lines file to send in place of 1,000 generated requests.
# CONNECTIONS is how many connections wrk keeps busy (32).
set -euo pipefail
# shellcheck source=scripts/measure-lib.sh
source "$(dirname "$0")/measure-lib.sh"

compare() {
	local rounds=${1:-5} seconds=${2:-3} codecs=(rtbench goccy encoding/json none)
	local codec round turn before
	local -A urls pids
	prepare "$rounds" "$seconds"
	for codec in "${codecs[@]}"; do
		start_bidder "$codec"
		urls[$codec]=$url pids[$codec]=$pid
		start_load "$url" 1 # to warm up
		finish_load
	done

	for ((round = 0; round < rounds; round++)); do
		for turn in "${!codecs[@]}"; do
			codec=${codecs[(round + turn) % ${#codecs[@]}]}
			before=$(cpu_ticks "${pids[$codec]}")
			start_load "${urls[$codec]}" "$seconds"
			finish_load
			((failures == 0)) || fail "$codec: $failures of $answers requests failed"
			echo "$codec $answers $elapsed $p50 $p99 $(($(cpu_ticks "${pids[$codec]}") - before))" |
				awk -v hz="$(getconf CLK_TCK)" '{ print $1, $2 / $3, $4 / 1e3, $5 / 1e3, $6 / hz / $2 * 1e6 }' >>"$work/rounds"
		done
	done

	echo "| Codec (median of $rounds rounds of $seconds s) | Requests/s | Against encoding/json | P50, ms | P99, ms | Server CPU per request, µs |"
	echo "|---|--:|--:|--:|--:|--:|"
	for codec in "${codecs[@]}"; do
		echo "$codec $(median "$codec" 2) $(median encoding/json 2) $(median "$codec" 3) $(median "$codec" 4) $(median "$codec" 5)" |
			awk '{ printf "| %s | %.0f | %.2fx | %.2f | %.2f | %.1f |\n", $1, $2, $2 / $3, $4, $5, $6 }'
	done
}

soak() {
	local seconds=${1:-300} samples sample
	prepare "$seconds"
	((seconds >= 3)) || usage
	samples=$((seconds < 30 ? seconds : 30))
	build rtbench cmd/rtbench .
	start_bidder rtbench
	start_serve serve --upstream "$url" --rules "$root/deploy/rules.yaml"

	start_load "http://$listen/" "$seconds"
	for ((sample = 1; sample <= samples; sample++)); do
		sleep "$(awk "BEGIN { print $seconds / $samples }")"
		awk '/^VmRSS/ { print $2 / 1024 }' "/proc/$pid/status" >>"$work/samples"
	done
	finish_load

	get "http://$admin/metrics" | awk '/^rtbench_requests_total/ && $2 > 0' >&2
	echo "$answers $elapsed $failures $p50 $p99" |
		awk '{ printf "%d requests in %.0f s (%.0f a second), of which %d failed; P50 %.2f ms, P99 %.2f ms\n\n", $1, $2, $1 / $2, $3, $4 / 1e3, $5 / 1e3 }'
	echo "| Seconds under load | Mean resident, MiB | Highest sample, MiB |"
	echo "|---|--:|--:|"
	awk -v n="$samples" -v seconds="$seconds" '
		{ third = int((NR - 1) * 3 / n); sum[third] += $1; count[third]++; if ($1 > most[third]) most[third] = $1 }
		END {
			for (i = 0; i < 3; i++) {
				mean[i] = sum[i] / count[i]
				printf "| %d to %d | %.1f | %.1f |\n", i * seconds / 3, (i + 1) * seconds / 3, mean[i], most[i]
			}
			exit mean[2] > 1.1 * mean[1]
		}' "$work/samples" || fail "resident memory grew"
	((failures * 100 <= answers)) || fail "over 1% of the requests failed"
}

case ${1:-compare} in
compare) compare "${@:2}" ;;
soak) soak "${@:2}" ;;
*) usage ;;
esac
