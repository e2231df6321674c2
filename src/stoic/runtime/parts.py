"""What a run is given that cannot be logged."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from stoic.kernel.exchange import Provider
from stoic.tools import Toolset


@dataclass(frozen=True, kw_only=True)
class Parts:
    provider: Provider
    toolsets: Sequence[Toolset]
    settings: Mapping[str, Any]
    deps: Any


def new_call_id() -> str:
    return f"call_{os.urandom(10).hex()}"


def new_session_id() -> str:
    return os.urandom(8).hex()
