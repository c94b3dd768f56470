#!/bin/bash
# Installs the committed gridwave outside the checkout, from git and from its packages, and runs its main job.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$checkout/target}

try() {
    "$1/bin/gridwave" gen lake --count 12 -o "$1/cases"
    "$1/bin/gridwave" gen garden --count 12 -o "$1/cases"
    "$1/bin/gridwave" verify "$1/cases" --html "$1/report.html"
    "$1/bin/gridwave" verify "$checkout/datasets"
}

cargo install --locked --git "file://$checkout" --root from-git gridwave
try from-git
if [[ -d $checkout/../shared/public ]]; then
    from-git/bin/gridwave verify "$checkout/../shared/public" | grep "20 AC; 1 with a warning"
fi

git clone --quiet "$checkout" clone
cargo package --manifest-path clone/Cargo.toml --workspace --locked --no-verify --target-dir target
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
# What can go wrong here is a file missing from a package, which a quick build shows as well.
cargo install "${patches[@]}" --debug --path packages/gridwave-[0-9]* --root from-packages
try from-packages
