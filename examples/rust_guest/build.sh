#!/bin/sh
# Builds the guest, by default as ./guest.wasm. It needs jco, and Rust 1.85 or newer with its WebAssembly target:
#
#     rustup target add wasm32-unknown-unknown
#     npm install --global @bytecodealliance/jco
set -eu
here=$(dirname "$0")
target=${1:-guest.wasm}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

rustc --edition 2024 --target wasm32-unknown-unknown --crate-type cdylib -O -C strip=debuginfo \
    "$here/guest.rs" -o "$work/core.wasm"
jco embed "$work/core.wasm" --wit "$here/../../src/stoic/sandbox/engine/wit" -o "$work/typed.wasm"
jco new "$work/typed.wasm" -o "$target"
