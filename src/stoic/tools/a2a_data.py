"""The JSON in an A2A part."""

from typing import Any

from a2a.types import Part
from google.protobuf.json_format import MessageToDict


def data_of(part: Part) -> Any:
    """Protobuf has only floats, so whole numbers are made integers again."""
    return _whole(MessageToDict(part.data))


def _whole(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _whole(each) for key, each in sorted(value.items())}
    if isinstance(value, list):
        return [_whole(each) for each in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) <= 2**53 else value
