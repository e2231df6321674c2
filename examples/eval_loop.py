"""Tries again until a check of your own passes.

MODEL=local:tiny python examples/eval_loop.py
"""

import os

from stoic import Agent, Result
from stoic.harness import EvalLoop


def is_a_slogan(result: Result) -> bool | str:
    if "tea" not in result.text.lower():
        return "Mention tea."
    return len(result.text.split()) <= 12 or "That is too long. Use at most 12 words."


agent = Agent(os.environ.get("MODEL", "local:tiny"), name="copywriter", settings={"max_tokens": 200})
outcome = EvalLoop(agent, is_a_slogan, attempts=3).run_sync("Write one short slogan for a tea shop.")

print(repr(outcome.result.text), repr(outcome.feedback), sep="\n")
print(f"passed={outcome.passed} attempts={outcome.attempts} tokens={outcome.usage.total_tokens}")
