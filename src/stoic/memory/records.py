"""Reads from a session's log what a dream may learn from."""

from datetime import UTC, datetime

from stoic.kernel import events as ev
from stoic.kernel.messages import Message, text_of
from stoic.memory.dream_store import SessionRecord
from stoic.storage import SessionInfo, Store

_LONGEST_RESULT = 2000


async def read_record(store: Store, info: SessionInfo, start: int) -> SessionRecord | None:
    """The events after the first `start`, or None if there are none."""
    messages: list[Message] = []
    end, at = start, 0
    while page := await store.read(info.id, end, 1000):
        end += len(page)
        for event in map(ev.decode_event, page):
            at = event.at
            match event:
                # The goal of a think holds documents, and a sub-agent's was written by a model.
                case ev.RunStarted() if not (event.tries or info.parent):
                    messages.append(Message("user", text_of(event.goal)))
                case ev.Replied():
                    messages.append(Message("assistant", event.message.text, event.message.calls))
                case ev.CallFinished():
                    text = text_of(event.content)[:_LONGEST_RESULT]
                    messages.append(Message("tool", text, call_id=event.call_id, is_error=event.is_error))
                case ev.Forked():
                    messages = []  # Those were the original's.
    if end == start:
        return None
    when = datetime.fromtimestamp(at / 1000, UTC)
    return SessionRecord(
        id=info.id, messages=messages, at=when, sender=info.sender, project=info.project, start=start, end=end
    )
