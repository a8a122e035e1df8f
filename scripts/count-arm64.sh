#!/usr/bin/env bash
# Counts the instructions that the NEON kernels and their portable twins execute,
# under qemu-aarch64, on the strings of internal/simd's BenchmarkKernels.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"
need qemu-aarch64=qemu-user
cd "$root"
GOARCH=arm64 go test -c -o "$work/simd.test" ./internal/simd

# qemu logs one line for each instruction within these addresses.
ranges=$(go tool nm -size "$work/simd.test" |
	awk '$3 ~ /[Tt]/ && $4 ~ /simd\.(Escape|Unescape|escapePortable|unescapePortable)(\.abi0)?$/ { printf "%s0x%s+%s", comma, $1, $2; comma = "," }')
one_by_one=-singlestep
if [[ $(qemu-aarch64 -h) == *-one-insn-per-tb* ]]; then one_by_one=-one-insn-per-tb; fi

count() {
	qemu-aarch64 "$one_by_one" -d exec,nochain -dfilter "$ranges" -D "$work/log" \
		"$work/simd.test" -test.run '^$' -test.benchtime 1x -test.bench "Kernels/^$1\$/$2/$3" >/dev/null
	grep -c '^Trace' "$work/log"
}

echo '| Kernel | String | NEON | Portable | Portable ÷ NEON |'
echo '|---|---|--:|--:|--:|'
for kernel in Escape Unescape; do
	for text in word uuid url native html; do
		neon=$(count $kernel kernel $text)
		portable=$(count $kernel twin $text)
		echo "| \`$kernel\` | $text | $neon | $portable | $(awk "BEGIN { printf \"%.1f\", $portable / $neon }") |"
	done
done
