#!/bin/bash
# Builds a wheel that holds the program, in target/wheels. With Zig as the linker, it runs on glibc 2.17 and newer.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=${CARGO_TARGET_DIR:-$PWD/target}/wheel-tools
python3 -m venv "$tools"
"$tools/bin/pip" install --quiet 'maturin[zig]>=1.9,<2'
PATH=$tools/bin:$PATH maturin build --release --zig --compatibility manylinux2014 --manifest-path crates/cli/Cargo.toml "$@"
