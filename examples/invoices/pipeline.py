"""Reads a folder's new invoices and posts each to a ledger exactly once, however often it is killed.

python pipeline.py inbox      # runs it here, and asks you for the approval and the payment
stoic serve                   # or runs it every night, as stoic.toml describes

MODEL chooses the model. The ledger is a SQLite file that stands for an accounting system.
"""

import asyncio
import json
import os
import sqlite3
import sys
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stoic import Agent, Flow, Signal, ToolContext, tool, workflow

reader = Agent(os.environ.get("MODEL", "local:tiny"), name="reader")


@dataclass
class Invoice:
    supplier: str
    dollars: int


@dataclass
class Payment:
    reference: str


def ledger(query: str, *values: Any) -> list[Any]:
    """Like many real systems, it takes the same entry twice if it is sent twice."""
    with closing(sqlite3.connect("ledger.db", timeout=60)) as db, db:
        db.execute("CREATE TABLE IF NOT EXISTS entries (id INTEGER PRIMARY KEY, key, text, dollars)")
        db.execute("CREATE TABLE IF NOT EXISTS claims (file PRIMARY KEY, key)")
        return db.execute(query, values).fetchall()


@tool(idempotent=True)
def claim_new(ctx: ToolContext, folder: str) -> list[str]:
    """Read the files that no other run has taken. A repeat has the same key, so it gets the same files."""
    files = {file.name: file for file in sorted(Path(folder).iterdir())}
    names = json.dumps(list(files))
    ledger("INSERT OR IGNORE INTO claims SELECT value, ? FROM json_each(?)", ctx.key, names)
    claimed = ledger("SELECT file FROM claims WHERE key = ? ORDER BY file", ctx.key)
    return [files[name].read_text("utf-8") for (name,) in claimed]


def find_entry(ctx: ToolContext) -> int | None:
    """After a crash in the middle of `post`, this says whether the entry got there."""
    found = ledger("SELECT id FROM entries WHERE key = ?", ctx.key)
    return found[0][0] if found else None


@tool(reconcile=find_entry)
def post(ctx: ToolContext, text: str, dollars: int) -> int:
    return ledger("INSERT INTO entries VALUES (NULL, ?, ?, ?) RETURNING id", ctx.key, text, dollars)[0][0]


@workflow(store="invoices.db")
async def invoices(flow: Flow, folder: str, hold_seconds: float = 24 * 3600) -> int:
    """Post the new invoices of a folder, order their payment, and wait for the bank to confirm it."""
    eight_at_once = asyncio.Semaphore(8)

    async def enter(text: str) -> int:
        async with eight_at_once:
            invoice = await reader.think(Invoice).text("Read this invoice:").display(text)
            await flow.step(post, f"Invoice from {invoice.supplier}", invoice.dollars)
            return invoice.dollars

    amounts = await asyncio.gather(*map(enter, await flow.step(claim_new, folder)))
    if not amounts or not await flow.ask(f"Pay ${sum(amounts)} for {len(amounts)} invoices?", bool):
        return 0
    await flow.sleep(hold_seconds)  # Until it ends, an interrupt calls the payment off.
    await flow.step(post, "Payment ordered", -sum(amounts))
    payment = await flow.wait("paid", Payment)  # The bank's webhook sends this signal.
    await flow.step(post, f"Payment confirmed as {payment.reference}", 0)
    return sum(amounts)


async def main(folder: str) -> None:
    async with invoices, reader:
        while (result := await invoices.run(folder, 3, session=folder)).status == "suspended":
            if result.pending:
                question = result.pending[0]
                await invoices.answer(folder, question.id, input(f"{question.reason} [y/n] ") == "y")
            else:
                await invoices.signal(folder, Signal("paid", {"reference": input("The bank's reference: ")}))
    print(f"It ended as {result.status}, and paid ${result.output}.")


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
