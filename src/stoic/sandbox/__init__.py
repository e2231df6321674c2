"""The sandbox runs untrusted code in WebAssembly."""

from stoic.sandbox.box import Outcome, Sandbox
from stoic.sandbox.python_tool import run_python

__all__ = ["Outcome", "Sandbox", "run_python"]
