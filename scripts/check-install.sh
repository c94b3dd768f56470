#!/bin/bash
# Installs the committed gridwave outside the checkout, as its users do, and runs its main job and the examples of
# docs/from-code.md and docs/questions.md there.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$checkout/target/install}
git clone --quiet "$checkout" gridwave

# Prints the manual's examples in the language $1.
examples() {
    sed -n "/^\`\`\`$1/,/^\`\`\`\$/{/^\`\`\`/!p}" gridwave/docs/{from-code,questions}.md
}

gridwave/scripts/build-wheel.sh --out "$work/wheels"
python3 -m venv user
user/bin/pip install --quiet wheels/gridwave-*manylinux_2_17*.whl pandas matplotlib problemtools
user/bin/pip download --quiet --no-index --no-deps --python-version 3.6 --dest old wheels/gridwave-*.whl
examples python > examples.py
(
    # Neither cargo nor the checkout's own build is on this path.
    export PATH=$work/user/bin:/usr/bin:/bin
    gridwave gen lake --count 12 -o lakes
    gridwave gen garden --count 12 -o tests
    gridwave verify lakes tests gridwave/datasets --html report.html
    gridwave batch tests -o results.csv
    examples console | sed -n 's/^\$ \(gridwave \(gen\|batch\)\)/\1/p' | bash -e
    python examples.py
    test -s sweep.png
    if [[ -d $checkout/../shared/public ]]; then
        gridwave verify "$checkout/../shared/public" | grep "20 AC; 1 with a warning"
    fi
    gridwave export tests --layout kattis -o garden
    verifyproblem garden --parts config validators data submissions
)

cargo new --quiet --vcs none mine
examples toml | tail -n +2 >> mine/Cargo.toml
examples rust > mine/src/main.rs
cp gridwave/Cargo.lock mine
cargo run --quiet --manifest-path mine/Cargo.toml | grep "12 of 12"

cargo package --quiet --manifest-path gridwave/Cargo.toml --workspace --locked --no-verify --target-dir target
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
# What can go wrong here is a file missing from a package, which a check shows as well as a build.
CARGO_TARGET_DIR=$checkout/target cargo check --quiet "${patches[@]}" --manifest-path packages/gridwave-[0-9]*/Cargo.toml
