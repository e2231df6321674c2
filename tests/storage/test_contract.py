import asyncio

import pytest

from stoic import Agent
from stoic.storage import SQLiteStore
from stoic.testing import ScriptedModel, call, check_store
from stoic.testing.store_contract import CHECKS, OPTIONAL_CHECKS
from tests.storage.dict_store import DictStore, ServerStore

STORES = {"file": SQLiteStore, "memory": lambda _: SQLiteStore(":memory:"), "custom": lambda _: ServerStore()}


@pytest.mark.parametrize("kind", STORES)
@pytest.mark.parametrize("check", [*CHECKS, *OPTIONAL_CHECKS], ids=lambda check: check.__name__)
async def test_a_store_keeps_the_contract(check, kind, path):
    async with STORES[kind](path) as store:
        await check(store)


async def test_check_store_awaits_a_new_store_for_each_check():
    made = []

    async def make():
        made.append(DictStore())
        return made[-1]

    await check_store(make)
    assert len(made) == len(CHECKS)


class Unfenced(DictStore):
    def fence(self, session, epoch):
        pass


class Shared(DictStore):
    async def acquire(self, session):
        return self.leases.setdefault(session, 1)


class Reordering(DictStore):
    async def read(self, session, after=0, limit=None):
        return sorted(await super().read(session, after, limit))


class Draining(DictStore):
    async def inbox(self, session, after=0):
        return self.letters.pop(session, [])[after:]


class Hoarding(DictStore):
    async def erase(self, session, epoch):
        self.fence(session, epoch)
        self.infos.pop(session, None)


class ListingOnce(DictStore):
    async def append(self, session, epoch, events, info):
        await super().append(session, epoch, events, self.infos.get(session, info))


class Overwriting(ServerStore):
    async def write_record(self, name, version, data):
        self.records[name] = (version + 1, data)
        return True


class Racing(ServerStore):
    async def write_record(self, name, version, data):
        is_current = (await self.read_record(name))[0] == version
        await asyncio.sleep(0)
        return is_current and await Overwriting.write_record(self, name, version, data)


class ReadOnly(DictStore):
    async def read_record(self, name):
        return 0, b""


class NeverRunning(ServerStore):
    listings = DictStore.listings


class StillAcknowledged(ServerStore):
    erase = DictStore.erase


@pytest.mark.parametrize(
    ("broken", "promise"),
    [
        (Unfenced, "an old epoch can do nothing"),
        (Shared, "a session has one writer"),
        (Reordering, "events come back whole and in order"),
        (Draining, "letters wait in order"),
        (Hoarding, "deleting takes the inbox"),
        (ListingOnce, "sessions are listed newest first"),
        (Overwriting, "one writer of a version wins"),
        (Racing, "one writer of a version wins"),
        (ReadOnly, "a record comes back whole"),
        (NeverRunning, "an unfinished session is running"),
        (StillAcknowledged, "a letter is new until it is acknowledged"),
    ],
)
async def test_check_store_names_the_promise_that_a_store_breaks(broken, promise):
    with pytest.raises(AssertionError, match=f"Not true of this store: {promise}"):
        await check_store(broken)


async def test_check_store_names_the_promise_when_a_store_raises():
    class Raising(DictStore):
        async def read(self, session, after=0, limit=None):
            return self.events[session][after:][:limit]

    with pytest.raises(AssertionError, match="events come back whole") as caught:
        await check_store(Raising)
    assert isinstance(caught.value.__cause__, KeyError)


async def test_an_agent_runs_wakes_and_goes_on_with_a_custom_store():
    def add(x: int, y: int) -> int:
        return x + y

    store, model = DictStore(), ScriptedModel(call("add", x=17, y=28), "45", "90")
    await Agent(model, tools=[add], store=store).run("17 + 28?", session="s")
    agent = Agent(model, tools=[add], store=store)
    assert (await agent.wake("s")).text == "45"
    assert (await agent.run("Twice that?", session="s")).text == "90"
    assert [message.text for message in model.requests[2].messages] == [
        "17 + 28?",
        "",
        "45",
        "45",
        "Twice that?",
    ]
    assert ((await store.info("s")).turns, store.leases) == (3, {})


async def test_an_interrupt_reaches_a_run_on_a_custom_store():
    async def hang(request):
        await agent.interrupt("s")
        await asyncio.Event().wait()

    agent = Agent(ScriptedModel(hang), store=DictStore())
    assert (await agent.run("Go.", session="s")).status == "user_abort"
