"""A JSON Schema written as the outline of a value. Shown the schema, a small model copies its keywords."""

import json
from typing import Any

_NOTES = ("description", "format", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")


def sketch(parameters: dict[str, Any]) -> str:
    """As in `{"to": string, "copies": [Person, ...]}`, followed by a line for each named type."""
    named = parameters.get("$defs", {}) | parameters.get("definitions", {})
    return "\n".join([_shape(parameters), *(f"{name} is {_outline(kind)}" for name, kind in named.items())])


def _outline(schema: Any) -> str:
    if not isinstance(schema, dict):
        return "any"
    notes = [
        str(schema[key]) if key == "description" else f"{key} {schema[key]}"
        for key in _NOTES
        if key in schema
    ]
    return f"{_shape(schema)} ({', '.join(notes)})" if notes else _shape(schema)


def _shape(schema: dict[str, Any]) -> str:
    match schema:
        case {"$ref": str(reference)}:
            return reference.rpartition("/")[2]
        case {"const": value}:
            return json.dumps(value, ensure_ascii=False)
        case {"enum": values}:
            return " or ".join(json.dumps(value, ensure_ascii=False) for value in values)
        case {"anyOf": options} | {"oneOf": options}:
            return " or ".join(map(_outline, options))
        case {"properties": properties}:
            return "{" + ", ".join(f'"{name}": {_outline(kind)}' for name, kind in properties.items()) + "}"
        case {"type": "object"}:
            keys = _outline(schema.get("propertyNames", {"type": "string"}))
            return f"{{{keys}: {_outline(schema.get('additionalProperties'))}, ...}}"
        case {"prefixItems": items}:
            return f"[{', '.join(map(_outline, items))}]"
        case {"type": "array"}:
            return f"[{_outline(schema.get('items'))}, ...]"
        case {"type": list(kinds)}:
            return " or ".join(kinds)
    return str(schema.get("type", "any"))
