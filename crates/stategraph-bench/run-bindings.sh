#!/usr/bin/env bash
# Builds the brawl for C, C# and Godot, and runs the workload `bindings`. It needs `cc`, `dotnet`, `mono` and `godot`.
set -euo pipefail
cd "$(dirname "$0")"

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
mkdir "$folder"/{graphs,scripts,.godot}
cp brawl/brawl.ron "$folder/graphs"
cp brawl/brawl.lua "$folder/scripts"

cargo run -p stategraph-pack -- c "$folder"
cc -O2 peers/brawl.c -o "$folder/brawl" -I"$folder/include" -L"$folder/lib" -lstategraph_c

dotnet build --verbosity quiet --configuration Release ../stategraph-c/csharp/Brawl
cp -r ../../target/csharp/bin/Brawl/release_* "$folder"

cargo run -p stategraph-pack -- godot "$folder/addon"
cp peers/brawl.gd "$folder"
touch "$folder/project.godot"
echo res://addon/stategraph.gdextension >"$folder/.godot/extension_list.cfg"

# All sides share one core, since two cores may differ in speed.
cargo build --profile shipping -p stategraph-bench
STATEGRAPH_BINDINGS=$folder LD_LIBRARY_PATH=$folder/lib taskset --cpu-list 0 \
  cargo run --profile shipping -p stategraph-bench -- bindings "$@"
