"""Comparisons and functions as rules in `stoic.toml`."""

import pytest

from stoic import UsageError
from stoic.config.build import build_agent
from stoic.config.schema import load_config
from stoic.testing import ScriptedModel, call

CODE = """
LIMIT = 100
def refund(order: str, usd: float):
    return "refunded"
async def is_large(call):
    return call.arguments["usd"] > LIMIT
"""


def built(folder, rule):
    (folder / "refund_desk.py").write_text(CODE)
    (file := folder / "stoic.toml").write_text(
        f'[[agents]]\nmodel = "local"\ntools = ["refund_desk:refund"]\ngovernance.ask = ["{rule}"]'
    )
    config = load_config(file)
    return build_agent(config, *config.agents.values(), ":memory:")


@pytest.mark.parametrize("rule", ["refund(usd>100)", "refund_desk:is_large"])
@pytest.mark.parametrize("usd, status", [(5000, "suspended"), (5, "completed")])
async def test_a_large_refund_waits(tmp_path, rule, usd, status):
    model = ScriptedModel(call("refund", order="A1", usd=usd), "Done.")
    assert (await built(tmp_path, rule).run("Go", model=model)).status == status


@pytest.mark.parametrize(
    "rule, message",
    [
        ("refund_desk:LIMIT", "not a function"),
        ("refund_desk:is_larg", "Did you mean 'is_large'"),
        ("refnd(usd>100)", "Did you mean 'refund'"),
        ("*(usdd>100)", "Did you mean 'usd'"),
    ],
)
def test_a_slip_is_an_error(tmp_path, rule, message):
    with pytest.raises(UsageError, match=message):
        built(tmp_path, rule)
