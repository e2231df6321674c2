"""Gives a server's tools legal, unique names. Rules match names, so one that was given is never reused."""

import logging
import re
from collections.abc import Collection, Sequence, Set
from zlib import crc32

from stoic.kernel.errors import UsageError
from stoic.tools.mcp.tools import Offer

_LONGEST = 64

_logger = logging.getLogger("stoic.mcp")


def legal(name: str) -> str:
    cleaned = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    return cleaned if 0 < len(cleaned) <= _LONGEST else _marked(cleaned, name)


def _marked(name: str, source: str) -> str:
    return f"{name[: _LONGEST - 9]}_{crc32(source.encode(errors='replace')):08x}"


class Names:
    """One server's names, behind the same earlier tools and servers."""

    def __init__(self, server: str, prefix: str, local: Set[str], earlier: Sequence["Names"]) -> None:
        self._server, self._prefix, self._local, self._earlier = server, prefix, local, earlier
        self._by_offer: dict[tuple[str, bool], str] = {}
        self._given: set[str] = set()

    def of(self, offers: Collection[Offer]) -> list[str]:
        # Names that need no change choose first, and the server's order does not matter.
        for offer in sorted(
            offers, key=lambda o: (o.is_ours, legal(o.remote_name) != o.remote_name, o.remote_name)
        ):
            if (key := (offer.remote_name, offer.is_ours)) not in self._by_offer:
                self._by_offer[key] = self._choose(offer)
                self._given.add(self._by_offer[key])
        return [self._by_offer[offer.remote_name, offer.is_ours] for offer in offers]

    def check(self) -> None:
        """An earlier server must not take over a name, and with it the rules, of this one's."""
        for other in self._earlier:
            for name in self._given & other._given:
                raise UsageError(
                    f"The MCP server {other._server!r} has added a tool {name!r}, the name of one of "
                    f"{self._server!r}. Give each server a name of its own, as in MCP(..., name=...)."
                )

    def _choose(self, offer: Offer) -> str:
        qualified = f"{self._server}_{offer.remote_name}"
        name = wanted = legal(
            qualified if offer.is_ours and not self._prefix else self._prefix + offer.remote_name
        )
        if not (self._prefix or name in self._given) and self._is_taken(name):
            name = legal(qualified)
        while self._is_taken(name):
            name = _marked(name, name + offer.remote_name)
        if name != wanted:
            _logger.warning(
                "The name %s is taken, so the tool of the MCP server %r is called %s, in rules too.",
                *(wanted, self._server, name),
            )
        return name

    def _is_taken(self, name: str) -> bool:
        return name in self._local or any(name in names._given for names in (self, *self._earlier))
