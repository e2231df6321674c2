"""Follows a session: its logged events, with the deltas of a run in this process between them."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Iterator
from contextlib import suppress
from typing import NamedTuple

from stoic.kernel.stream import Discard, Error, StreamEvent, TextDelta, ThinkingDelta, ToolProgress
from stoic.storage import Store

_NOT_LOGGED = (TextDelta, ThinkingDelta, Discard, Error, ToolProgress)
_MOST_UNREAD = 10_000
_PAGE = 200
_POLL_SECONDS = 1


class Logged(NamedTuple):
    position: int
    data: bytes

    @property
    def ends_a_run(self) -> bool:
        return self.data.startswith(b'{"type":"run_ended"')


class _Reader:
    def __init__(self, news: asyncio.Event) -> None:
        self.deltas: deque[tuple[int, StreamEvent]] = deque()
        """Each with the position in the log that it follows."""
        self.news = news
        self.lost_at = -1

    def take(self, position: int) -> Iterator[StreamEvent]:
        while self.deltas and self.deltas[0][0] <= position:
            yield self.deltas.popleft()[1]


class Live:
    """A run never waits for a reader. One that falls behind loses deltas, but no logged event."""

    def __init__(self) -> None:
        self._readers: dict[str, list[_Reader]] = {}
        self._is_closed = False

    def publish(self, session: str, position: int, event: StreamEvent) -> None:
        for reader in self._readers.get(session, ()) if isinstance(event, _NOT_LOGGED) else ():
            if len(reader.deltas) >= _MOST_UNREAD:
                reader.lost_at = position  # What it does get of a reply is then the start of it.
            if reader.lost_at != position:
                reader.deltas.append((position, event))
                reader.news.set()

    def close(self) -> None:
        self._is_closed = True
        for reader in (each for readers in self._readers.values() for each in readers):
            reader.news.set()

    async def follow(
        self, store: Store, session: str, after: int, *, until_end: bool
    ) -> AsyncGenerator[Logged | StreamEvent | None, None]:
        """None says that nothing has happened for a while."""
        with store._watch(session) as news:
            reader = _Reader(news)
            self._readers.setdefault(session, []).append(reader)
            try:
                while not self._is_closed:
                    news.clear()
                    page = await store.read(session, after, _PAGE)
                    for data in page:
                        for delta in reader.take(after):
                            yield delta
                        after += 1
                        yield Logged(after, data)
                    for delta in (latest := list(reader.take(after))):
                        yield delta
                    if len(page) == _PAGE:
                        continue
                    may_be_over = Logged(after, page[-1]).ends_a_run if page else not latest
                    if may_be_over and await _is_over(store, session, after, until_end):
                        return
                    if not await _within(_POLL_SECONDS, news):
                        yield None
            finally:
                self._readers[session].remove(reader)
                if not self._readers[session]:
                    del self._readers[session]


async def _is_over(store: Store, session: str, position: int, until_end: bool) -> bool:
    statuses = [info.status for info in await store.sessions(id=session)]
    is_at_rest = until_end and statuses not in (["running"], ["unfinished"])
    # Read again, since the run may have ended after the last page.
    return not statuses or (is_at_rest and not await store.read(session, position, 1))


async def _within(seconds: float, event: asyncio.Event) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            return await event.wait()
    return False
