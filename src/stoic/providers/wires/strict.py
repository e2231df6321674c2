"""Rewrites a schema into the subset that a vendor can hold its model to, if it has such a form.

A bound that a vendor might refuse moves into the description. The answer is still validated against the
original, so nothing is lost.
"""

import json
from typing import Any

from stoic.providers.families import Dialect
from stoic.providers.wires.schemas import Schema

_SCALARS = ("string", "integer", "number", "boolean", "null")
_FORMATS = ("date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid")
_NOTES = (
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength"),
    *("pattern", "format", "minItems", "maxItems", "uniqueItems", "default", "examples"),
)
_KNOWN = {
    *("type", "title", "description", "enum", "const", "anyOf", "oneOf", "items"),
    *("properties", "required", "additionalProperties", *_NOTES),
}
# The most optional fields, unions and levels. OpenAI's strict mode would make an optional field required.
_LIMITS: dict[Dialect, tuple[int, int, int]] = {
    "claude": (24, 16, 20),
    "openai": (0, 1000, 10),
    "gemini": (1000, 1000, 20),
}


class _Outside(Exception):
    """The schema says something that the subset cannot."""


def strict_schema(plain: Schema, dialect: Dialect) -> Schema | None:
    """Give the strict form of a schema whose references are written out, or None if it has none.

    A mapping, a tuple, a value of any type and a type that holds itself have none.
    """
    rewriter = _Rewriter(*_LIMITS[dialect])
    try:
        return rewriter.rewrite(plain, 0)
    except _Outside:
        return None


class _Rewriter:
    def __init__(self, optional: int, unions: int, deepest: int) -> None:
        self._optional, self._unions, self._deepest = optional, unions, deepest

    def rewrite(self, schema: Any, depth: int) -> Schema:
        if not isinstance(schema, dict) or schema.keys() - _KNOWN or depth > self._deepest:
            raise _Outside
        strict = self._shape(schema, depth)
        if self._optional < 0 or self._unions < 0:
            raise _Outside
        if schema.get("format") in _FORMATS and strict.get("type") == "string":
            strict["format"] = schema["format"]
        noted = [key for key in _NOTES if key in schema and key not in strict]
        notes = ", ".join(f"{key}: {json.dumps(schema[key], ensure_ascii=False)}" for key in noted)
        description = " ".join(filter(None, [schema.get("description"), notes and f"({notes})"]))
        return strict | {"description": description} if description else strict

    def _shape(self, schema: Schema, depth: int) -> Schema:
        match schema:
            case {"anyOf": options} | {"oneOf": options} if "type" not in schema:
                self._unions -= 1
                return {"anyOf": [self.rewrite(each, depth) for each in options]}
            case {"anyOf": _} | {"oneOf": _}:
                raise _Outside
            case {"type": kind} if kind in _SCALARS:
                values = [schema["const"]] if "const" in schema else schema.get("enum")
                return {"type": kind, "enum": values} if values else {"type": kind}
            case {"type": "array", "items": items}:
                return {"type": "array", "items": self.rewrite(items, depth + 1)}
            case {"type": "object", "properties": fields} if (
                not schema.get("additionalProperties") and fields
            ):
                required = [name for name in fields if name in schema.get("required", ())]
                self._optional -= len(fields) - len(required)
                return {
                    "type": "object",
                    "properties": {name: self.rewrite(each, depth + 1) for name, each in fields.items()},
                    "required": required,
                    "additionalProperties": False,
                }
        raise _Outside
