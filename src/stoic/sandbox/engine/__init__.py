"""Runs a guest in WebAssembly, within its bounds. It knows nothing of what the host's calls do."""

from stoic.sandbox.engine.programs import Program, prepare
from stoic.sandbox.engine.running import execute

__all__ = ["Program", "execute", "prepare"]
