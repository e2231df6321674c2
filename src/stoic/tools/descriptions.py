"""This module reads what a function's docstring and type hints say of its parameters."""

import inspect
import re
from collections.abc import Callable
from functools import partial
from types import NoneType, SimpleNamespace, UnionType
from typing import (
    Annotated,
    Any,
    NamedTuple,
    NotRequired,
    Required,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

_MORE_HEADINGS = ("Keyword Args", "Keyword Arguments", "Kwargs", "Other Parameters")
# In Google's style, NumPy's, and the fields of Sphinx or Epydoc.
_SECTION = (
    r"(?m)^(?:{headings}): *(?:\n+[ \t].*)+\n*"
    r"|^(?:{headings}) *\n-{{3,}} *(?:\n(?!.+\n-{{3,}}).*)*\n*"
    r"|^[:@](?:{fields})\b[^:\n]*:.*(?:\n+[ \t].*)*\n*"
)


class Field(NamedTuple):
    """A field is a parameter that the model fills in."""

    name: str
    hint: Any
    default: Any
    description: str | None


class Docstring(NamedTuple):
    """A docstring describes its function, and may describe each parameter."""

    description: str
    parameters: dict[str, str]


def read_docstring(docstring: str | None) -> Docstring:
    """Read a docstring in the Google, NumPy or Sphinx style."""
    text = inspect.cleandoc(docstring or "")
    if "\n" not in text and not text.startswith(":"):
        return Docstring(text, {})
    # The parser dedents all but the first line, which would undo a list that starts there.
    heading, _, rest = text.partition("\n")
    is_listing = re.fullmatch(r"(Args|Arguments|Parameters|Params):", heading) and not rest.startswith(" ")
    whole = heading + re.sub(r"(?m)^", "    ", f"\n{rest}")[4:] if is_listing else text
    description, documented = _parse("\n" + _under_one_heading(whole), keeps_sections=True) or (text, {})
    return Docstring(
        description,
        {name.strip(" `"): words for names, words in documented.items() for name in names.split(",")},
    )


def read_docstring_as_released(docstring: str | None) -> Docstring:
    """Read a docstring as Stoic's first release did. The keys of stored jobs depend on this."""
    text = inspect.cleandoc(docstring or "")
    return (_parse(text) if "\n" in text else None) or Docstring(text, {})


def inherited_docstring(function: Callable[..., Any]) -> str | None:
    """Return the docstring of the method that this one overrides, or of an object's `__call__`."""
    function = without_partial(function)
    method = function if inspect.isroutine(function) else type(function).__call__
    if inspect.ismethod(method):
        return inspect.getdoc(method)
    return method.__doc__ if inspect.isfunction(method) else None


def _parse(text: str, *, keeps_sections: bool = False) -> Docstring | None:
    """Return None if the text lists no parameters, so that it can be kept whole."""
    from docstring_parser import parse

    try:
        parsed = parse(text)
    except Exception:  # It raises more than its own error, such as IndexError for the line ": :".
        return None
    if not parsed.params:
        return None
    returned = parsed.returns.description if parsed.returns else None
    prose = parsed.description or ""
    if keeps_sections:  # The parser drops those that it does not know, so the text is cut instead.
        headings = "|".join(["Args", "Arguments", "Params", "Parameters", *_MORE_HEADINGS])
        prose = _without(text, headings, "param|parameter|arg|argument|key|keyword|type")
        if len(parsed.many_returns) > 1:
            returned = None
        else:
            prose = _without(prose, "Returns|Yields", "returns?|rtype|yields?")
    description = "\n\n".join(filter(None, [prose.strip(), returned and f"Returns: {returned}"]))
    return Docstring(
        description, {each.arg_name: each.description for each in parsed.params if each.description}
    )


def _without(text: str, headings: str, fields: str) -> str:
    return re.sub(_SECTION.format(headings=headings, fields=fields), "", text)


def _under_one_heading(text: str) -> str:
    """Google's style has headings for parameters that the parser does not know."""
    spare = (each for each in ("Params", "Arguments", "Parameters", "Args") if f"{each}:" not in text.split())
    return re.sub(rf"(?m)^({'|'.join(_MORE_HEADINGS)}):", lambda found: f"{next(spare, found[1])}:", text)


def without_partial(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return the function that a partial calls, or any other function as it is."""
    return function.func if isinstance(function, partial) else function


def resolved_hint(annotation: Any, function: Callable[..., Any]) -> Any:
    """Resolve one annotation alone, since the function's others may hold names that only a checker knows."""
    original = inspect.unwrap(without_partial(function))
    names = getattr(original, "__globals__", None) or getattr(inspect.getmodule(original), "__dict__", {})
    holder = SimpleNamespace(__annotations__={"hint": annotation})
    return get_type_hints(holder, names, include_extras=True)["hint"]


def hints_of(cls: Any) -> dict[str, Any]:
    """Return the hints of a class's fields, by their names in JSON."""
    if fields := getattr(cls, "__pydantic_fields__", None):
        return {
            each.validation_alias
            if isinstance(each.validation_alias, str)
            else name: each.rebuild_annotation()
            for name, each in fields.items()
        }
    try:
        return get_type_hints(cls, include_extras=True)
    except (NameError, TypeError):  # Pydantic can resolve local names, which are out of reach here.
        return {}


def add_descriptions(schema: Any, hint: Any) -> None:
    """Write what the hint says, at any depth, wherever its schema has no description yet."""
    if not isinstance(schema, dict):
        return
    hint, words = _unwrapped(hint)
    origin, members = get_origin(hint), [each for each in get_args(hint) if each not in (NoneType, ...)]
    if origin in (Union, UnionType):
        branches = [each for each in schema.get("anyOf", ()) if each.get("type") != "null"]
        if len(members) == 1:  # What is said of an optional value is said of its parameter.
            branch = branches[0] if len(branches) == 1 else {}
            add_descriptions(branch, members[0])
            if not (words or "description" in schema):
                words = branch.pop("description", None)
        elif len(branches) == len(members):
            for branch, member in zip(branches, members, strict=True):
                add_descriptions(branch, member)
    elif members:
        for item, member in zip(schema.get("prefixItems", ()), members, strict=False):
            add_descriptions(item, member)
        add_descriptions(schema.get("items") or schema.get("additionalProperties"), members[-1])
    if words:
        schema.setdefault("description", words)


def _unwrapped(hint: Any) -> tuple[Any, str | None]:
    """Return the bare type, and the last words that `Annotated` adds to it."""
    words = None
    while True:
        if get_origin(hint) in (Annotated, Required, NotRequired):
            hint, *notes = get_args(hint)
            words = words or next(filter(None, map(_words, reversed(notes))), None)
        elif type(hint).__name__ == "TypeAliasType":
            hint = hint.__value__
        else:
            return hint, words


def _words(note: Any) -> str | None:
    """Return what a note in `Annotated` says, if it is plain text, a `Doc` or a pydantic `Field`."""
    said = (note, getattr(note, "documentation", None), getattr(note, "description", None))
    return next((inspect.cleandoc(each) for each in said if isinstance(each, str)), None)
