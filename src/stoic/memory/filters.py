"""Which entries a search or a listing may give, as SQL of any dialect."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from stoic.memory.entries import Entry, Scope


class Filter(Struct, frozen=True):
    agent: str
    senders: Sequence[str] | None = None
    """Here as in the table, "" stands for none, so that one index serves "theirs or nobody's"."""
    projects: Sequence[str] | None = None
    kinds: Sequence[str] | None = None
    tags: Sequence[str] = ()
    since: float | None = None
    until: float | None = None
    without_session: str | None = None
    superseded: bool = False

    def sql(self) -> tuple[str, list[Any]]:
        """A condition on `memories AS m`, and its parameters."""
        tests: list[str] = ["m.agent = ?"] + ([] if self.superseded else ["m.superseded_by IS NULL"])
        values: list[Any] = [self.agent]
        for column, choices in (("sender", self.senders), ("project", self.projects), ("kind", self.kinds)):
            if choices is not None:
                tests.append(f"m.{column} IN ({marks(choices)})")
                values += choices
        for test, value in (
            ("m.at >= ?", self.since),
            ("m.at <= ?", self.until),
            ("m.session <> ?", self.without_session),
            *(("m.id IN (SELECT entry FROM memory_tags WHERE tag = ?)", tag) for tag in self.tags),
        ):
            if value is not None:
                tests.append(test)
                values.append(value)
        return " AND ".join(tests), values

    def may_see(self, entry: Entry) -> bool:
        owners = ((entry.sender, self.senders), (entry.project, self.projects))
        is_in_scope = all(choices is None or (name or "") in choices for name, choices in owners)
        return is_in_scope and (self.superseded or entry.superseded_by is None)


def covered_by(scope: Scope) -> Filter:
    if scope.is_whole:
        return Filter(scope.agent)
    return Filter(scope.agent, sorted({"", scope.sender or ""}), sorted({"", scope.project or ""}))


def marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values)) or "NULL"
