"""llama.cpp holds a reply to these grammars, token by token. They are in llguidance's dialect of Lark."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from stoic.providers.wires.schemas import Schema, pointed_at


class ValueBounds(NamedTuple):
    """These limit a value where its schema allows more, so that the model has to end it."""

    characters: int
    items: int
    recursion: int


# One line with fixed spacing leaves no room for endless whitespace. Leniency skips the keywords that a
# grammar cannot express, so the result must still be validated.
_STYLE = {
    "whitespace_flexible": False,
    "item_separator": ", ",
    "key_separator": ": ",
    "coerce_one_of": True,
    "lenient": True,
}
_LARGEST_NUMBER = 10**12
_SMALLEST_STEP = 0.001
# llama.cpp drops the whole grammar if it cannot compile a pattern, as with lookaround and backreferences.
_BEYOND_A_GRAMMAR = re.compile(r"\(\?<?[=!]|\\[1-9bB]")
_JSON_SCALARS = [{"type": kind} for kind in ("string", "number", "boolean", "null")]
_SHAPES = {"type", "enum", "const", "$ref", "anyOf", "oneOf", "allOf", "properties"}


def one_of(words: Iterable[str]) -> str:
    return _grammar(" | ".join(map(json.dumps, words)))


def arguments(parameters: Schema, bounds: ValueBounds | None = None) -> str:
    """Give the grammar of a JSON object that fits a tool's `parameters`."""
    is_open = parameters.get("additionalProperties") or _SHAPES & parameters.keys() - {"type"}
    schema = {"type": "object", **({} if is_open else {"properties": {}}), **parameters}
    schema = _Rewriter(parameters, bounds).rewrite(schema)
    # Unrolling drops the named types, but an intersection still refers to them.
    named = {key: parameters[key] for key in ("$defs", "definitions") if key in parameters}
    return _grammar("%json " + json.dumps({**named, **schema, "x-guidance": _STYLE}))


def _grammar(start: str) -> str:
    return f"%llguidance {{}}\nstart: {start}"


class _Rewriter:
    """This narrows a schema, so whatever fits the result also fits the original."""

    def __init__(self, root: Schema, bounds: ValueBounds | None) -> None:
        self.root = root
        self.bounds = bounds

    def rewrite(self, schema: Any, within: tuple[str, ...] = ()) -> Any:
        if schema is False or (schema is True and not self.bounds):
            return schema
        schema = {} if schema is True else dict(schema)
        if len(schema.get("allOf", ())) == 1 and isinstance(schema["allOf"][0], dict):
            schema = {**schema.pop("allOf")[0], **schema}  # This is the older way to describe a reference.
        if self.bounds and (reference := schema.pop("$ref", None)):
            # References are unrolled to a depth. Below it `False` fits nothing, so the branch is never taken.
            if within.count(reference) > self.bounds.recursion:
                return False
            return self.rewrite({**self._follow(reference), **schema}, (*within, reference))
        if isinstance(schema.get("propertyNames"), dict):
            self._spell_out_keys(schema)
        if "properties" in schema and not schema.get("patternProperties"):
            schema.setdefault("additionalProperties", False)
        if _BEYOND_A_GRAMMAR.search(schema.get("pattern", "")):
            del schema["pattern"]
        if self.bounds:
            _bound(schema, self.bounds)
        return {**schema, **dict(self._children(schema, within))}

    def _children(self, schema: Schema, within: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
        for key, value in schema.items():
            if key in ("properties", "patternProperties", "$defs", "definitions"):
                yield key, {name: self.rewrite(child, within) for name, child in value.items()}
            elif key in ("anyOf", "oneOf", "prefixItems"):
                yield key, [self.rewrite(child, within) for child in value]
            elif key in ("items", "additionalProperties") and not isinstance(value, list):
                yield key, self.rewrite(value, within)

    def _spell_out_keys(self, schema: Schema) -> None:
        """A grammar has no `propertyNames`. Keys from an enum become optional properties instead."""
        keys = schema["propertyNames"]
        keys = self._follow(keys["$ref"]) if "$ref" in keys else keys
        if "enum" in keys and "properties" not in schema:
            schema["properties"] = dict.fromkeys(
                map(str, keys["enum"]), schema.pop("additionalProperties", {})
            )

    def _follow(self, reference: str) -> Schema:
        return found if isinstance(found := pointed_at(self.root, reference), dict) else {}


def _bound(schema: Schema, bounds: ValueBounds) -> None:
    def cap(most: str, least: str, limit: int) -> None:
        schema[most] = min(schema.get(most, _LARGEST_NUMBER), max(limit, schema.get(least, 0)))

    schema.pop("$defs", None)
    schema.pop("definitions", None)
    if not _SHAPES & schema.keys():
        schema["anyOf"] = _JSON_SCALARS
    if "enum" in schema or "const" in schema:
        return
    kinds = schema.get("type", ())
    if "string" in kinds:
        # A format or a pattern may need more room than the tightest bound gives.
        is_shaped = "format" in schema or "pattern" in schema
        cap("maxLength", "minLength", max(bounds.characters, 200 if is_shaped else 0))
    if "array" in kinds:
        schema.setdefault("items", {})
        cap("maxItems", "minItems", bounds.items)
    if "object" in kinds and "properties" not in schema:
        schema.setdefault("additionalProperties", {})
        cap("maxProperties", "minProperties", bounds.items)
    if "integer" in kinds or "number" in kinds:
        low = schema.get("minimum") or schema.get("exclusiveMinimum", 0)
        high = schema.get("maximum") or schema.get("exclusiveMaximum", 0)
        schema.setdefault("minimum", min(high, low) - _LARGEST_NUMBER)
        schema.setdefault("maximum", max(high, low) + _LARGEST_NUMBER)
    if "number" in kinds:
        schema.setdefault("multipleOf", _SMALLEST_STEP)
