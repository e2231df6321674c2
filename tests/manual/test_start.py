"""Runs the Python of the README and the remaining pages, with the `page` fixture."""

import pytest

from stoic.governance import Governance
from stoic.testing import ScriptedModel, call
from tests.storage.dict_store import DictStore
from tests.support.agents import results, scripted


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
    await scripted("Hi.", name="helper", store="agent.db").run("Hello.", session="s1")
    await (await page(MyStore=DictStore)).test_my_store()
    assert capsys.readouterr().out.startswith("s1 completed Hello. 1")
