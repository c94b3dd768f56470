#!/bin/bash
# Fails if the libraries have lost or changed anything since a released commit, unless the changelog's first table of Rust
# names has it in its first column. A type that is named there covers its members. It needs cargo-public-api.
set -euo pipefail

release=${1:?give the released commit}
cd "$(dirname "$0")/.."
old=$(mktemp -d)
trap 'rm -rf "$old"' EXIT
git archive "$release" | tar -x -C "$old"
target=${CARGO_TARGET_DIR:-$PWD/target}

# Prints each public item of the workspace in $1, built in $2, on a line. Paths are dropped, since modules are private.
# So is Freeze, which stable Rust cannot name.
describe() {
    RUSTC_BOOTSTRAP=gridwave_core,gridwave_search,gridwave_batch RUSTDOCFLAGS="-Z unstable-options --output-format=json" \
        cargo doc --quiet --no-deps --target-dir "$2" --manifest-path "$1/Cargo.toml" --package=gridwave-{core,search,batch}
    for library in core search batch; do
        cargo public-api --omit blanket-impls --rustdoc-json "$2/doc/gridwave_$library.json" |
            sed -E "/ (core::marker::)?Freeze for /d; s/\b([a-z_0-9]+::)+([A-Z])/\2/g; s/gridwave_$library:://; s/^/$library: /"
    done | sort --unique
}
describe . "$target" > "$old/now"
# In a shared folder, cargo would take one version's crates for the other's.
describe "$old" "$target/released-$release" > "$old/released"

# shellcheck disable=SC2016 # The backticks are Markdown's.
listed=$(sed -n '/^### Rust/,/^## /{p;/^## /q}' CHANGELOG.md | cut -s -d '|' -f 2 | grep -oP '`\K[\w:]+(?=`)' | sed 's/::/(<.*>)?::/' | paste -s -d '|')
subject='^\w+: (#\S+ )?(pub ((const|fn|struct|enum|type|use) )*|impl.* for |impl(<.*?>)? )'
if comm -23 "$old/released" "$old/now" | grep -vP "$subject(${listed:-nothing})\b"; then
    echo "These have changed since $release, and CHANGELOG.md does not list them." >&2
    exit 1
fi
