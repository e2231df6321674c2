"""An agent for the tests of chats. Run as a program, it serves on a port until it is killed."""

import asyncio
import sys
from pathlib import Path

import uvicorn

from stoic import Agent, TextDelta, ToolContext
from stoic.governance import Governance
from stoic.server import Principal, create_app
from stoic.testing import ScriptedModel, call
from stoic.tools import ClientTool

OPERATOR = "a-token-for-tests"
PEOPLE = {
    "ann": Principal("ann", "acme"),
    "bob": Principal("bob", "acme"),
    "boss": Principal("boss", "acme", "approver"),
    "eve": Principal("ann", "other"),
}


def authenticate(request):
    return PEOPLE.get(request.headers.get("authorization", "").removeprefix("Bearer "))


class Shop(ScriptedModel):
    """The user's words name its calls. With "slowly", it stops in mid-reply until there is a file `go`."""

    def __init__(self):
        super().__init__(then=self._line)

    async def complete(self, request, emit):
        if request.messages[-1].text != "slowly":
            return await super().complete(request, emit)
        emit(TextDelta("Heard:"))
        while not Path("go").exists():
            await asyncio.sleep(0.02)
        return await super().complete(request, lambda each: each == TextDelta("Heard:") or emit(each))

    def _line(self, request):
        last = request.messages[-1]
        calls = {
            "cancel": call("cancel", order=7),
            "refund": call("refund", usd=500),
            "locate": call("locate"),
            "pick": call("pick"),
            "crash": call("crash"),
        }
        made = [calls[word] for word in last.text.split() if word in calls]
        if last.role == "user" and made and not last.text.startswith("["):
            return ["On it.", *made]
        return f"Heard: {last.text.splitlines()[-1]}"


def cancel(order: int) -> str:
    """Cancel an order."""
    with Path("effects").open("a") as file:
        file.write("cancel\n")
    return f"Cancelled {order}."


def refund(usd: int) -> str:
    """Refund."""
    with Path("effects").open("a") as file:
        file.write("refund\n")
    return f"Refunded {usd}."


def pick(ctx: ToolContext) -> str:
    """Ask for a colour."""
    return f"Picked {ctx.ask('Which colour?')}."


def crash() -> str:
    """Fail."""
    raise RuntimeError("SECRET-cause")


def effects():
    return Path("effects").read_text().split() if Path("effects").exists() else []


def shop(model=None, **options):
    defaults = {
        "instructions": "SECRET-instructions",
        "tools": [cancel, refund, pick, crash, ClientTool("locate", "Find the user.")],
        "governance": Governance(confirm=["cancel"], ask=["refund(usd>123)"]),
        "store": ":memory:",
    }
    return Agent(model or Shop(), **defaults | options)


if __name__ == "__main__":
    app = create_app([shop(store="shop.db")], token=OPERATOR, authenticate=authenticate)
    uvicorn.run(app, port=int(sys.argv[1]), log_level="warning", ws="none")
