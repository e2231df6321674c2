"""Untrusted code, in WebAssembly."""
