"""Rewrites a tool's JSON Schema into the plain form that every vendor takes.

The result may allow more than the original. Arguments are still validated against the original.
"""

from typing import Any
from urllib.parse import unquote

Schema = dict[str, Any]

_UNIONS = ("anyOf", "oneOf")
_LISTS = (*_UNIONS, "allOf", "prefixItems")
_SINGLES = ("items", "additionalProperties", "not", "if", "then", "else", "contains", "propertyNames")
_MAPS = ("properties", "patternProperties")
_DEFINITIONS = ("$defs", "definitions")
_NOT_AT_THE_ROOT = (*_UNIONS, "allOf", "not", "enum", "const", "if", "then", "else", "$schema", "$id")
_MOST_INLINED = 500


def plain_schema(schema: Schema) -> Schema:
    """Give an object's schema with its references written out, and with no combinator at its root."""
    inliner = _Inliner(schema)
    plain = _as_one_object(inliner.walk(schema, ("#",)))
    if inliner.has_references:
        plain |= {key: schema[key] for key in _DEFINITIONS if key in schema}
    return plain


def with_types(schema: Any) -> Any:
    """Give each part of a schema a `type`."""
    if not isinstance(schema, dict):
        return schema
    typed = dict(schema)
    for key, value in schema.items():
        if key in ("properties", *_DEFINITIONS):
            typed[key] = {name: with_types(child) for name, child in value.items()}
        elif key in (*_UNIONS, "allOf"):
            typed[key] = list(map(with_types, value))
        elif key in ("items", "additionalProperties"):
            typed[key] = with_types(value)
    if not schema.keys() & {"type", "$ref", "allOf", *_UNIONS}:
        example = schema.get("const", (schema.get("enum") or [""])[0])
        by_example = {bool: "boolean", int: "integer", float: "number"}.get(type(example), "string")
        typed["type"] = "object" if "properties" in schema else "array" if "items" in schema else by_example
    return typed


class _Inliner:
    def __init__(self, root: Schema) -> None:
        self._root = root
        self._left = _MOST_INLINED  # References to references can multiply without bound.
        self.has_references = False

    def walk(self, schema: Any, within: tuple[str, ...]) -> Any:
        if isinstance(schema, list):
            return [self.walk(each, within) for each in schema]
        if not isinstance(schema, dict):
            return schema
        if isinstance(reference := schema.get("$ref"), str):
            return self._follow(reference, {k: v for k, v in schema.items() if k != "$ref"}, within)
        walked: Schema = {}
        for key, value in schema.items():
            if key in _MAPS and isinstance(value, dict):
                walked[key] = {name: self.walk(child, within) for name, child in value.items()}
            elif key not in _DEFINITIONS:
                walked[key] = self.walk(value, within) if key in _LISTS or key in _SINGLES else value
        if walked.get("type") == "array" and "items" not in walked:
            walked["items"] = {}  # OpenAI refuses an array without them.
        return walked

    def _follow(self, reference: str, siblings: Schema, within: tuple[str, ...]) -> Any:
        target = self._find(reference)
        if not isinstance(target, dict):
            return self.walk(siblings, within)
        if reference in within or self._left <= 0:
            self.has_references = True
            return {"$ref": reference}  # Without its siblings, which some vendors refuse.
        self._left -= 1
        return self.walk(target | siblings, (*within, reference))

    def _find(self, reference: str) -> Any:
        start, *steps = reference.split("/")
        found: Any = self._root if start == "#" else None
        for step in steps:
            name = unquote(step).replace("~1", "/").replace("~0", "~")
            if isinstance(found, list):
                found = {str(index): each for index, each in enumerate(found)}
            found = found.get(name) if isinstance(found, dict) else None
        return found


def _as_one_object(schema: Any) -> Schema:
    if not isinstance(schema, dict):
        return {"type": "object", "properties": {}}
    plain = {key: value for key, value in schema.items() if key not in _NOT_AT_THE_ROOT}
    properties, required = dict(schema.get("properties") or {}), list(schema.get("required") or ())
    for part in map(_as_one_object, schema.get("allOf") or ()):
        properties = part["properties"] | properties
        required += part.get("required", ())
    for key in _UNIONS:
        if options := list(map(_as_one_object, schema.get(key) or ())):
            needs = [option.get("required", []) for option in options]
            properties = _united([option["properties"] for option in options]) | properties
            required += [name for name in needs[0] if all(name in each for each in needs)]
            if all(needs) and any(each != needs[0] for each in needs):
                choices = " or ".join(f"({', '.join(each)})" for each in needs)
                plain["description"] = f"{plain.get('description', '')} Give {choices}.".strip()
    plain |= {"type": "object", "properties": properties}
    return plain | {"required": list(dict.fromkeys(required))} if required else plain


def _united(options: list[Schema]) -> Schema:
    """Merge the properties of alternatives. One that they define differently may be any of those."""
    forms: dict[str, list[Any]] = {}
    for properties in options:
        for name, form in properties.items():
            if form not in forms.setdefault(name, []):
                forms[name].append(form)
    return {name: each[0] if len(each) == 1 else {"anyOf": each} for name, each in forms.items()}
