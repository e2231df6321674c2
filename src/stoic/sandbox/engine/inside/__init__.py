"""This is the Python interpreter's own code. It runs in WebAssembly, and the host never imports it.

Module-level code runs once, at build time. Every run starts from a copy of the memory that it left.
"""
