"""Runs an agent toward a goal, and says whether the result is good enough."""

from stoic.harness.base import Outcome
from stoic.harness.loops import EvalLoop, JudgeLoop, SinglePass

__all__ = ["EvalLoop", "JudgeLoop", "Outcome", "SinglePass"]
