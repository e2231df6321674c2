"""Users' callbacks may be sync or async."""

from inspect import isawaitable
from typing import Any


async def resolved(value: Any) -> Any:
    """What a quick callback gave, whichever it is."""
    return await value if isawaitable(value) else value
