"""The state slot: what must outlive a compaction, as the first message of every request after one."""

from collections.abc import Iterable, Sequence

from stoic.kernel import events as ev
from stoic.kernel.history import READER
from stoic.kernel.messages import Content, Message, as_content, parts_of

SHOWN_COMPACTIONS = 3


def briefing(
    compactions: Sequence[ev.Compacted],
    summary: str,
    pins: Iterable[str],
    signals: Sequence[str],
    goal: Content,
) -> Message:
    log = "; ".join(f"{each.method} of {each.count} messages" for each in compactions)
    sections = [
        f"[Earlier messages were compacted ({log}). {READER} can search and read them.]",
        summary and f"What happened in them:\n{summary}",
        *pins,
        "\n".join(["Signals received:", *signals]) if signals else "",
        goal and "The goal:",
    ]
    text = "\n\n".join(section for section in sections if isinstance(section, str) and section)
    return Message("user", as_content([text, *parts_of(goal)]))
