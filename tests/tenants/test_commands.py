"""`--tenant` says whose sessions and memories a command means."""

import json
import shlex
from functools import partial

from stoic.testing import call
from tests.support.command_line import stoic, write_config
from tests.support.model_server import ModelServer

SHOP = "def refund(order: str):\n    return 'Refunded'\n"
FLOW = """
from stoic import Flow, workflow

def note() -> None: ...

@workflow(store="flows.db")
async def pay(flow: Flow) -> str:
    await flow.step(note)
    return f"{flow.tenant} {await flow.wait('paid')}"
"""


def test_two_tenants_sessions_with_one_id(tmp_path):
    run = partial(stoic, cwd=tmp_path)

    def listed(*words):
        return json.loads(run(*words, "--json").stdout)

    (shop := tmp_path / "shop.py").write_text(SHOP)
    with ModelServer(*[call("refund", order="A1")] * 2, then="Done.") as server:
        write_config(tmp_path, server, 'tools = ["shop:refund"]', 'governance.ask = ["refund"]')
        run("run", "For beta", "-s", "s", "--tenant", "beta")
        said = run("run", "For acme", "-s", "s", "--tenant", "acme inc", "--sender", "ann").stderr
        assert sorted(each["tenant"] for each in listed("pending")) == ["acme inc", "beta"]
        assert "add --tenant" in run("wake", "s").stderr

        shop.write_text(SHOP.replace("order", "number"))
        assert "session s (tenant beta)" in run("doctor").stdout
        shop.write_text(SHOP)

        # Each command that Stoic suggests works as it is.
        approve = said[said.index("stoic approve") :].splitlines()[0]
        said = run(*shlex.split(approve)[1:]).stderr
        assert run(*shlex.split(said.partition("use: stoic")[2])).stdout.strip() == "Done."

    assert [(e["tenant"], e["status"]) for e in listed("sessions")] == [
        ("acme inc", "completed"),
        ("beta", "suspended"),
    ]
    assert [(e["tenant"], e["calls"]) for e in listed("usage", "--by", "tenant")] == [
        ("acme inc", 2),
        ("beta", 1),
    ]
    assert {each["tenant"] for each in listed("audit")} == {"acme inc", "beta"}

    (tmp_path / "s.jsonl").write_text(run("export", "s", "--tenant", "acme inc").stdout)
    assert run("replay", "s.jsonl").returncode == 0
    assert run("import", "s.jsonl", "--tenant", "new").returncode == 0
    assert run("fork", "s", "--as", "copy", "-a", "helper", "--tenant", "new").returncode == 0
    assert run("delete", "s", "--tenant", "new").returncode == 0
    assert listed("prune", "--older-than", "0s", "--tenant", "new") == ["copy"]
    assert len(listed("sessions")) == 2


def test_memories(tmp_path):
    run = partial(stoic, "memory", cwd=tmp_path)
    for tenant in ("acme", "beta"):
        run("add", f"Of {tenant}", "--tenant", tenant)
    assert [each["text"] for each in json.loads(run("list", "--tenant", "acme", "--json").stdout)] == [
        "Of acme"
    ]


def test_a_workflow_is_checked_signalled_and_woken(tmp_path):
    run = partial(stoic, cwd=tmp_path)
    (flows := tmp_path / "flows.py").write_text(FLOW)
    assert run("run", "-a", "flows:pay", "-s", "w", "--tenant", "acme").returncode == 3
    flows.write_text(FLOW.replace("note", "remark"))
    assert "Session w (tenant acme)" in run("replay", "-a", "flows:pay").stdout
    flows.write_text(FLOW)
    assert run("signal", "w", "paid", "in full", "--tenant", "acme").returncode == 0
    assert "acme in full" in run("wake", "w", "--tenant", "acme").stdout
