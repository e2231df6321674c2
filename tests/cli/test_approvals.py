import json

from stoic.testing import call
from tests.support.command_line import stoic, write_config
from tests.support.model_server import ModelServer

SHOP = """
def refund(order: str, usd: float, currency: str = "USD"):
    return f"{usd} {currency}"

def page(call):
    raise ConnectionError("The pager is down.")
"""


def test_a_refund_waits_through_a_failed_pager_a_typo_and_a_deploy(tmp_path):
    (shop := tmp_path / "shop.py").write_text(SHOP)
    with ModelServer(call("child", goal="Go"), call("refund", order="A1", usd="50"), then="Done.") as server:
        model = f'model = {{ name = "openai:m", base_url = "{server.url}" }}'
        top = 'tools = ["child"]\ngovernance.ask = ["refund"]\non_suspend = "shop:page"'
        write_config(tmp_path, server, top, f'[[agents]]\nname = "child"\ntools = ["shop:refund"]\n{model}')
        done = stoic("run", "Go", "-a", "helper", "-s", "s", cwd=tmp_path)
        assert (done.returncode, done.stderr.count("The pager is down.")) == (3, 1), done.stderr
        (pending,) = json.loads(stoic("pending", "--json", cwd=tmp_path).stdout)

        typo = stoic("approve", "s", pending["id"], "--arguments", '{"order": "A1", "uds": 5}', cwd=tmp_path)
        assert typo.returncode and "Did you mean 'usd'?" in typo.stderr
        assert stoic("approve", "s", pending["id"], cwd=tmp_path).returncode == 0

        shop.write_text(SHOP.replace("usd", "amount"))
        doctor = stoic("doctor", cwd=tmp_path)
        assert doctor.returncode == 1 and f"{pending['id']} of refund could not run" in doctor.stdout
        assert "no longer takes" in stoic("wake", "s", cwd=tmp_path).stderr

        shop.write_text(SHOP.replace('"USD"', '"euros"'))
        assert stoic("doctor", cwd=tmp_path).returncode == 0
        assert stoic("wake", "s", cwd=tmp_path).returncode == 0
    assert server.requests[2]["messages"][-1]["content"] == "50.0 USD"


def test_the_doctor_checks_an_agent_that_no_toml_names(tmp_path):
    desk = (
        "from stoic import Agent\nfrom stoic.governance import Governance\n"
        "from stoic.testing import ScriptedModel, call\n"
        "model, rules = ScriptedModel(call('refund', order='A1', usd=50)), Governance(ask=['refund'])\n"
        "agent = Agent(model, tools=[refund], governance=rules, store='desk.db')"
    )
    (tmp_path / "shop.py").write_text(SHOP + desk)
    assert stoic("run", "Go", "-a", "shop:agent", cwd=tmp_path).returncode == 3
    assert stoic("doctor", "-a", "shop:agent", cwd=tmp_path).returncode == 0
    (tmp_path / "shop.py").write_text(SHOP.replace("usd", "amount") + desk)
    doctor = stoic("doctor", "-a", "shop:agent", cwd=tmp_path)
    assert doctor.returncode == 1 and "of refund could not run" in doctor.stdout
    assert [stoic("doctor", "-a", each, cwd=tmp_path).returncode for each in ("no:agent", "shop")] == [1, 2]


def test_a_goal_keeps_a_waiting_call_which_the_doctor_still_checks(tmp_path):
    (shop := tmp_path / "shop.py").write_text(SHOP)
    with ModelServer(call("refund", order="A1", usd=50), "Not yet.") as server:
        write_config(tmp_path, server, 'tools = ["shop:refund"]\ngovernance.ask = ["refund"]')
        first = json.loads(stoic("run", "Go", "-s", "s", "--json", cwd=tmp_path).stdout)
        kept = stoic("run", "Any news?", "-s", "s", "--pending", "keep", cwd=tmp_path)
        assert (kept.returncode, kept.stdout.strip()) == (3, "Not yet.")
        assert first["pending"][0]["id"] in kept.stderr
        shop.write_text(SHOP.replace("usd", "amount"))
        assert "of refund could not run" in stoic("doctor", cwd=tmp_path).stdout
