#!/bin/bash
# Checks that the library crates keep the Rust API of a released commit. It needs cargo-semver-checks.
set -euo pipefail

release=${1:?give the released commit}
cd "$(dirname "$0")/.."
old=$(mktemp -d)
trap 'rm -rf "$old"' EXIT
git archive "$release" | tar -x -C "$old"

libraries=(gridwave_core gridwave_search gridwave_batch)
packages=("${libraries[@]/#gridwave_/--package=gridwave-}")
target=${CARGO_TARGET_DIR:-$PWD/target}

# Left to itself, the tool would build every dependency again, for each side.
describe() {
    RUSTC_BOOTSTRAP=$(IFS=,; echo "${libraries[*]}") \
        RUSTDOCFLAGS="-Z unstable-options --output-format=json --document-private-items --document-hidden-items --cap-lints=allow" \
        cargo doc --quiet --no-deps --target-dir "$target" --manifest-path "$1/Cargo.toml" "${packages[@]}"
    for library in "${libraries[@]}"; do
        mv "$target/doc/$library.json" "$old/$library.$2.json"
    done
}
describe . now
describe "$old" released

for library in "${libraries[@]}"; do
    cargo semver-checks --release-type minor --current-rustdoc "$old/$library.now.json" --baseline-rustdoc "$old/$library.released.json"
done
