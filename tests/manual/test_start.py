"""Runs the Python of the README and the remaining pages, with the `page` fixture."""

import pytest

from stoic import open_store
from stoic.governance import Governance
from stoic.testing import ScriptedModel, call
from tests.support.agents import results


@pytest.mark.model
async def test_readme(page):
    assert (await page()).result.status == "completed"


async def test_architecture(page):
    def refund(order: int) -> str:
        return f"Order {order} is refunded."

    model = ScriptedModel(call("refund", order=7), "Done.")
    result = (await page(model=model, refund=refund, Governance=Governance)).result
    assert (result.status, results(result)) == ("completed", ["Order 7 is refunded."])


async def test_storage(page, capsys):
    await page(1)
    assert capsys.readouterr().out == "s1 completed Say hello. 1\n"
    assert (await page()).deleted == []
    async with open_store("agent.db") as store:
        assert await store.sessions() == []


async def test_custom_store(page, capsys):
    await page()
    assert capsys.readouterr().out == "It keeps every promise.\n"
