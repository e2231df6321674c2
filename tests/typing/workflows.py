"""What mypy must infer. `test_typing.py` has it check this file, which is never run."""

from decimal import Decimal
from functools import partial
from typing import Any, assert_type

from stoic import Agent, Flow, Result, ToolContext, tool, workflow


class Bank:
    def balance(self, account: str) -> Decimal:
        return Decimal(account)


async def list_files(folder: str) -> list[str]:
    return [folder]


@tool(idempotent=True)
async def charge(ctx: ToolContext[Bank], cents: int) -> bool:
    return cents > 0


@workflow(store=":memory:")
async def nightly(flow: Flow[Bank], folder: str) -> int:
    assert_type(await flow.step(list_files, folder, key=1), list[str])
    assert_type(await flow.step(partial(list_files, folder)), list[str])
    assert_type(await flow.step(flow.deps.balance, "1"), Decimal)
    assert_type(await flow.step(charge, 5, retries=2), bool)
    assert_type(await flow.step(lambda: folder), str)
    assert_type(await flow.wait("paid", list[int]), list[int])
    assert_type(await flow.ask("How many?", int | None), int | None)
    return 1


@workflow
async def bare(flow: Flow) -> list[str]:
    return await flow.step(list_files, "a")


async def main(agent: Agent) -> list[Result]:
    assert_type((await nightly.run("inbox")).output, int)
    assert_type((await nightly.wake("s")).output, int)
    assert_type(bare.run_sync().output, list[str])
    assert_type((await agent.run("Go")).output, Any)
    return [await nightly.run("inbox"), await agent.run("Go")]
