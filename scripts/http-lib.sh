# shellcheck shell=bash
# What test-haproxy.sh and measure-http.sh share beyond lib.sh.

# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# await WHAT COMMAND...: waits up to 20 seconds for the command to succeed.
await() {
	local what=$1 deadline=$((SECONDS + 20))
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
