#!/bin/sh
# Runs the benchmark with every peer on each backend, then rewrites the docs' tables and chart.
# Arguments go to the benchmark. BACKENDS and FEATURES narrow the run; other stored results stay.
set -eu
cd "$(dirname "$0")"

[ -d peers/node_modules/xstate ] || (cd peers && npm ci) || echo "XState could not be installed." >&2

bench() {
    cargo run --profile shipping -p stategraph-bench --no-default-features \
        --features "$backend ${FEATURES-statig inspector bevy}" -- "$@"
}
for backend in ${BACKENDS:-lua54 luau luajit}; do
    bench "$@"
done
[ $# -gt 0 ] || ./run-bindings.sh || echo "The bindings could not be measured." >&2
bench --write-docs
