"""A script for `ModelServer` with a hard window, at four bytes of JSON a token."""

import json
from os.path import commonprefix

from stoic.testing import call
from tests.support.model_server import failure

GOAL = "Read every page of the ledger."
FACT = "The vault code is 7741."


def page(number: int) -> str:
    """Read one page."""
    if number == 500:
        return "An appendix line.\n" * 280_000
    return f"Page {number}. {FACT if number == 3 else ''} " + "Entries and sums. " * 105


class StrictWindow:
    def __init__(self, tokens, turns):
        self.tokens, self.turns = tokens, turns
        self.read = self.requests = self.overflows = self.summaries = self.without_goal = 0
        self.sent = self.repeated = 0
        self._last = ""

    def __call__(self, request):
        body = json.dumps(request, separators=(",", ":"))
        self.requests += 1
        self.without_goal += GOAL not in body
        self.sent += len(body)
        self.repeated += len(commonprefix([body, self._last]))  # noqa: RUF071
        self._last = body
        if len(body) // 4 > self.tokens:
            self.overflows += 1
            return failure(400, "Too long.", code="context_length_exceeded")
        if "tools" not in request:
            self.summaries += 1
            return f"Pages 1 to {self.read} have been read. " * 10
        if self.read < self.turns:
            self.read += 1
            return call("page", number=self.read)
        last = request["messages"][-1]["content"]
        return last if last.startswith(("handle=", "Nothing")) else call("read_history", query="vault code")
