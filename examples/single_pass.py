"""Runs once and judges nothing: a baseline with the same interface as the loops.

MODEL=local:tiny python examples/single_pass.py
"""

import os

from stoic import Agent
from stoic.harness import SinglePass

agent = Agent(os.environ.get("MODEL", "local:tiny"), name="geographer", instructions="Be brief.")
outcome = SinglePass(agent).run_sync("What is the capital of France?")

print(f"{outcome.result.status}: {outcome.result.text!r}")
print(f"passed={outcome.passed} attempts={outcome.attempts} tokens={outcome.usage.total_tokens}")
