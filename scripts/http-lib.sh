# shellcheck shell=bash
# Shared by test-haproxy.sh and measure-http.sh, which source it. It makes a
# scratch folder, $work, and on exit ends the script's own background jobs.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$(mktemp -d)
export LC_ALL=C PATH=$PATH:/usr/sbin

cleanup() {
	local pid
	for pid in $(jobs -pr); do
		kill -KILL "$pid" || true
		wait "$pid" || true
	done 2>/dev/null
	rm -rf "$work"
}
trap cleanup EXIT
trap 'exit 130' INT
trap 'exit 143' TERM

fail() {
	echo "FAIL: $*" >&2
	tail -n 20 "$work"/*.log >&2 2>/dev/null || true
	exit 1
}

# need PROGRAM...: installs Debian's package of the same name for each that is missing.
need() {
	local program missing=() sudo=()
	for program; do
		command -v "$program" >/dev/null || missing+=("$program")
	done
	((${#missing[@]})) || return 0
	command -v apt-get >/dev/null || fail "please install ${missing[*]}"
	((EUID == 0)) || sudo=(sudo)
	echo "installing ${missing[*]}" >&2
	{
		"${sudo[@]}" apt-get update -qq &&
			"${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
	} >"$work/apt.log" 2>&1 || fail "could not install ${missing[*]}"
}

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
