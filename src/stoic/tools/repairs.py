"""This module rewrites sloppy arguments that have one clear meaning as their schema wants them.

It is no validator. What it cannot read it leaves for one, and objects only to what one would change unseen.
"""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from math import isfinite
from typing import Any
from urllib.parse import unquote

import msgspec
from msgspec import Struct, field

from stoic.kernel.arguments import DEEPEST, is_too_deep

Form = dict[str, Any]
"""A form is a schema without $ref, allOf, anyOf or oneOf.

It may allow more than its source does, but never less.
"""

_ANYTHING: list[Form] = [{}]
_MOST_FORMS = 256
_COMBINING = ("$ref", "allOf", "anyOf", "oneOf")
_PLAIN = {"type", "description", "default", "title"}
_PLAIN_OBJECT = {*_PLAIN, "properties", "required", "additionalProperties"}
_TYPES = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}

Location = tuple[str | int, ...]
Problem = tuple[Location, str]

# A float holds every whole number below this. One above may have been rounded when it was parsed.
_EXACT = 2**53
_MOST_DIGITS = 400
_TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "on", "1"), True),
    **dict.fromkeys(("false", "f", "no", "n", "off", "0"), False),
}
_ENVELOPES = ("arguments", "parameters")
# Seconds or milliseconds from 2001 to 2033. Other digits, such as 20300102, are more likely a date.
_TIMESTAMP = re.compile(r"1\d{9}(\d{3})?(\.\d+)?")
_TIME_FORMATS = {"date": "2030-01-31", "date-time": "2030-01-31T09:30:00Z", "time": "09:30:00"}


class Forms:
    """This reads a JSON Schema as the forms that a value may take, with references and unions undone."""

    def __init__(self, root: dict[str, Any]) -> None:
        self.root = root
        self._known: dict[int, list[Form]] = {}

    def of(self, schema: Any) -> list[Form]:
        """Return the forms that a part of the root schema allows."""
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
        target: Any = self.root if start == "#" else None
        for step in steps:
            if isinstance(target, list):
                target = {str(index): each for index, each in enumerate(target)}
            key = step.replace("~1", "/").replace("~0", "~")
            target = target.get(key) if isinstance(target, dict) else None
        return target


class Reading(Struct):
    """This is one way to read a value. If nothing needed repair, `value` is the very object given."""

    value: Any
    fits: bool = True
    """If true, it has the shape that the schema wants."""
    problems: list[Problem] = field(default_factory=list)
    unlisted: list[tuple[Location, Form]] = field(default_factory=list)
    """Their object's schema neither lists these keys nor says anything about them."""

    def include(self, part: "Reading") -> Any:
        """Take over the findings about a part of this value, and return that part's value."""
        self.fits &= part.fits
        self.problems += part.problems
        self.unlisted += part.unlisted
        return part.value


def repair(arguments: dict[str, Any], forms: Forms, *, is_typed: bool) -> Reading:
    """Read a call's arguments by their schema.

    `is_typed` says that they will become Python's types, where a number is a float.
    """
    if _are_plainly_right(arguments, forms.root):
        return Reading(arguments)
    reading = _Repairer(forms, is_typed).read(_rewrapped(arguments, forms), forms.root, ())
    if reading.value is not arguments and is_too_deep(reading.value):
        return Reading(arguments, problems=[((), f"They are nested over {DEEPEST} levels deep.")])
    return reading


def _rewrapped(arguments: dict[str, Any], forms: Forms) -> dict[str, Any]:
    """Mend arguments that the model put in an envelope, or gave without the name of the only one."""
    schema, properties = forms.root, forms.root["properties"]
    if not arguments or arguments.keys() & properties.keys():
        return arguments
    if not (schema.get("required") or schema.get("additionalProperties") is False):
        return arguments
    if len(properties) == 1:
        ((name, only),) = properties.items()
        if any(arguments.keys() <= form.get("properties", {}).keys() for form in forms.of(only)):
            return {name: arguments}
    (key, inner), *others = arguments.items()
    if key in _ENVELOPES and not others:
        inner = next(_decoded(inner), None) if isinstance(inner, str) else inner
        if isinstance(inner, dict) and inner.keys() <= properties.keys():
            return inner
    return arguments


class _Repairer:
    def __init__(self, forms: Forms, is_typed: bool) -> None:
        self._forms, self._is_typed = forms, is_typed
        self._done: dict[tuple[Location, int], Reading] = {}
        """Without it, unions inside unions would take exponential time."""

    def read(self, value: Any, schema: Any, at: Location) -> Reading:
        if not isinstance(schema, dict) or _is_plainly_right(value, schema) or len(at) > DEEPEST:
            return Reading(value)
        key = (at, id(schema))
        if key in self._done:
            return self._done[key]
        forms = self._forms.of(schema)
        reading = self._as_one_of(_meaning(value, forms), forms, at)
        if isinstance(reading.value, list | dict):
            self._done[key] = reading
        return reading

    def _as_one_of(self, value: Any, forms: list[Form], at: Location) -> Reading:
        fitting = [form for form in forms if _takes(form, value)]
        if why := _objection(value, forms, fits=bool(fitting), is_typed=self._is_typed):
            return Reading(value, problems=[(at, why)])
        if not (fitting and isinstance(value, list | dict)):
            return Reading(value, fits=bool(fitting))
        readings = []
        for form in fitting:
            readings.append(
                self._object(value, form, at) if isinstance(value, dict) else self._array(value, form, at)
            )
        return readings[0] if len(readings) == 1 else _best(value, readings, at)

    def _array(self, given: list[Any], form: Form, at: Location) -> Reading:
        first, rest = form.get("prefixItems", ()), form.get("items")
        if isinstance(rest, list):
            first, rest = rest, form.get("additionalItems")
        whole, items = Reading(given), []
        for index, item in enumerate(given):
            schema = first[index] if index < len(first) else rest
            items.append(whole.include(self.read(item, schema, (*at, index))))
        if any(new is not old for new, old in zip(items, given, strict=True)):
            whole.value = items
        return whole

    def _object(self, given: dict[str, Any], form: Form, at: Location) -> Reading:
        properties, required = form.get("properties", {}), form.get("required", ())
        others = True if "patternProperties" in form else form.get("additionalProperties")
        whole, members = Reading(given, fits=all(key in given for key in required)), {}
        for key, item in given.items():
            if key not in properties:
                whole.fits &= others is not False
                if others is None and "properties" in form:
                    whole.unlisted.append(((*at, key), form))
            part = self.read(item, properties.get(key, others), (*at, key))
            is_left_out = item is None and not part.fits and key in properties and key not in required
            if not is_left_out:
                members[key] = whole.include(part)
        if len(members) < len(given) or any(item is not given[key] for key, item in members.items()):
            whole.value = members
        return whole


def _best(given: Any, readings: list[Reading], at: Location) -> Reading:
    """Choose among the readings of a value as each member of a union."""

    def distance(reading: Reading) -> tuple[int, ...]:
        return len(reading.unlisted), bool(reading.problems), reading.value is not given

    if not (fitting := [each for each in readings if each.fits]):
        return Reading(given, fits=False)
    best = min(fitting, key=distance)
    rivals = [each for each in fitting if distance(each) == distance(best) and each.value is not best.value]
    if not best.problems and any(not is_same(each.value, best.value) for each in rivals):
        return Reading(given, problems=[(at, "This can be read in several ways. Use the schema's types.")])
    return best


def is_same(one: Any, other: Any) -> bool:
    """Compare two values as JSON, where 1, 1.0 and true differ."""
    encode = msgspec.json.encode
    return one is other or encode(one, order="sorted") == encode(other, order="sorted")


def _meaning(value: Any, forms: list[Form]) -> Any:
    """What the schema takes stays as it is, so text is never decoded where text is wanted."""
    if any(_takes(form, value) for form in forms):
        return value
    for meaning in _meanings(value):
        # Digits are no date, duration or address, whatever a lenient parser would make of them.
        if any(
            _takes(form, meaning) and not (isinstance(meaning, str) and "format" in form) for form in forms
        ):
            return meaning
    return value


def _meanings(value: Any) -> Iterator[Any]:
    """Yield what else the value may stand for, the nearest first."""
    if type(value) is float and value.is_integer() and abs(value) < _EXACT:
        yield int(value)
    elif type(value) is int:
        yield str(value)
        if value in (0, 1):
            yield bool(value)
    elif isinstance(value, str):
        word = value.strip().lower()
        if (number := _number(word)) is not None:
            if number.is_finite() and number.adjusted() < _MOST_DIGITS and number == int(number):
                yield int(number)
            elif number.is_finite() and isfinite(float(number)):
                yield float(number)
        elif word in ("null", "none"):
            yield None
        else:
            yield from _decoded(value)
        if word in _TRUTHS:
            yield _TRUTHS[word]


def _number(value: Any) -> Decimal | None:
    if type(value) in (str, int, float):
        with suppress(ArithmeticError, ValueError):
            return Decimal(str(value))
    return None


def _decoded(text: str) -> Iterator[Any]:
    """Yield the list or object that the text spells, if it does, in JSON or as Python prints it."""
    try:
        value = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError):
        value = _printed(text.strip())
    if isinstance(value, str):
        yield from _decoded(value)
    elif isinstance(value, list | dict) and _is_json(value):
        yield value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise ValueError("A key is repeated.")
    return members


def _printed(text: str) -> Any:
    if text.startswith(("[", "{")) and "\\" not in text:
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            value = ast.literal_eval(text)
            # Python's parser joins adjacent strings, and drops comments and repeated keys.
            if repr(value).replace(" ", "") == "".join(text.split()):
                return value
    return None


def _is_json(value: Any) -> bool:
    try:
        return bool(msgspec.json.decode(msgspec.json.encode(value)) == value)
    except (TypeError, ValueError, RecursionError):
        return False


def _objection(value: Any, forms: list[Form], *, fits: bool, is_typed: bool) -> str | None:
    """Return why a value is refused that a validator would accept, but as another value."""
    if not fits and (types := _types(forms)) & {"integer", "number"}:
        if isinstance(value, bool):
            return f"Give a number, not {json.dumps(value)}."
        if (number := _number(value)) is not None and not (number.is_finite() and isfinite(float(number))):
            return f"Give a finite number, not {value!r}."
        if "integer" in types and isinstance(value, float) and abs(value) >= _EXACT:
            return f"{value!r} may have been rounded. Give all its digits, with no point or exponent."
    if not is_typed:
        return None
    if type(value) is int and abs(value) > _EXACT and _is_float(forms) and not _survives_as_float(value):
        return f"{value} has more digits than this parameter can hold. Round it."
    formats = [form.get("format") for form in forms if form.get("type") != "null"]
    if formats and all(each in _TIME_FORMATS for each in formats) and _number(value) is not None:
        kind = str(formats[0])
        if kind == "time" or not _TIMESTAMP.fullmatch(str(value)):
            return f"Give a {kind} such as {_TIME_FORMATS[kind]}, not {value!r}."
    return None


def _types(forms: list[Form]) -> set[str]:
    return {kind for form in forms for kind in _types_of(form)}


def _is_float(forms: list[Form]) -> bool:
    """A `Decimal`, which keeps every digit, takes text too."""
    return all(map(_types_of, forms)) and _types(forms) & {"number", "integer", "string"} == {"number"}


def _survives_as_float(number: int) -> bool:
    return number.bit_length() < 1024 and number in (float(number), Decimal(repr(float(number))))


def _merged(one: Form, other: Form) -> Form:
    form = one | other
    if "properties" in one and "properties" in other:
        first, second = one["properties"], other["properties"]
        form["properties"] = first | {key: each for key, each in second.items() if each or key not in first}
    if "required" in one and "required" in other:
        form["required"] = [*one["required"], *other["required"]]
    return form


def _types_of(form: Form) -> list[str]:
    """Return the JSON types that a form names, or that its choices have. An empty list means any."""
    if named := form.get("type"):
        return [named] if isinstance(named, str) else named
    return [_TYPES[type(each)] for each in _choices(form) or ()]


def _takes(form: Form, value: Any) -> bool:
    """Tell whether a form allows the value, judging by its type and the form's choices alone."""
    if value is None and form.get("nullable"):
        return True
    kind, types = _TYPES.get(type(value)), _types_of(form)
    if types and kind not in types and not (kind == "integer" and "number" in types):
        return False
    choices = _choices(form)
    return choices is None or any(
        each == value and isinstance(each, bool) == isinstance(value, bool) for each in choices
    )


def _are_plainly_right(arguments: dict[str, Any], schema: dict[str, Any]) -> bool:
    """Tell whether a call gives every required argument, no unknown one, and each plainly right."""
    if not (schema.get("type") == "object" and schema.keys() <= _PLAIN_OBJECT):
        return False
    for name, value in arguments.items():
        if not (isinstance(own := schema["properties"].get(name), dict) and _is_plainly_right(value, own)):
            return False
    return all(map(arguments.__contains__, schema.get("required", ())))


def _is_plainly_right(value: Any, schema: dict[str, Any]) -> bool:
    """Tell whether the value is a scalar of the one type that its schema asks for, as most are."""
    kind = _TYPES.get(type(value))
    return kind not in ("array", "object", None) and schema.get("type") == kind and schema.keys() <= _PLAIN


def _choices(form: Form) -> list[Any] | None:
    return [form["const"]] if "const" in form else form.get("enum")
