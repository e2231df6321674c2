#!/bin/sh
# Builds a guest of one file: build.sh [guest.wasm [guest.rs]]
# It needs jco, and Rust 1.85 or newer with its WebAssembly target:
#
#     rustup target add wasm32-unknown-unknown
#     npm install --global @bytecodealliance/jco
set -eu
here=$(dirname "$0")
target=${1:-guest.wasm}
source=${2:-$here/guest.rs}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

compile() { rustc --edition 2024 --target wasm32-unknown-unknown -O -C strip=debuginfo "$@"; }
compile --crate-type rlib --crate-name stoic_guest "$here/../../rust/stoic-guest/src/lib.rs" --out-dir "$work"
compile --crate-type cdylib --extern stoic_guest="$work/libstoic_guest.rlib" "$source" -o "$work/core.wasm"
jco embed "$work/core.wasm" --wit "$here/../../src/stoic/sandbox/engine/wit" -o "$work/typed.wasm"
jco new "$work/typed.wasm" -o "$target"
