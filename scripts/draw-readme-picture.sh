#!/bin/bash
# Draws the README's picture.
set -euo pipefail

cd "$(dirname "$0")/.."
cargo run --release --quiet -- show datasets/examples/garden.in -o docs/garden.png
