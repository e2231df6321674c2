"""Plays each folder that `stoic doctor --live MODEL --record` has written in recorded/."""

from pathlib import Path

import pytest

from tests.support.player import play

FILES = sorted(Path(__file__).with_name("recorded").rglob("*.json"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
async def test_a_recorded_check_ends_as_it_did(file):
    await play(file)
