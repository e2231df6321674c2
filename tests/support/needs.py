"""Things outside the project that some tests need. A missing one skips the test, or fails it in CI."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def missing(reason):
    if os.environ.get("CI") == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def program(name):
    return shutil.which(name) or missing(f"needs {name} on PATH")


def shared(name):
    path = ROOT.parent / "shared" / name
    return path if path.exists() else missing(f"needs the data in ../shared/{name}")
