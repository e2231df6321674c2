"""Reads the manual."""

import ast
import inspect
import re
from textwrap import dedent

from tests.support.needs import ROOT

PAGES = {path.stem: path for path in [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]}
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)


def blocks(page, language):
    text = PAGES[page].read_text("utf-8")
    return [dedent(code) for kind, code in FENCED.findall(text) if kind == language]


async def execute(code, names):
    """As a notebook would, so that it can `await`."""
    outcome = eval(compile(code, "<manual>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)
    if inspect.iscoroutine(outcome):
        await outcome
