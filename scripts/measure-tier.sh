#!/usr/bin/env bash
# Measures what rtbench serve costs, on loopback, and prints Markdown tables.
#
#   scripts/measure-tier.sh cpu [ROUNDS [SECONDS]]
#       CPU for each request under wrk, taking turns: serve and HAProxy before the
#       same upstream, and the fasthttp bidder and a handler that does nothing.
#   scripts/measure-tier.sh latency [RATE [ROUNDS [SECONDS]]]
#       Latency at a fixed rate: straight to the upstream, through HAProxy and through serve.
#   scripts/measure-tier.sh memory [SECONDS]
#       Resident memory of serve under floods, beside honest traffic. Fails past 1.5 times the budget.
#
# REQUESTS names a JSON Lines file to send in place of 1,000 generated requests.
# CONNECTIONS is how many connections carry them (32).
# BINARIES names a folder with rtbench, httpcompare and fasthttp-bidder already built.
set -euo pipefail
# shellcheck source=scripts/measure-lib.sh
source "$(dirname "$0")/measure-lib.sh"

declare -A addresses pids

# start_hops starts the upstream, and HAProxy and serve before it.
start_hops() {
	build rtbench cmd/rtbench .
	start_bidder core
	core=${url#http://} core=${core%/}
	addresses[direct]=$core

	need haproxy
	free_address
	cat >"$work/haproxy.cfg" <<-END
		defaults
		    mode http
		    timeout connect 1s
		    timeout client 30s
		    timeout server 15s
		    http-reuse always
		listen hop
		    bind $address
		    option forwardfor
		    server core $core
	END
	start_haproxy "$work/haproxy.cfg" "$address"
	addresses[haproxy]=$address pids[haproxy]=$pid
	start_tier
}

start_tier() {
	start_serve serve --upstream "http://$core" --rules "$root/deploy/rules.yaml" --drain-notice 0
	addresses[serve]=$listen pids[serve]=$pid
}

# start_paced ADDRESS RATE SECONDS is start_load at a fixed rate.
start_paced() {
	"$work/httpcompare" -to "$1" -rate "$2" -for "$3s" -connections "$connections" "$requests" >"$work/wrk.log" 2>&1 &
	load_pid=$!
}

collections() { metric "$admin" go_gc_duration_seconds_count; }

# take_turns ROUNDS START NAME...: runs "START ADDRESS" for each name in turn,
# and notes its rate, P50, P99 and CPU in $work/rounds.
take_turns() {
	local rounds=$1 start=$2 names=("${@:3}") round turn name before after
	for name in "${names[@]}"; do
		start_load "http://${addresses[$name]}/" 1 # to warm up
		finish_load
	done
	served=0 collected=$(collections)
	for ((round = 0; round < rounds; round++)); do
		for turn in "${!names[@]}"; do
			name=${names[(round + turn) % ${#names[@]}]}
			before=$(cpu_ticks "${pids[$name]:-$$}")
			"$start" "${addresses[$name]}"
			finish_load
			after=$(cpu_ticks "${pids[$name]:-$$}")
			((failures * 1000 <= answers)) || fail "$name: $failures of $answers requests failed"
			[[ $name != serve ]] || ((served += answers))
			echo "$name $answers $elapsed $p50 $p99 $((after - before))" |
				awk -v hz="$(getconf CLK_TCK)" '{ print $1, $2 / $3, $4 / 1e3, $5 / 1e3, $6 / hz / $2 * 1e6 }' >>"$work/rounds"
		done
	done
	collected=$(($(collections) - collected))
}

cpu() {
	local rounds=${1:-5} seconds=${2:-3} pair
	prepare "$rounds" "$seconds"
	start_hops
	start_bidder idle
	url=${url#http://}
	addresses[idle]=${url%/} pids[idle]=$pid
	build fasthttp-bidder bench ./examples/fasthttp-bidder
	free_address
	"$work/fasthttp-bidder" "$address" >"$work/bidder.log" 2>&1 &
	addresses[bidder]=$address pids[bidder]=$!
	await "the bidder to listen" listens "${pids[bidder]}" "$address"

	flat_out() { start_load "http://$1/" "$seconds"; }
	take_turns "$rounds" flat_out haproxy serve idle bidder

	echo "| Median of $rounds rounds of $seconds s | Requests/s | CPU for each, µs | Against | Ratio | Cores for 50,000/s | For 200,000/s |"
	echo "|---|--:|--:|---|--:|--:|--:|"
	for pair in haproxy:haproxy serve:haproxy idle:idle bidder:idle; do
		echo "${pair%:*} $(median "${pair%:*}" 2) $(median "${pair%:*}" 5) ${pair#*:} $(median "${pair#*:}" 5)" |
			awk '{ printf "| %s | %.0f | %.1f | %s | %.2fx | %.1f | %.1f |\n", $1, $2, $3, $4, $3 / $5, $3 * 0.05, $3 * 0.2 }'
	done
	echo
	echo "serve ran $collected garbage collections in $served requests"
	get "http://$admin/metrics" | awk '/^rtbench_requests_total/ && $2 > 0'
}

latency() {
	local rate=${1:-10000} rounds=${2:-3} seconds=${3:-3} name
	prepare "$rate" "$rounds" "$seconds"
	start_hops
	paced() { start_paced "$1" "$rate" "$seconds"; }
	take_turns "$rounds" paced direct haproxy serve

	echo "| At $rate a second, median of $rounds rounds of $seconds s | P50, ms | P99, ms | CPU for each, µs |"
	echo "|---|--:|--:|--:|"
	for name in direct haproxy serve; do
		echo "$name $(median "$name" 3) $(median "$name" 4) $(median "$name" 5)" |
			awk '{ printf "| %s | %.2f | %.2f | %s |\n", $1, $2, $3, $1 == "direct" ? "" : sprintf("%.1f", $4) }'
	done
	echo
	echo "serve ran $collected garbage collections in $served requests"
}

memory() {
	local seconds=${1:-6} load budget peak flood_pid worst=0
	prepare "$seconds"
	start_hops
	budget=$(($(metric "$admin" rtbench_memory_budget_bytes) >> 20))
	echo "| Flood | Connections | Peak resident, MiB | Of the budget of $budget MiB | Honest requests | Failed | Their P99, ms |"
	echo "|---|--:|--:|--:|--:|--:|--:|"
	for load in gzip:128 gzip:1024 unread:128 unread:2048 headers:2048; do
		"$work/httpcompare" -to "$listen" -flood "${load%:*}" -connections "${load#*:}" -for "$((seconds + 1))s" &
		flood_pid=$!
		sleep 1
		start_paced "$listen" 500 "$seconds"
		finish_load
		wait "$flood_pid"
		peak=$(awk '/^VmHWM/ { print int($2 / 1024) }' "/proc/${pids[serve]}/status")
		worst=$((peak > worst ? peak : worst))
		echo "${load/:/ } $peak $budget $answers $failures $p99" |
			awk '{ printf "| %s | %d | %d | %.2fx | %d | %d | %.1f |\n", $1, $2, $3, $3 / $4, $5, $6, $7 / 1e3 }'
		get "http://$admin/metrics" | awk '/^rtbench_(requests|connections_shed)_total/ && $2 > 0' >&2
		kill -TERM "${pids[serve]}"
		wait "${pids[serve]}"
		start_tier
	done
	((worst * 2 <= budget * 3)) || fail "resident memory passed 1.5 times the budget"
}

case ${1:-} in
cpu | latency | memory) "$1" "${@:2}" ;;
*) usage ;;
esac
