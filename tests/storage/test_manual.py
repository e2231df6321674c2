import re

from stoic import Agent
from stoic.kernel.events import Event
from stoic.storage import database
from stoic.testing import ScriptedModel, call
from tests.storage.helpers import sql
from tests.support.needs import ROOT

MANUAL = (ROOT / "docs/storage-format.md").read_text()


def test_the_manual_has_the_format_version_and_every_event():
    assert f"now **{len(database.MIGRATIONS)}**" in MANUAL
    for event in Event.__args__:
        [row] = re.findall(rf"^\| `{event.__struct_config__.tag}` \|(.*?)\|", MANUAL, re.MULTILINE)
        assert {*re.findall(r"\w+", row), "at"} == set(event.__struct_fields__)


async def test_the_queries_of_the_manual_work(store, path):
    agent = Agent(ScriptedModel(call("absent"), "Sorry."), name="helper", store=store)
    result = await agent.run("Go.", session="s1")
    events, spent, tools, failed = (sql(path, query) for query in re.findall(r"(?s)```sql(.*?)```", MANUAL))
    assert events[-1] == (len(await store.read("s1")), "run_ended")
    assert spent == [("helper", result.usage.input_tokens, 0)]
    assert tools == [("absent", 1)]
    assert failed == [("s1", result.messages[2].text)]


async def test_a_backup_taken_during_a_run_can_be_woken(store, path):
    copy = path.with_name("backup.db")

    def back_up(request):
        sql(path, f"VACUUM INTO '{copy}'")
        return "From the original."

    await Agent(ScriptedModel(back_up), store=store).run("Go.", session="s")
    async with Agent(ScriptedModel("From the copy."), store=copy) as agent:
        assert [message.text for message in (await agent.wake("s")).messages] == ["Go.", "From the copy."]
