"""A type checker follows values through steps and waits."""

import subprocess
import sys
from pathlib import Path


def test_mypy_infers_a_steps_type_and_a_workflows_output():
    cases = Path(__file__).with_name("typing_cases.py")
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "--config-file=", "-c", cases.read_text()],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
