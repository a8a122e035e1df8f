# shellcheck shell=bash
# What the scripts that run servers share beyond lib.sh.

# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

await_seconds=20

# await WHAT COMMAND...: waits up to $await_seconds for the command to succeed.
await() {
	local what=$1 deadline=$((SECONDS + await_seconds))
	shift
	until "$@"; do
		((SECONDS < deadline)) || fail "gave up waiting for $what"
		sleep 0.05
	done
}

get() { curl --silent --fail --noproxy '*' --max-time 5 "$@"; }

# start_serve NAME FLAG...: starts $work/rtbench serve, on ports of the system's
# choice unless the flags name others, and sets pid, listen and admin.
start_serve() {
	local log=$work/$1.log
	shift
	: >"$log"
	"$work/rtbench" serve --listen 127.0.0.1:0 --admin 127.0.0.1:0 "$@" 2>>"$log" &
	pid=$!
	await "rtbench serve to start" grep -q msg=serving "$log"
	listen=$(sed -n 's/.* listen=\([^ ]*\).*/\1/p' "$log")
	admin=$(sed -n 's/.* admin=\([^ ]*\).*/\1/p' "$log")
}

# metric ADMIN SERIES: prints one value from an instance's metrics.
metric() {
	get "http://$1/metrics" | awk -v series="$2" '$1 == series { printf "%.0f\n", $2 }'
}

# free_address sets address, for a server that can't pick a port itself, to one
# that an instance has just given up.
free_address() {
	local pid listen admin
	start_serve spare --drain-notice 0
	address=$listen
	kill -TERM "$pid"
	wait "$pid"
}

# listens PID ADDRESS: succeeds once that very process listens on the loopback address.
listens() {
	local inode
	kill -0 "$1" || fail "the server for $2 did not start"
	inode=$(awk -v address="0100007F:$(printf %04X "${2##*:}")" '$2 == address && $4 == "0A" { print $10 }' /proc/net/tcp)
	[[ -n $inode && $(readlink "/proc/$1"/fd/*) == *"socket:[$inode]"* ]]
}

# start_haproxy CONFIG ADDRESS sets pid.
start_haproxy() {
	# Without -dR, HAProxy would share a port that another program has taken since.
	haproxy -db -dR -n 256 -f "$1" >"$work/haproxy.log" 2>&1 &
	pid=$!
	await "HAProxy to listen" listens "$pid" "$2"
}
