# shellcheck shell=bash
# What test-duckdb.sh and measure-export.sh share: rtbench and drill in $work,
# and $python, which has DuckDB.

# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

duckdb_version=2.0.1

need python3
python3 -m pip --version >/dev/null 2>&1 || need pip3=python3-pip
python3 -m pip install --quiet --only-binary :all: --target "$work/python" "duckdb==$duckdb_version" >"$work/pip.log" 2>&1 ||
	fail "could not install DuckDB $duckdb_version"
export PYTHONPATH=$work/python
python=$(python3 -c 'import sys; print(sys.executable)')

(cd "$root" && go build -o "$work" ./cmd/rtbench ./cmd/rtbench/internal/drill)
