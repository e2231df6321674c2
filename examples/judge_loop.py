"""Has a second model judge each criterion, and keeps a pass as a skill that the next run can load.

MODEL=local:tiny JUDGE=local:tiny python examples/judge_loop.py      # writes to ./learned-skills
"""

import os
from pathlib import Path

from stoic import Agent
from stoic.harness import JudgeLoop

model = os.environ.get("MODEL", "local:tiny")
skills = Path("learned-skills")
skills.mkdir(exist_ok=True)

agent = Agent(model, name="teacher", instructions="Answer in one sentence.", skills=skills)
loop = JudgeLoop(agent, judge=os.environ.get("JUDGE", model), attempts=2, skills=skills)
outcome = loop.run_sync("Why does ice float?", criteria=["It mentions density."])

print(repr(outcome.result.text), repr(outcome.feedback), f"skill: {outcome.skill}", sep="\n")
print(f"passed={outcome.passed} attempts={outcome.attempts} tokens={outcome.usage.total_tokens}")
