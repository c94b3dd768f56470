#!/bin/bash
# Draws the pictures of the README and the manual.
set -euo pipefail

cd "$(dirname "$0")/.."
for problem in lake garden; do
    cargo run --release --quiet -- show "datasets/examples/$problem.in" -o "docs/$problem.png" --force
done
printf '3 5 2 1\n2 1 1 1 2\n1 1 1 1 1\n1 2 1 1 2\n' | cargo run --release --quiet -- show - -o docs/search.png --force
