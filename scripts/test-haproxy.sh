#!/usr/bin/env bash
# Runs deploy/haproxy.cfg over two instances of rtbench serve on loopback,
# reloads one and restarts the other under load, and fails if any request does.
set -euo pipefail
# shellcheck source=scripts/http-lib.sh
source "$(dirname "$0")/http-lib.sh"

need haproxy wrk curl
(cd "$root" && go build -o "$work/rtbench" ./cmd/rtbench)

# The long tmax keeps a busy machine from causing timeouts.
echo '{"id":"1","tmax":10000,"imp":[{"id":"1","banner":{"w":300,"h":250}}],"site":{"id":"1","publisher":{"id":"pub-123"}}}' >"$work/request.jsonl"

# An instance without an upstream answers 200, so it can play the auction core.
start_serve core
flags=(--upstream "http://$listen" --rules "$root/deploy/rules.yaml" --read-timeout 10s)
start_serve a "${flags[@]}"
a_pid=$pid a_listen=$listen a_admin=$admin
start_serve b "${flags[@]}"
b_pid=$pid b_listen=$listen b_admin=$admin

free_address
front=$address
RTB_FRONT=$front RTB_A=$a_listen RTB_A_ADMIN=${a_admin##*:} RTB_B=$b_listen RTB_B_ADMIN=${b_admin##*:} \
	start_haproxy "$root/deploy/haproxy.cfg" "$front"

# The load ends when it is told to, or by itself after a minute.
wrk --threads 1 --connections 8 --duration 60s --timeout 15s --script "$root/scripts/post.lua" \
	"http://$front/" -- "$work/request.jsonl" >"$work/wrk.log" 2>&1 &
wrk_pid=$!

answered() { metric "$1" 'rtbench_requests_total{outcome="ok"}'; }
is_busy() { (($(answered "$1") + 0 >= 200)); }
await "traffic on instance a" is_busy "$a_admin"
await "traffic on instance b" is_busy "$b_admin"

kill -HUP "$b_pid"
await "instance b to reload" grep -q 'reloaded the rules' "$work/b.log"

kill -TERM "$a_pid"
wait "$a_pid" || fail "instance a did not drain cleanly"
await "HAProxy to notice" grep -q 'rtbench/a is DOWN' "$work/haproxy.log"
start_serve a-again "${flags[@]}" --listen "$a_listen" --admin "$a_admin"
await "traffic on the restarted instance" is_busy "$a_admin"

kill -INT "$wrk_pid" || fail "the load ended before the restart did"
wait "$wrk_pid"
read -r _ answers seconds failures _ < <(grep '^result ' "$work/wrk.log") || fail "wrk gave no result"
((failures == 0)) || fail "$failures of $answers requests failed"
echo "ok: $answers requests in $seconds s through HAProxy, one instance reloaded and one restarted, none failed"
