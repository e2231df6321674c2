"""These checks say what a store must do. The name of each is a promise."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from datetime import timedelta
from typing import Any

from stoic._util.aio import resolved
from stoic.kernel.usage import Usage
from stoic.storage import LeaseLost, SessionBusy, SessionInfo, Store
from stoic.storage.store import RECORD_METHODS, SERVER_METHODS, missing_methods

Check = Callable[[Store], Awaitable[None]]
CHECKS: list[Check] = []
OPTIONAL_CHECKS: dict[Check, Sequence[str]] = {}
"""Each of these applies to a store that has any of its methods."""


async def check_store(make_store: Callable[[], Store | Awaitable[Store]]) -> None:
    """Raise `AssertionError`, naming the broken promise, unless a store keeps the contract of `Store`.

        async def test_my_store():
            await check_store(MyStore)

    `make_store` gives an empty store each time. The optional methods are checked if the store has them.
    """
    for check in CHECKS:
        store = await _run(check, make_store)
    for check, methods in OPTIONAL_CHECKS.items():
        if len(missing_methods(store, methods)) < len(methods):
            await _run(check, make_store)


async def _run(check: Check, make_store: Callable[[], Store | Awaitable[Store]]) -> Store:
    store: Store = await resolved(make_store())
    async with store:
        try:
            await check(store)
        except Exception as error:
            raise AssertionError(f"Not true of this store: {check.__name__.replace('_', ' ')}.") from error
    return store


def _check(check: Check) -> Check:
    CHECKS.append(check)
    return check


def _check_if_it_has(*methods: str) -> Callable[[Check], Check]:
    def add(check: Check) -> Check:
        OPTIONAL_CHECKS[check] = methods
        return check

    return add


def _expect(actual: object, expected: object) -> None:
    if actual != expected:
        raise AssertionError(f"Expected {expected!r:.300}, but got {actual!r:.300}.")


async def _refused(attempt: Awaitable[object], error: type[Exception]) -> None:
    try:
        await attempt
    except error:
        return
    raise AssertionError(f"Expected {error.__name__}.")


async def _create(store: Store, session: str, *events: bytes, **fields: Any) -> SessionInfo:
    fields = {"status": "completed", "updated": time.time(), **fields}
    info = SessionInfo(id=session, **fields)
    epoch = await store.acquire(session)
    await store.append(session, epoch, events or [b"{}"], info)
    await store.release(session, epoch)
    return info


async def _ids(store: Store, **query: Any) -> list[str]:
    return [info.id for info in await store.sessions(**query)]


@_check
async def events_come_back_whole_and_in_order(store: Store) -> None:
    events = [b'{"b":1,"a":2}', '"é 日本 \\u0000 🙂"'.encode(), b'"' + b"x" * 2_000_000 + b'"', b"4"]
    await _create(store, "s", *events[:3])
    await _create(store, "other")
    await store.append("s", await store.acquire("s"), events[3:], None)
    _expect(await store.read("s"), events)
    _expect(await store.read("s", 1, 1), events[1:2])
    _expect(await store.read("s", 4), [])
    _expect(await store.read("absent"), [])


@_check
async def a_session_has_one_writer(store: Store) -> None:
    outcomes = await asyncio.gather(*(store.acquire("s") for _ in range(8)), return_exceptions=True)
    _expect(sum(isinstance(outcome, SessionBusy) for outcome in outcomes), 7)
    await store.acquire("other")
    await store.release("s", next(outcome for outcome in outcomes if isinstance(outcome, int)))
    await store.acquire("s")


@_check
async def an_old_epoch_can_do_nothing(store: Store) -> None:
    await _create(store, "s", b"1")
    old = await store.acquire("s")
    await store.release("s", old)
    await _refused(store.append("s", old, [b"2"], None), LeaseLost)
    await store.acquire("s")
    await _refused(store.append("s", old, [b"2"], SessionInfo(id="s", title="stale")), LeaseLost)
    await _refused(store.erase("s", old), LeaseLost)
    await store.release("s", old)
    await _refused(store.acquire("s"), SessionBusy)
    _expect((await store.read("s"), (await store.info("s")).title), ([b"1"], ""))


@_check
async def an_epoch_is_not_used_again_after_deletion(store: Store) -> None:
    old = await store.acquire("s")
    await store.release("s", old)
    await store.delete("s")
    await store.acquire("s")
    await _refused(store.append("s", old, [b"1"], SessionInfo(id="s")), LeaseLost)


@_check
async def a_refused_append_does_not_harm_others(store: Store) -> None:
    names = [f"s{number}" for number in range(20)]
    epochs = [await store.acquire(name) for name in names]
    await store.release(names[7], epochs[7])
    appends = (
        store.append(name, epoch, [b"1", b"2"], SessionInfo(id=name))
        for name, epoch in zip(names, epochs, strict=True)
    )
    await asyncio.gather(*appends, return_exceptions=True)
    _expect([len(await store.read(name)) for name in names], [2] * 7 + [0] + [2] * 12)


@_check
async def a_lease_or_a_letter_makes_no_session(store: Store) -> None:
    await store.acquire("leased")
    await store.post("written to", b"1")
    _expect(await store.sessions(), [])


@_check
async def letters_wait_in_order(store: Store) -> None:
    await store.post("s", b"1")
    await store.post("other", b"0")
    await store.acquire("s")
    await store.post("s", b"2")
    _expect([await store.inbox("s", after) for after in (0, 0, 1, 2)], [[b"1", b"2"]] * 2 + [[b"2"], []])


@_check
async def a_letter_reaches_a_waiting_writer(store: Store) -> None:
    await store.post("s", b"1")
    waiting = asyncio.create_task(store.receive("s", 1))
    await store.inbox("s")
    await store.post("s", b"2")
    _expect(await asyncio.wait_for(waiting, 30), [b"2"])


@_check
async def sessions_are_listed_newest_first(store: Store) -> None:
    full = await _create(
        store,
        "b",
        agent="x",
        title="é",
        updated=2,
        turns=3,
        usage=Usage(5, 6, usd=0.5),
        sender="u",
        channel="web",
        parent="a",
    )
    await _create(store, "a", agent="x", updated=1)
    await _create(store, "c", agent="y", updated=3)
    _expect(await store.info("b"), full)
    _expect(await _ids(store), ["c", "b", "a"])
    _expect(await _ids(store, agent="x", limit=1), ["b"])
    _expect(await _ids(store, before=3), ["b", "a"])
    _expect(await _ids(store, parent=None), ["c", "a"])
    await _create(store, "a", updated=4)
    _expect(await _ids(store), ["a", "c", "b"])


@_check
async def deleting_takes_the_inbox_and_the_children(store: Store) -> None:
    await _create(store, "s")
    await _create(store, "child", parent="s")
    await _create(store, "other")
    await store.post("s", b"1")
    await store.delete("s")
    _expect((await store.read("s"), await store.read("child"), await store.inbox("s")), ([], [], []))
    _expect(await _ids(store), ["other"])
    await store.acquire("other")
    await _refused(store.delete("other"), SessionBusy)


@_check
async def pruning_spares_the_recent_the_unfinished_and_the_running(store: Store) -> None:
    await _create(store, "old", updated=1)
    await _create(store, "waiting", updated=2, status="suspended")
    await _create(store, "held", updated=3)
    await _create(store, "recent")
    await store.acquire("held")
    _expect(await store.prune(timedelta(days=1)), ["old"])
    _expect(await store.prune(timedelta(days=1), unfinished=True), ["waiting"])
    _expect(await _ids(store), ["recent", "held"])


@_check_if_it_has(*RECORD_METHODS)
async def a_record_comes_back_whole_with_its_version(store: Store) -> None:
    name, data = "a guest's é", bytes(range(256)) * 8000
    _expect(await store.read_record(name), (0, b""))
    _expect(await store.write_record(name, 0, b"first"), True)
    _expect(await store.write_record(name, 1, data), True)
    _expect(await store.read_record(name), (2, data))
    _expect((await store.read_record("other"), await store.sessions()), ((0, b""), []))


@_check_if_it_has(*RECORD_METHODS)
async def one_writer_of_a_version_wins(store: Store) -> None:
    _expect(await store.write_record("r", 1, b"early"), False)
    for version in (0, 1):
        won = await asyncio.gather(*(store.write_record("r", version, bytes([n])) for n in range(8)))
        _expect(won.count(True), 1)
        _expect(await store.read_record("r"), (version + 1, bytes([won.index(True)])))


@_check_if_it_has(*SERVER_METHODS)
async def an_unfinished_session_is_running_while_its_lease_is_held(store: Store) -> None:
    await _create(store, "s", status="unfinished")
    await _create(store, "done")
    epoch = await store.acquire("s")
    await store.acquire("done")
    _expect([(await store.info(each)).status for each in ("s", "done")], ["running", "completed"])
    _expect((await _ids(store, status="running"), await _ids(store, status="unfinished")), (["s"], []))
    await store.release("s", epoch)
    _expect((await _ids(store, status="running"), await _ids(store, status="unfinished")), ([], ["s"]))


@_check_if_it_has("due", *SERVER_METHODS)
async def a_session_is_due_from_its_wake_time(store: Store) -> None:
    second = await _create(store, "second", agent="a", status="error", wake_at=1_800_000_000.002)
    first = await _create(store, "first", agent="b", status="error", wake_at=1_800_000_000.001)
    await _create(store, "later", agent="a", status="error", wake_at=1_800_000_000.003)
    await _create(store, "never", agent="a", status="error")
    await _create(store, "asleep", agent="a", status="suspended", wake_at=1)
    await _create(store, "child", agent="a", status="error", wake_at=1, parent="first")
    await _create(store, "another's", agent="c", status="error", wake_at=1)
    _expect(await store.due("error", ["a", "b"], 1_800_000_000.002, 10), [first, second])
    _expect(await store.due("error", ["a", "b"], 1_800_000_000.002, 1), [first])
    await _create(store, "first", agent="b", status="error")
    _expect(await store.due("error", ["b"], 1_900_000_000, 10), [])


@_check_if_it_has(*SERVER_METHODS)
async def sessions_are_listed_by_what_they_wait_for(store: Store) -> None:
    asking = await _create(store, "asking", status="suspended", waits_for="person")
    await _create(store, "asleep", status="suspended")
    _expect(await store.sessions(waits_for="person"), [asking])


@_check_if_it_has("unacknowledged", "acknowledge")
async def a_letter_is_new_until_it_is_acknowledged(store: Store) -> None:
    await _create(store, "s")
    await _create(store, "quiet")
    await store.post("s", b"1")
    await store.post("s", b"2")
    for count, expected in [(0, ["s"]), (1, ["s"]), (2, []), (1, [])]:
        await store.acknowledge("s", count)
        _expect(await store.unacknowledged(), expected)
    _expect(await store.inbox("s"), [b"1", b"2"])
    await store.delete("s")
    await _create(store, "s")
    await store.post("s", b"3")
    _expect(await store.unacknowledged(), ["s"])
