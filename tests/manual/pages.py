"""Reads the manual."""

import ast
import asyncio
import inspect
import re
from textwrap import dedent

from stoic.testing import call
from tests.support.needs import ROOT

PAGES = {path.stem: path for path in [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]}
FENCED = re.compile(r"^ *(`{3,})(\w*)\n(.*?)^ *\1", re.DOTALL | re.MULTILINE)
# A guide's Python is taken from its example, which is tested beside its features.
GUIDES = {
    "support-desk": ["support_desk/team.py", "support_desk/app.py"],
    "nightly-pipeline": ["invoices/pipeline.py"],
    "coding-agent": ["coding_agent.py"],
}


def blocks(page, language):
    text = PAGES[page].read_text("utf-8")
    return [dedent(code) for _, kind, code in FENCED.findall(text) if kind == language]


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
