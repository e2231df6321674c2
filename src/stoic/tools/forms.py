"""A form is a question whose answer must fit a JSON Schema of named fields.

People answer in a terminal or a text box as often as in code, so text is read as the field's type.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from msgspec import DecodeError, json

from stoic._util.wording import shorten, unknown
from stoic.kernel.errors import UsageError
from stoic.kernel.events import QUESTION
from stoic.kernel.inbox import Pending

_YES_OR_NO = dict.fromkeys(("y", "yes", "true"), True) | dict.fromkeys(("n", "no", "false"), False)


def describe_form(schema: Mapping[str, Any]) -> str:
    """Tell a person what to answer, since most places show only a question's text."""
    if not (fields := _fields(schema)):
        return "Answer yes or no."
    lines = ["Answer with this value:" if len(fields) == 1 else "Answer with a JSON object of these:"]
    for name, field in fields.items():
        facts = [_kind_of(field), *["required"] * (name in schema.get("required", ()))]
        if "default" in field:
            facts.append(f"by default {json.encode(field['default']).decode()}")
        lines.append(f"- {name} ({'; '.join(facts)}) {field.get('description') or field.get('title') or ''}")
    return "\n".join(line.rstrip() for line in lines)


def fill_form(schema: Mapping[str, Any], answer: Any) -> dict[str, Any] | None:
    """Give the fields of an answer, with their defaults, or None for a no. Raises `UsageError`."""
    fields = _fields(schema)
    given = _decoded(answer) if isinstance(answer, str) and answer.lstrip().startswith("{") else answer
    if not isinstance(given, Mapping):
        if len(fields) == 1 and (given is not False or next(iter(fields.values())).get("type") == "boolean"):
            given = dict.fromkeys(fields, given)
        elif (word := _as_type({"type": "boolean"}, given)) is False:
            return None
        elif word is True:
            given = {}
        else:
            raise UsageError(f"That answer does not fit the question. {describe_form(schema)}")
    for name in given.keys() - fields.keys():
        raise UsageError(f"That answer does not fit the question. {unknown('field', str(name), fields)}")
    values = {name: field["default"] for name, field in fields.items() if field.get("default") is not None}
    values |= {name: _as_type(fields[name], value) for name, value in given.items() if value is not None}
    if problems := _problems(schema, values):
        raise UsageError(f"That answer does not fit the question. {' '.join(problems)}")
    return values


def answer_in(text: str, call: Pending) -> Any:
    """Read a typed answer. A workflow's code would take the text "no" for a yes, so it gets a value."""
    if (call.kind, call.name) != ("question", QUESTION) or call.arguments.keys() != {"question"}:
        return text
    if (word := text.strip().lower()) in _YES_OR_NO:
        return _YES_OR_NO[word]
    try:
        return json.decode(text, type=dict | list | str)
    except (DecodeError, RecursionError, UnicodeError):
        return text


def check_form(schema: Any) -> None:
    """Raise `UsageError` if answers could not be checked against the schema."""
    from jsonschema import Draft202012Validator, SchemaError

    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        raise UsageError(f"Its schema is not valid: {shorten(error.message, 200)}.") from None
    if not isinstance(schema, Mapping):
        raise UsageError("Its schema is not an object.")
    for name, field in _fields(schema).items():
        if not isinstance(field, dict) or field.get("type") == "object" or "$ref" in field:
            raise UsageError(f"Its field {name!r} is not a string, a number, a boolean or a list of choices.")


def _fields(schema: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    return schema.get("properties") or {}


def _kind_of(field: Mapping[str, Any]) -> str:
    if field.get("type") == "array" and isinstance(field.get("items"), dict):
        return f"a list, each {_kind_of(field['items'])}"
    titled = [each for each in field.get("oneOf") or field.get("anyOf") or () if isinstance(each, dict)]
    names = field.get("enumNames")  # JSON Schema does not know this key, so `check_form` has not checked it.
    titles = dict(
        zip(map(str, field.get("enum", ())), names if isinstance(names, list) else (), strict=False)
    )
    titles |= {str(each["const"]): each.get("title") for each in titled if "const" in each}
    if choices := [*map(str, field.get("enum", ()))] or [*titles]:
        return "one of " + ", ".join(
            f"{each} [{titles[each]}]" if titles.get(each) else each for each in choices
        )
    return (
        "yes or no"
        if field.get("type") == "boolean"
        else str(field.get("format") or field.get("type", "any"))
    )


def _as_type(field: Mapping[str, Any], value: Any) -> Any:
    kind = field.get("type", "string")
    if kind == "string" or not isinstance(value, str):
        return value
    if kind == "boolean":
        return _YES_OR_NO.get(value.strip().lower(), value)
    if kind == "array" and not value.lstrip().startswith("["):
        return [each.strip() for each in value.split(",") if each.strip()]
    return _decoded(value)


def _decoded(text: str) -> Any:
    with suppress(DecodeError, RecursionError, UnicodeError):
        return json.decode(text)
    return text


def _problems(schema: Mapping[str, Any], values: dict[str, Any]) -> list[str]:
    from jsonschema import Draft202012Validator as Validator
    from referencing import Registry

    # With a registry of its own, the validator fetches no URL that the schema names.
    validator = Validator(schema, format_checker=Validator.FORMAT_CHECKER, registry=Registry())
    try:
        errors = list(validator.iter_errors(values))
    except Exception:  # A $ref may lead nowhere, to what is no schema, or round in a circle.
        return ["Its schema refers to another, so no answer can be checked. Deny it."]
    return [f"{f'{each.path[0]}: ' if each.path else ''}{shorten(each.message, 200)}." for each in errors]
