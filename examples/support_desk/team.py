"""The desk's agents. Triage hands billing its questions, and a refund waits for a manager.

MODEL chooses the model. The bank is a SQLite file that stands for a payment provider.
"""

import os
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from stoic import Agent, ToolContext, tool
from stoic.governance import Governance
from stoic.tools import ToolError

MODEL = os.environ.get("MODEL", "local")
CHARGES = {"ann": {"A-1": 49, "A-2": 49}, "bob": {"B-1": 12}}


@dataclass
class Customer:
    name: str


def bank(query: str, *values: Any) -> list[Any]:
    with closing(sqlite3.connect("bank.db", timeout=60)) as db, db:
        db.execute("CREATE TABLE IF NOT EXISTS refunds (charge PRIMARY KEY, usd, key)")
        return db.execute(query, values).fetchall()


def list_charges(ctx: ToolContext[Customer]) -> dict[str, int]:
    """List the customer's charges, with the dollars of each."""
    return CHARGES.get(ctx.deps.name, {})


def find_refund(ctx: ToolContext[Customer]) -> str | None:
    """After a crash in the middle of `refund`, this says whether the money went out."""
    return "Refunded." if bank("SELECT 1 FROM refunds WHERE key = ?", ctx.key) else None


@tool(reconcile=find_refund)
def refund(ctx: ToolContext[Customer], charge: str) -> str:
    """Pay one of the customer's charges back."""
    if not (usd := list_charges(ctx).get(charge)):
        raise ToolError(f"This customer has no charge {charge}.")
    is_new = bank("INSERT OR IGNORE INTO refunds VALUES (?, ?, ?) RETURNING 1", charge, usd, ctx.key)
    return "Refunded." if is_new else "That charge was refunded before."


billing = Agent(
    MODEL,
    name="billing",
    instructions="You settle questions about charges. Look at them first, and refund one that is wrong.",
    tools=[list_charges, refund],
    governance=Governance(ask=["refund"]),
)
triage = Agent(
    MODEL,
    name="triage",
    instructions="You greet the customers of a shop. Hand anything about money to billing.",
    handoffs=[billing],
    deps_factory=lambda session: Customer(session.id),
    store="desk.db",
)
billing.handoffs.append(triage)
