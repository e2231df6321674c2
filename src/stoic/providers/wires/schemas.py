"""Rewrites a tool's JSON Schema into the plain form that every vendor takes.

The result may allow more than the original. Arguments are still validated against the original.
An MCP server's schema comes unchecked, so a keyword may have a value of the wrong kind.
"""

import json
import re
from typing import Any
from urllib.parse import unquote

Schema = dict[str, Any]

_UNIONS = ("anyOf", "oneOf")
_LISTS = (*_UNIONS, "allOf", "prefixItems")
_SINGLES = (
    *("items", "additionalItems", "unevaluatedItems", "contains", "not", "if", "then", "else"),
    *("additionalProperties", "unevaluatedProperties", "propertyNames"),
)
_MAPS = ("properties", "patternProperties", "dependentSchemas", "dependencies")
_DEFINITIONS = ("$defs", "definitions")
_NOT_AT_THE_ROOT = (*_UNIONS, "allOf", "not", "enum", "const", "if", "then", "else", "$schema", "$id")
# References to references can multiply without bound, and each copy is paid for in every request.
_MOST_GROWTH = 30_000  # characters
_DEEPEST = 16


def plain_schema(schema: Schema) -> Schema:
    """Give an object's schema with its references written out, and with no combinator at its root."""
    inliner = _Inliner(schema)
    plain = _as_one_object(inliner.walk(schema, ("#",)))
    definitions = inliner.definitions()
    return plain | {"$defs": definitions} if definitions else plain


def with_types(schema: Any) -> Any:
    """Give each part of a schema a `type`."""
    if not isinstance(schema, dict):
        return schema
    typed = dict(schema)
    for key, value in schema.items():
        if key in ("properties", *_DEFINITIONS) and isinstance(value, dict):
            typed[key] = {name: with_types(child) for name, child in value.items()}
        elif key in (*_UNIONS, "allOf") and isinstance(value, list):
            typed[key] = list(map(with_types, value))
        elif key in ("items", "additionalProperties"):
            typed[key] = with_types(value)
    if not schema.keys() & {"type", "$ref", "allOf", *_UNIONS}:
        example = schema.get("const", (_list_at(schema, "enum") or [""])[0])
        by_example = {bool: "boolean", int: "integer", float: "number"}.get(type(example), "string")
        typed["type"] = "object" if "properties" in schema else "array" if "items" in schema else by_example
    return typed


def pointed_at(root: Schema, reference: str) -> Any:
    """Give the part of a schema that a `$ref` leads to, or None if it leads to none."""
    start, *steps = reference.split("/")
    found: Any = root if start == "#" else None
    for step in steps:
        name = unquote(step).replace("~1", "/").replace("~0", "~")
        if isinstance(found, list):
            found = {str(index): each for index, each in enumerate(found)}
        found = found.get(name) if isinstance(found, dict) else None
    return found


class _Inliner:
    """Writes references out. Those that recur, or that would make the schema too large, stay."""

    def __init__(self, root: Schema) -> None:
        self._root = root
        self._room = _MOST_GROWTH
        self._copied: set[str] = set()
        self._kept: dict[str, str] = {}
        """Each reference that stays has this name in `$defs`."""
        self._is_writing_definitions = False

    def definitions(self) -> Schema:
        """Give what the references that stayed lead to."""
        self._is_writing_definitions = True
        written: Schema = {}
        while missing := [each for each in self._kept.items() if each[1] not in written]:
            for reference, name in missing:
                written[name] = self.walk(pointed_at(self._root, reference), ("#",))
        return written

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
            elif key not in (*_DEFINITIONS, "discriminator"):  # A discriminator names definitions.
                walked[key] = self.walk(value, within) if key in _LISTS or key in _SINGLES else value
        match walked:
            case {"allOf": [dict() as only], **rest} if "$ref" not in only:  # An older way to add siblings.
                walked = _merged(only, rest)
        if walked.get("type") == "array" and "items" not in walked:
            walked["items"] = {}  # OpenAI refuses an array without them.
        return walked

    def _follow(self, reference: str, siblings: Schema, within: tuple[str, ...]) -> Any:
        target = pointed_at(self._root, reference)
        if not isinstance(target, dict):
            return self.walk(siblings, within)
        if self._may_copy(reference, target, within):
            return self.walk(_merged(target, siblings), (*within, reference))
        return {"$ref": self._keep(reference)}  # Without its siblings, which some vendors refuse.

    def _may_copy(self, reference: str, target: Schema, within: tuple[str, ...]) -> bool:
        # A parameter's own type is written out even if it recurs, since Ollama drops references.
        recurs = reference in within or (reference in self._kept and len(within) > 1)
        if recurs or len(within) > _DEEPEST or self._is_writing_definitions:
            return False
        if reference not in self._copied:  # The first copy only takes the place of the definition.
            self._copied.add(reference)
            return True
        if self._room > 0:
            self._room -= len(json.dumps(target, default=str))
        return self._room > 0

    def _keep(self, reference: str) -> str:
        if reference == "#":
            return reference
        if reference not in self._kept:
            name = re.sub(r"\W", "_", reference.rpartition("/")[2], flags=re.ASCII)
            while name in self._kept.values():
                name += "_"
            self._kept[reference] = name
        return f"#/$defs/{self._kept[reference]}"


def _merged(base: Schema, more: Schema) -> Schema:
    """Join two schemas that both hold."""
    merged = base | more
    if "properties" in base and "properties" in more:
        merged["properties"] = _properties(base) | _properties(more)
    if "required" in base and "required" in more:
        merged["required"] = list(dict.fromkeys(_required(base) + _required(more)))
    return merged


def _as_one_object(schema: Any) -> Schema:
    if not isinstance(schema, dict):
        return {"type": "object", "properties": {}}
    plain = {key: value for key, value in schema.items() if key not in _NOT_AT_THE_ROOT}
    properties, required = _properties(schema), _required(schema)
    for part in map(_as_one_object, _list_at(schema, "allOf")):
        properties = part["properties"] | properties
        required += _required(part)
    for key in _UNIONS:
        if options := list(map(_as_one_object, _list_at(schema, key))):
            needs = list(map(_required, options))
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


def _properties(schema: Schema) -> Schema:
    return dict(found) if isinstance(found := schema.get("properties"), dict) else {}


def _required(schema: Schema) -> list[str]:
    return [name for name in _list_at(schema, "required") if isinstance(name, str)]


def _list_at(schema: Schema, key: str) -> list[Any]:
    return list(found) if isinstance(found := schema.get(key), list | tuple) else []
