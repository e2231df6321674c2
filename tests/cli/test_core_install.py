"""A command that names no extra works without any."""

import subprocess
import sys

IMPORT_ALL = """
import importlib, pkgutil, sys

extras = "a2a acp fastapi jwt mcp numpy opentelemetry psycopg pypdfium2 temporalio wasmtime xllamacpp"
sys.modules.update(dict.fromkeys(extras.split()))
for name in "agent backtest cli config doctor governance harness runtime skills testing workflows".split():
    package = importlib.import_module(f"stoic.{name}")
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        print(importlib.import_module(module.name).__name__)
"""


def test_the_commands_and_what_they_use_import_without_the_extras():
    done = subprocess.run([sys.executable, "-c", IMPORT_ALL], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "stoic.backtest.parties" in done.stdout.split()
