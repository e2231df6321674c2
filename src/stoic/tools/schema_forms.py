"""Reads a JSON Schema as the forms that a value may take, with its references and unions undone."""

from typing import Any
from urllib.parse import unquote

Form = dict[str, Any]
"""A schema without $ref, allOf, anyOf or oneOf. It may allow more than its source does, but never less."""

_ANYTHING: list[Form] = [{}]
_MOST_FORMS = 256
_COMBINING = ("$ref", "allOf", "anyOf", "oneOf")
_PLAIN = {"type", "description", "default", "title"}
_TYPES = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}


class Forms:
    def __init__(self, root: dict[str, Any]) -> None:
        self._root = root
        self._known: dict[int, list[Form]] = {}

    def of(self, schema: Any) -> list[Form]:
        """`schema` is a part of the root."""
        if not isinstance(schema, dict):
            return _ANYTHING
        if id(schema) not in self._known:
            self._known[id(schema)] = _ANYTHING  # For a schema that refers to itself.
            self._known[id(schema)] = self._read(schema)
        return self._known[id(schema)]

    def _read(self, schema: dict[str, Any]) -> list[Form]:
        demands = [self.of(each) for each in schema.get("allOf", ())]
        if "$ref" in schema:
            demands.append(self.of(self._target(schema["$ref"])))
        for union in filter(None, (schema.get("anyOf"), schema.get("oneOf"))):
            demands.append([form for each in union for form in self.of(each)])
        forms = [{key: each for key, each in schema.items() if key not in _COMBINING}]
        for choices in demands:
            if len(forms) * len(choices) > _MOST_FORMS:
                return _ANYTHING
            forms = [_merged(form, choice) for form in forms for choice in choices]
        return forms

    def _target(self, reference: str) -> Any:
        start, *steps = unquote(reference).split("/")
        target: Any = self._root if start == "#" else None
        for step in steps:
            if isinstance(target, list):
                target = {str(index): each for index, each in enumerate(target)}
            key = step.replace("~1", "/").replace("~0", "~")
            target = target.get(key) if isinstance(target, dict) else None
        return target


def _merged(one: Form, other: Form) -> Form:
    form = one | other
    if "properties" in one and "properties" in other:
        first, second = one["properties"], other["properties"]
        form["properties"] = first | {key: each for key, each in second.items() if each or key not in first}
    if "required" in one and "required" in other:
        form["required"] = [*one["required"], *other["required"]]
    return form


def types_of(form: Form) -> list[str]:
    """The JSON types that it names, or that its choices have. None at all means any."""
    if named := form.get("type"):
        return [named] if isinstance(named, str) else named
    return [_TYPES[type(each)] for each in _choices(form) or ()]


def takes(form: Form, value: Any) -> bool:
    """By its type and the form's choices alone."""
    if value is None and form.get("nullable"):
        return True
    kind, types = _TYPES.get(type(value)), types_of(form)
    if types and kind not in types and not (kind == "integer" and "number" in types):
        return False
    choices = _choices(form)
    return choices is None or any(
        each == value and isinstance(each, bool) == isinstance(value, bool) for each in choices
    )


def is_plainly_right(value: Any, schema: dict[str, Any]) -> bool:
    """Whether it is a scalar of the one type that its schema asks for, as most arguments are."""
    kind = _TYPES.get(type(value))
    return kind not in ("array", "object", None) and schema.get("type") == kind and schema.keys() <= _PLAIN


def _choices(form: Form) -> list[Any] | None:
    return [form["const"]] if "const" in form else form.get("enum")
