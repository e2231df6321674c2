"""Bounds the depth of JSON that enters the log. Copying or reading it back uses the stack."""

from typing import Any

DEEPEST = 200


def is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(DEEPEST + 1):
        holders = [each for each in level if isinstance(each, (dict, list))]
        if not holders:
            return False
        level = [item for each in holders for item in (each.values() if isinstance(each, dict) else each)]
    return True
