#!/bin/bash
# Installs the committed gridwave outside the checkout, from git and from its packages, and runs its main job.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export CARGO_TARGET_DIR=$work/target

try() {
    "$1/bin/gridwave" gen lake --count 12 -o "$1/cases"
    "$1/bin/gridwave" gen garden --count 12 -o "$1/cases"
    "$1/bin/gridwave" verify "$1/cases" --html "$1/report.html"
}

cargo install --locked --git "file://$checkout" --root from-git gridwave
try from-git

git clone --quiet "$checkout" clone
cargo package --manifest-path clone/Cargo.toml --workspace --locked --no-verify
mkdir packages
patches=()
for package in target/package/*.crate; do
    tar -xzf "$package" -C packages
    name=$(basename "$package" .crate)
    # The libraries come from their packages, as they would from a registry.
    if [[ ${name%-*} != gridwave ]]; then
        patches+=(--config "patch.crates-io.${name%-*}.path='$work/packages/$name'")
    fi
done
cargo install "${patches[@]}" --path packages/gridwave-[0-9]* --root from-packages
try from-packages
