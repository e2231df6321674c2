"""The conditions between a rule's brackets, such as `order=A*, usd>100`, as they read for one tool.

The same text can be a comparison for one tool and a shell line for another, so the tool's schema decides.
A spelling meets one of three ends. If its meaning is plain, it is given that meaning. If it could never
match, it is refused. If it could match as text but looks like something else, it stays text, and the
reader notes a doubt, of which the user is warned.
"""

import operator
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct, field, json

from stoic._util.wording import unknown
from stoic.governance import lookalikes
from stoic.governance.lookalikes import AS_TEXT, HOW, QUOTED
from stoic.governance.matching import (
    CONSTANTS,
    PATH_PARAMETERS,
    Glob,
    Piece,
    Unknown,
    items_of,
    number_in,
    number_of,
    pieces_of,
)
from stoic.governance.names import is_near
from stoic.governance.schemas import could_match, forms_of, kinds_of, listed_values, takes_text
from stoic.kernel.errors import UsageError

_COMPARISONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_NAME = r"[A-Za-z_][\w-]*"
_CONDITION = re.compile(rf"({_NAME})\s*(!=|>=|<=|[=<>])\s*(.*)", re.DOTALL)
# What stands before another condition. Quoted text is matched first, so that nothing in it is taken for one.
_JOINT = re.compile(
    rf"(?<!\w){QUOTED}|(,|&&|\|\|?|[;&]|\s(?i:and|or)\s|\s(?!\s|(?i:and|or)\s))\s*(?=({_NAME})\s*(?:!=|[=<>]))"
)


class Inapplicable(UsageError):
    """The tool has no argument that the rule could match."""


class Condition(Struct, frozen=True):
    """A condition compares one argument with a number, or matches it against globs, of which any will do."""

    parameter: str
    kinds: frozenset[str]
    operator: str
    globs: tuple[Glob, ...]

    def pieces(self, value: Any, root: Path | None) -> list[Piece]:
        return pieces_of(self.parameter, value, root, self.kinds)

    def is_surely(self, piece: Piece) -> bool:
        return any(map(piece.is_surely, self.globs))

    def holds(self, value: Any, pieces: list[Piece]) -> bool:
        """Say whether it holds for certain of every part of the argument, as an allow rule needs."""
        if not pieces or self._obstacle(value):
            return False
        if self.operator == "=":
            return all(map(self.is_surely, pieces))
        if self.operator == "!=":
            return not any(piece.could_be(glob) for piece in pieces for glob in self.globs)
        return all(self._comparisons(value))

    def could_hold(self, value: Any, pieces: list[Piece]) -> Literal["surely", "perhaps"] | Unknown | None:
        """Say how it could hold of some part of the argument, as a deny or ask rule needs, or give None."""
        if obstacle := self._obstacle(value):
            return obstacle
        if self.operator in _COMPARISONS:
            return "surely" if any(self._comparisons(value)) else None
        for piece in pieces:
            is_sure = self.is_surely(piece)
            could_be = is_sure or any(map(piece.could_be, self.globs))
            if could_be if self.operator == "=" else not is_sure:
                if isinstance(piece, Unknown):
                    return piece
                return "surely" if is_sure == could_be else "perhaps"
        return None

    def _obstacle(self, value: Any) -> Unknown | None:
        """Say why the argument cannot be compared, if it cannot."""
        if self.operator == "=":
            return None
        items = items_of(value)
        if self.operator == "!=":
            if any(CONSTANTS.get(glob.text.lower()) == "null" for glob in self.globs):
                return None
            if "string" in self.kinds or any(glob.number is None for glob in self.globs):
                is_blank = any(item is None or item != item for item in items)
                return Unknown(f"'{self.parameter}' has no value") if is_blank else None
        is_number = all(number_of(item, self.kinds) is not None for item in items)
        return None if is_number else Unknown(f"'{self.parameter}' is not a number")

    def _comparisons(self, value: Any) -> Iterator[bool]:
        for item in items_of(value):
            number, bound = number_of(item, self.kinds), self.globs[0].number
            assert number is not None and bound is not None
            yield _COMPARISONS[self.operator](number, bound)


class Reader(Struct):
    """This reads one rule's brackets for one tool."""

    written: str
    brackets: str
    parameters: dict[str, Any]
    definitions: dict[str, Any]
    """These are the schemas that the parameters refer to."""
    root: Path | None
    forbids: bool
    is_for_one_tool: bool
    doubts: list[str] = field(default_factory=list)

    def conditions(self) -> list[Condition]:
        """Give the conditions that must all hold, or raise `UsageError` with the right spelling."""
        return [self._condition(text.strip()) for text in self._split()] if self.brackets else []

    def _split(self) -> Iterator[str]:
        text, start = self.brackets, 0
        first = _CONDITION.match(text)
        is_line = "command" in self.parameters and not (
            first and first[1] in self.parameters.keys() - {"command"}
        )
        for found in _JOINT.finditer(text):
            if not found[1]:
                continue
            joint, name = found[1].strip().lower(), found[2]
            is_and = joint in (",", "and") or (joint == "&&" and not is_line)
            if name in self.parameters and is_and:
                yield text[start : found.start()]
                start = found.end()
            elif name in self.parameters and not is_line:
                advice = (
                    "Join conditions with a comma if all must hold. If any will do, write a rule for each."
                )
                if joint in ("or", "||"):
                    raise self._error(advice)
                self._doubt(f"{advice} {AS_TEXT}")
            elif is_and and (first or not is_line):
                problem = unknown("parameter", name, self.parameters)
                if first and any(is_near(name, each) for each in self.parameters):
                    raise self._error(problem, Inapplicable)
                self._doubt(f"{problem} {AS_TEXT}")
        yield text[start:]

    def _condition(self, text: str) -> Condition:
        found = _CONDITION.fullmatch(text)
        # `ls>out` is a shell line, unless the tool has a parameter `ls`.
        if found and (
            found[1] in self.parameters or found[2] in ("=", "!=") or _number(found[3]) is not None
        ):
            name, sign, value = found.groups()
            if name not in self.parameters:
                raise self._error(unknown("parameter", name, self.parameters), Inapplicable)
        else:
            name, sign, value = self._main_parameter(), "=", text
            self._doubt(lookalikes.of_condition(text, name, self.parameters))
        if not value:
            raise self._error(f'Nothing follows {name}{sign}. For empty text, write {name}="".')
        kinds = kinds_of(self.parameters[name], self.definitions)
        if sign in _COMPARISONS:
            return Condition(name, kinds, sign, (self._bound(name, sign, value, kinds),))
        self._doubt(lookalikes.of_second_condition(value, self.parameters))
        return Condition(name, kinds, sign, self._globs(name, sign, value, kinds))

    def _main_parameter(self) -> str:
        for usual in ("command", "path"):
            if usual in self.parameters:
                return usual
        choices = [name for name, schema in self.parameters.items() if takes_text(schema)]
        if len(choices) != 1:
            raise self._error(f"It has no command, path or only string parameter. {HOW}", Inapplicable)
        return choices[0]

    def _bound(self, name: str, sign: str, value: str, kinds: frozenset[str]) -> Glob:
        if _number(value) is None:
            digits = re.sub(r"[^\d.,]", "", value)
            is_amount = re.fullmatch(r"\D?\s*(\d{1,3}(,\d{3})+|\d+)(\.\d+)?", value) and value[0] not in "<>="
            example = digits.replace(",", "") if is_amount else "100"
            raise self._error(
                f"{sign} takes a plain number, as in {name}{sign}{example}. To compare with other values, "
                "write != or a function of the call."
            )
        # A rule for many tools stays, and finds each call of this one impossible to compare.
        if kinds and not kinds & {"number", "integer"} and self.is_for_one_tool:
            raise self._error(f"'{name}' is not a number. Write {name}=glob, or a function of the call.")
        return Glob(_unquoted(value))

    def _globs(self, name: str, sign: str, value: str, kinds: frozenset[str]) -> tuple[Glob, ...]:
        # `==` is `=`. In `formula==*`, though, the second sign can only be meant as text.
        meant = value[1:].strip() if value.startswith("=") and value[1:].strip("* ") else value
        choices = self._alternatives(name, meant)
        texts = [_unquoted(each) for each in choices]
        for choice, text in zip(choices, texts, strict=True):
            if sign == "=" or self.is_for_one_tool or not self.forbids:
                self._check_value(name, text, kinds)
            if not kinds or "string" in kinds:
                is_quoted = choice != text or meant != _unquoted(meant)
                self._doubt(
                    lookalikes.of_glob(name, text, self.root, is_quoted=is_quoted, forbids=self.forbids)
                )
        if name != "command":
            # A rule that allows a folder, as `list_files(./)` does, must not open all that is below it. And
            # text that is not resolved as a path could climb out of the folder.
            is_safe = self.forbids == (sign == "=") or (name in PATH_PARAMETERS and sign == "!=")
            folders = [text for text in texts if text.endswith("/") and text.strip("/")]
            texts += [f"{text}*" for text in folders if is_safe and "://" not in text]
            for text in (each for each in folders if f"{each}*" not in texts):
                if name in PATH_PARAMETERS:
                    self._doubt(
                        f"It allows the folder and nothing in it. For all that is in it, write {text}*."
                    )
                else:
                    self._doubt(f"It matches only that very text. For all that begins so, write {text}*.")
        # The text as it stands matches too, since an argument may really hold quotes or a bar.
        as_written = [value] if sign == "=" else []
        return tuple(map(Glob, dict.fromkeys([*texts, *as_written])))

    def _alternatives(self, name: str, value: str) -> list[str]:
        """Cut `A1|B2` at its bars, unless they are more likely to be text, as in `curl * | sh`."""
        parts = re.split(r"\|(?![^[]*\])", _unquoted(value))
        choices = [each.strip() for each in parts]
        if len(parts) == 1 or any(each and not each.strip("*?") for each in choices):
            return [value]
        is_tight = parts == choices
        if name == "command":
            if is_tight:
                self._doubt(
                    "In a command, | is a pipe, with spaces round it. Write one rule for each command."
                )
        elif all(choices) and (is_tight or all(re.fullmatch(rf"{QUOTED}|\S+", each) for each in choices)):
            return choices
        else:
            self._doubt("Its | is read as text, which [|] says plainly. For any of several, write a|b.")
        return [value]

    def _check_value(self, name: str, text: str, kinds: frozenset[str]) -> None:
        """Refuse a glob that no value of the parameter could match."""
        forms = list(forms_of(self.parameters[name], self.definitions))
        glob = Glob(text)
        if (
            {"number", "string"} <= kinds
            and re.search(r"\d", text)
            and not could_match(glob, {"type": "number"})
        ):
            self._doubt(f"It is no number, so it matches only text. {HOW}")
        if not forms or any(could_match(glob, form) for form in forms) or name in PATH_PARAMETERS:
            return None
        if listed := [_text(value) for form in forms for value in listed_values(form) or ()]:
            problem = unknown("value", text, listed)
            if not any(is_near(text, each) for each in listed) and "boolean" not in kinds:
                # Rules may be shared with an agent whose tool of this name does take the value.
                return self._doubt(problem)
        elif kinds & {"number", "integer"}:
            sign = {">": ">=", "<": "<="}.get(text[:1], "=")
            whole = "" if "number" in kinds else "whole "
            problem = f"'{name}' is a {whole}number, so write a plain one, as in {name}{sign}100."
        else:
            problem = f"'{name}' is an object. To look inside it, use a function of the call."
        raise self._error(problem, Inapplicable)

    def _doubt(self, advice: str | None) -> None:
        if advice:
            self.doubts.append(f"The rule {self.written!r} may not mean what it says. {advice}")

    def _error(self, problem: str, kind: type[UsageError] = UsageError) -> UsageError:
        return kind(f"The rule {self.written!r} cannot work. {problem}")


def _unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(QUOTED, text) else text


def _number(text: str) -> Decimal | None:
    return number_in(_unquoted(text))


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.encode(value).decode()
