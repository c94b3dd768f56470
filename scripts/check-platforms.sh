#!/bin/bash
# Builds gridwave for ARM Linux and Windows, and runs there, under QEMU and Wine, the tests that need no Unix shell.
# For macOS it can only check the code. It expects x86-64 Debian and root, and takes about twenty minutes.
#
#   scripts/check-platforms.sh [arm] [windows] [macos]
#
# arm      The tests of the libraries with NEON, and `verify` and `judge` on the datasets. The sandbox is untested.
# windows  The GNU target: the tests of the libraries, and `verify`, `search` and `judge` with commands. Building sources is
#          untested, and so is real Windows.
#
# Where rustup cannot add a target, conda-forge's packages stand in, and those need micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=$PWD/target/platforms
export CARGO_TARGET_DIR=$tools/build CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false
mkdir -p "$tools"
# A standard library that is built here has to be optimised, or searches crawl.
optimised=(--config 'profile.dev.package."*".opt-level=1')

install() {
    dpkg --status "$@" > /dev/null 2>&1 && return
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# Makes `cargo "${standard[@]}"` build for the target $1.
add_target() {
    standard=(--locked --target "$1")
    rustup target add "$1" 2> /dev/null && return
    # The standard library is built from its source, in a copy of the toolchain.
    if [[ ! -d $tools/toolchain/lib/rustlib/src ]]; then
        micromamba create -qy -p "$tools/source" -c conda-forge --no-deps "rust-src=$(rustc --version | cut -d ' ' -f 2)"
        rm -rf "$tools/toolchain"
        cp -r "$(rustc --print sysroot)" "$tools/toolchain"
        cp -r "$tools/source/lib/rustlib/src" "$tools/toolchain/lib/rustlib/"
    fi
    export PATH=$tools/toolchain/bin:$PATH RUSTC_BOOTSTRAP=1
    standard+=(-Zbuild-std "${optimised[@]}")
    if [[ $1 == *windows* ]]; then
        mkdir -p "$tools/toolchain/lib/rustlib/$1/lib"
        for part in rsbegin rsend; do
            rustc --target "$1" --emit=obj -o "$tools/toolchain/lib/rustlib/$1/lib/$part.o" \
                "$tools/toolchain/lib/rustlib/src/rust/library/rtstartup/$part.rs"
        done
    fi
}

arm() {
    install qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    add_target aarch64-unknown-linux-gnu
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
    cargo test "${standard[@]}" --no-fail-fast --lib --bins --test lake --test generate --test agreement --test batch
    cargo run -q "${standard[@]}" -- --version | grep neon
    cargo run -q "${standard[@]}" -- verify datasets
    cargo run -q "${standard[@]}" -- judge datasets/lake --run scripts/baseline/lake.cpp --no-sandbox
}

windows() {
    install gcc-mingw-w64-x86-64-win32 wine wine64
    add_target x86_64-pc-windows-gnu
    export WINEPREFIX=$tools/wine WINEDLLOVERRIDES="mscoree,mshtml=" WINEDEBUG=-all LC_ALL=C.UTF-8
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
    wineboot --init
    # Rust's programs need this library, which Wine 8 lacks.
    local random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    [[ -e $random ]] || x86_64-w64-mingw32-gcc -shared -x c -o "$random" - -ladvapi32 <<'C'
#include <windows.h>
BOOLEAN WINAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T size) { return SystemFunction036(bytes, size); }
C
    cargo test "${standard[@]}" --no-fail-fast --tests
}

macos() {
    if ! rustup target add aarch64-apple-darwin 2> /dev/null; then
        [[ -d $tools/macos ]] || micromamba create -qy -p "$tools/macos" -c conda-forge --no-deps \
            rust=1.96.0 rust-std-x86_64-unknown-linux-gnu=1.96.0 rust-std-aarch64-apple-darwin=1.96.0
        export PATH=$tools/macos/bin:$PATH
    fi
    RUSTFLAGS="-D warnings" cargo check --locked --workspace --all-targets --target aarch64-apple-darwin
}

[[ $# -gt 0 ]] || set -- arm windows macos
for platform; do
    case $platform in
    arm) (arm) ;;
    windows) (windows) ;;
    macos) (macos) ;;
    *) echo "there is no platform $platform: choose from arm, windows and macos" >&2 && exit 2 ;;
    esac
done
