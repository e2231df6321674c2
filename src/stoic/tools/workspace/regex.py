"""Searches texts for a model's regular expression.

`re` cannot be interrupted, and holds the interpreter while it works, so it runs in a process that is killed
if it takes too long.
"""

import json
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from math import ceil

from stoic.tools.tool import ToolError

SECONDS = 10.0
_BATCH_CHARACTERS = 4_000_000
# The alarm ends it even if Stoic is killed meanwhile.
_PROGRAM = """
import itertools, json, re, signal, sys
expression, files, most, seconds = json.load(sys.stdin)
getattr(signal, "alarm", int)(seconds)
try:
    search = re.compile(expression, re.IGNORECASE).search
except Exception as error:
    sys.exit(str(error))
hits = ((file, at) for file, lines in enumerate(files) for at, line in enumerate(lines) if search(line))
print(json.dumps(list(itertools.islice(hits, most))))
"""

Text = tuple[str, list[str]]
"""This is a file's name and its lines."""


def matching_lines(expression: str, texts: Iterable[Text], most: int) -> Iterator[tuple[str, int, str]]:
    """Give the name, the line's number and the line of at least the first `most` matches, in any case."""
    seconds = SECONDS
    for batch in _batches(texts):
        job = json.dumps([expression, [lines for _, lines in batch], most, ceil(seconds) + 1]).encode()
        began = time.monotonic()
        try:
            done = subprocess.run(
                [sys.executable, "-I", "-S", "-W", "ignore", "-c", _PROGRAM],
                input=job,
                capture_output=True,
                timeout=seconds,
            )
        except subprocess.TimeoutExpired:
            raise ToolError(
                f"The search was stopped after {SECONDS:g} seconds. Simplify the expression, such as by "
                "not repeating a group that itself repeats, or search fewer files."
            ) from None
        seconds -= time.monotonic() - began
        if done.returncode:
            why = done.stderr.decode(errors="replace").strip()[-300:] or "it needs too much memory"
            raise ToolError(f"That regular expression cannot be used: {why}.")
        for file, at in json.loads(done.stdout):
            yield batch[file][0], at + 1, batch[file][1][at]


def _batches(texts: Iterable[Text]) -> Iterator[list[Text]]:
    """Give at least one batch, so that a bad expression is refused even where there are no files."""
    batch: list[Text] = []
    size = 0
    for text in texts:
        if size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
        batch.append(text)
        size += sum(map(len, text[1])) + len(text[1])
    yield batch
