"""The engine runs a guest in WebAssembly, within its bounds. It knows nothing of what the host's calls do.

program = await prepare(PythonSource("print(1)"), bounds)
ending = await program.execute(services, bounds)
"""

from stoic.sandbox.engine.loader import prepare

__all__ = ["prepare"]
