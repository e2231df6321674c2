import json
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

from stoic import Agent, open_store
from stoic.storage import SQLiteStore
from stoic.testing import ScriptedModel, call
from tests.backtest.shop import counts, decided, shop, tried
from tests.support.command_line import stoic
from tests.support.postgres import needs_pgvector, postgres, sql, url  # noqa: F401

RELEASED = Path(__file__).parents[1] / "promises" / "stores" / "format-1"
CONFIG = """
store = "log.db"

[[agents]]
name = "shop"
model = "openai:gpt-5"
tools = ["shell", "read_file"]
governance = { ask = ["shell"] }
"""


async def test_from_a_suggestion_to_its_trial(tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    (tmp_path / "stoic.toml").write_text(CONFIG)
    async with open_store(tmp_path / "log.db") as store:
        approved = [{"command": "echo 'a;b'"}] * 3
        await decided(store, "shell", approved, [{"command": "echo \x1b[2J\u202e"}], session="s1")
    before = (tmp_path / "log.db").read_bytes()

    lines = stoic("rules", "suggest", cwd=tmp_path).stdout.splitlines()
    assert "Ask beats allow" in lines[0]
    assert tomllib.loads(f"allow = [\n{lines[1]}\n]") == {"allow": ["shell(echo a[;]b)"]}
    trial = next(shlex.split(line)[1:] for line in lines if line.startswith("  stoic "))
    report = json.loads(stoic(*trial, "--since", "1d", "--json", cwd=tmp_path).stdout)
    assert (report["summary"], report["unchanged"]) == ("spares 3 approvals", 1)

    shown = stoic("rules", "test", "s1", "--deny", "shell(echo *)", cwd=tmp_path).stdout
    assert shown.startswith("4 logged calls: denies 3 that ran, denies 1 that a person was asked about.")
    assert r"echo \u001b[2J\u202e" in shown
    assert (tmp_path / "log.db").read_bytes() == before
    assert sorted(each.name for each in tmp_path.glob("log.db*")) == ["log.db"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--since", "soon"], "--since takes a day"), (["s9"], "There is no session 's9'")],
    ids=["since", "session"],
)
def test_bad_input_is_named(tmp_path, arguments, message):
    (tmp_path / "stoic.toml").write_text(CONFIG)
    done = stoic("rules", "test", *arguments, cwd=tmp_path)
    assert done.returncode and message in done.stderr
    assert not (tmp_path / "log.db").exists()


def add(x: int, y: int) -> int:
    return x + y


async def check_the_released_store(location):
    report = await tried(Agent(ScriptedModel(), tools=[add], store=location), deny=["add(x>10)"])
    assert (
        report.summary == "allows 2 that were denied, denies 1 that ran, spares 2 approvals, cannot judge 2"
    )
    assert counts(report.unjudged) == {"today's code has no agent 'writer', so its rules are unknown": 2}


async def test_a_released_file_is_read_and_not_upgraded(tmp_path):
    await check_the_released_store(path := shutil.copy(RELEASED / "agent.db", tmp_path))
    assert Path(path).read_bytes() == (RELEASED / "agent.db").read_bytes()


@pytest.mark.cluster
async def test_a_released_database_is_read_and_not_upgraded(url):  # noqa: F811
    needs_pgvector()
    sql(url, (RELEASED / "postgresql.sql").read_text().replace("SET transaction_timeout = 0;\n", "", 1))
    await check_the_released_store(url)
    assert sql(url, "SELECT version FROM stoic.format") == [(1,)]


class OwnStore(SQLiteStore):
    """A subclass is read through its own methods."""


@pytest.mark.parametrize("kind", ["sqlite", "own", pytest.param("postgresql", marks=pytest.mark.cluster)])
async def test_each_kind_of_store(kind, request, tmp_path, monkeypatch):
    monkeypatch.setattr("stoic.storage.reader._PAGE", 2)
    path = tmp_path / "log.db"
    where = (
        request.getfixturevalue("url") if kind == "postgresql" else OwnStore(path) if kind == "own" else path
    )
    async with open_store(where) as store:
        if kind == "postgresql":
            assert (await tried(shop(store))).calls == 0
        for tenant in (None, "acme", "b", "c", "d"):
            clerk = shop(store, call("browse", url="a\0b"), call("label", name="a"), name="clerk")
            lead = shop(store, call("clerk", goal="Go."), tools=[clerk], ask=["label"])
            result = await lead.run("Go.", tenant=tenant, session="s")
            await lead.deny("s", result.pending[0].id, tenant=tenant)
        report = await tried(lead, deny=["label after browse"])
        assert (report.calls, report.summary) == (15, "denies 5 that a person was asked about")
        assert {each.was for each in report.changes[0].groups[0].examples} == {"refused"}
