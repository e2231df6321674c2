"""Reads the manual."""

import ast
import asyncio
import inspect
import re
from textwrap import dedent

from stoic.testing import call
from tests.support.needs import ROOT

PAGES = {path.stem: path for path in [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]}
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)


def blocks(page, language):
    text = PAGES[page].read_text("utf-8")
    return [dedent(code) for kind, code in FENCED.findall(text) if kind == language]


def name_of_test(page):
    return f"test_{page.lower().replace('-', '_')}"


async def execute(code, names):
    """As a notebook would, so that it can `await`. A script that starts its own loop gets a thread."""
    compiled = compile(code, "<manual>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    outcome = (
        await asyncio.to_thread(eval, compiled, names) if "asyncio.run(" in code else eval(compiled, names)
    )
    if inspect.iscoroutine(outcome):
        await outcome


def send_email(to: str) -> str:
    """Send an email."""
    return f"Sent to {to}."


def answer(value):
    return call("return_result", result=value)
