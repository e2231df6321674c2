"""What a parameter's JSON Schema says of the values that a rule could meet."""

import re
from collections.abc import Iterator
from typing import Any

from stoic.governance.matching import Glob, pieces_of
from stoic.governance.names import is_glob


def kinds_of(schema: Any, definitions: dict[str, Any]) -> frozenset[str]:
    """Give the JSON types of a parameter, or of its items. There are none if it may be anything."""
    kinds = [form.get("type", "") for form in forms_of(schema, definitions)]
    return frozenset(kinds) if all(kinds) else frozenset()


def forms_of(schema: Any, definitions: dict[str, Any], depth: int = 0) -> Iterator[dict[str, Any]]:
    """Give the alternatives of a schema, each of one type or of none. A list stands for its items."""
    match schema if depth < 8 else None:
        case {"$ref": str(reference)}:
            inner = [definitions.get(reference.rpartition("/")[2])]
        case {"anyOf": list(inner)} | {"oneOf": list(inner)} if inner:
            pass
        case {"type": list(types)} if types:
            inner = [schema | {"type": each} for each in types]
        case {"type": "array"}:
            inner = [None if "prefixItems" in schema else schema.get("items")]
        case {"type": str()} | {"enum": list()} if isinstance(schema.get("type", ""), str):
            yield schema
            return
        case _:
            yield {}
            return
    for each in inner:
        yield from forms_of(each, definitions, depth + 1)


def listed_values(form: dict[str, Any]) -> list[Any] | None:
    """Give all the values of a form, if they can be listed."""
    if "const" in form:
        return [form["const"]]
    if isinstance(values := form.get("enum"), list):
        return values
    return [True, False] if form.get("type") == "boolean" else None


def could_match(glob: Glob, form: dict[str, Any]) -> bool:
    """Say whether some value of this form could match the glob."""
    kind = form.get("type")
    if (values := [None] if kind == "null" else listed_values(form)) is not None:
        return any(piece.is_surely(glob) for piece in pieces_of("", values, None, ()))
    if kind in ("number", "integer"):
        if glob.number is not None:
            return kind == "number" or glob.number == glob.number.to_integral_value()
        return is_glob(glob.text) and bool(
            re.fullmatch(r"([\d.e+*?-]|\[!?(\d-\d|\d(?!\d*-))+\])+", glob.text)
        )
    return kind != "object" or glob.text.startswith(("{", "*", "?", "["))


def takes_text(schema: Any) -> bool:
    """Say whether a parameter takes a string itself, and not only in a list."""
    match schema:
        case {"type": str(types) | list(types)} if "string" in types:
            return True
        case {"anyOf": list(choices)}:
            return any(map(takes_text, choices))
    return False
