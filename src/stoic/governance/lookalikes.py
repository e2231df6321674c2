"""Spots a glob that was probably meant as something else: a condition, a list or a regular expression.

Any such glob could match some text, so it is not refused. Each function gives advice for a warning, or None.
"""

import os
import re
from collections.abc import Collection
from pathlib import Path

from stoic.governance.matching import PATH_PARAMETERS, absolute
from stoic.governance.names import is_near

QUOTED = r"""(?:"[^"]*"|'[^']*'|`[^`]*`|\u201c[^\u201d]*\u201d|\u2018[^\u2019]*\u2019)"""
HOW = "Write parameter=glob, parameter!=glob or parameter>number, or use a function of the call."
AS_TEXT = "If it is meant as text, put it in quotes."

_QUOTE = r"""["'`\u201c\u201d\u2018\u2019]"""
_ITEM = rf"(?:{QUOTED}|[^\s,;]+)"
_LIST = (
    rf"^{_ITEM}(\s*[,;]\s*{_ITEM})+$|\S[,;]\S|[,;]$|\s(?i:or)\s|^\S+\s(?i:and)\s\S+$"
    r"|^\[(?!.-.\])[^]]*\]$|^\{[^:]*\}$"
)
_REGEX = r"^\^|\$$|\\[dws.*]|\.\+|\][+{]|^%|[^\d\s]\d*%$|^\([^)]*$|^\(.*\)$"
_NO_LIST = f"It is one glob, not a list. For any of several, write a|b, or a rule for each. {AS_TEXT}"
_ONLY_GLOBS = "It is a glob, not a regular expression, and * stands for any text."
_NO_REGEX = f"{_ONLY_GLOBS} {AS_TEXT}"
_NO_OPERATOR = f"It begins like an operator. {HOW} {AS_TEXT}"
_SIGN = r"[<>=≥≤≠]"


def of_condition(text: str, main: str, parameters: Collection[str]) -> str | None:
    """Look for a condition in another language, such as `usd: 5`, `100<usd` or `order in (A1, B2)`."""
    name = _mentions(text, parameters)
    if main == "command":  # A program may have a parameter's name, as `timeout` has.
        patterns = [
            rf"^(\w+\.)?\W?{name}\W?\s*({_SIGN}|:(?!\*)|~|\.\w+\(|(in|is|contains)\b)",
            r"^\d*\s*[<>]=?\s*\d",
            rf"^\d+\s*{_SIGN}+\s*{name}",
        ]
    else:
        patterns = [
            rf"^(not\s+|\W)?{name}{_QUOTE}?($|\s|[:~(\[]|\.\w+\()",
            rf"{name}.*{_SIGN}|{_SIGN}\s*{name}",
            r"[<>≥≤]=?\s*\W?\d|<>|^\w+(\s*~|\scontains\s)",
        ]
    if re.fullmatch(QUOTED, text) or not any(re.search(each, text) for each in patterns):
        return None
    return f"It is read as a glob for '{main}'. {HOW} {AS_TEXT}"


def of_second_condition(text: str, parameters: Collection[str]) -> str | None:
    """Look within a value for a second condition, as in `A1 usd>100`."""
    name = _mentions(text, parameters)
    after = rf"{_QUOTE}?(\s*({_SIGN}|!=|:\s|~|\.\w+\()|\s(gt|lt|over|under|in|is|contains)\s)"
    joined = rf"(&&|[&;,]|\s(?i:and|or))\s*(\w+\.)?{name}$|\s[<>]=?\d"
    if re.fullmatch(QUOTED, text) or not re.search(
        rf"[\s&;,]{_QUOTE}?(\w+\.|\d+{_SIGN})?{name}{after}|\d{_SIGN}{name}|{joined}", text
    ):
        return None
    return f"Part of it looks like another condition. Join conditions with a comma. {HOW} {AS_TEXT}"


def of_glob(parameter: str, text: str, root: Path | None, *, is_quoted: bool, forbids: bool) -> str | None:
    """Look at one glob for a parameter that takes text. Quotes say that it is meant as it stands."""
    if not "".join(text.split()).isprintable():
        return "It holds a character that cannot be seen. Type it again."
    if is_quoted:
        return _ONLY_GLOBS if re.search(r"^\^|\\[dws.]|\.\+|^\.\*.", text) else None
    if re.search(r"^!|^=(?!\*+$)|^~(?![\w-]*/|$)|^not\s", text):
        return _NO_OPERATOR
    if re.search(r"(^|\s)after\s+[\w-]+$", text):
        return f"To depend on an earlier call, write after outside the brackets. {AS_TEXT}"
    if parameter == "command":
        return _of_command(text, forbids=forbids)
    if re.search(rf"^{_QUOTE}|{_QUOTE}$", text):
        return "Its quotes do not enclose it, so they must be in the argument too."
    if re.search(_LIST, text):
        return _NO_LIST
    if re.search(_REGEX, text):
        return _NO_REGEX
    return _of_path(text, root) if parameter in PATH_PARAMETERS else _of_text(parameter, text)


def _mentions(text: str, parameters: Collection[str]) -> str:
    """Give a regular expression for the words of the text that are, or nearly are, names of parameters."""
    words = [word for word in re.findall(r"\w+", text) if any(is_near(word, each) for each in parameters)]
    return rf"\b(?:{'|'.join(words) or '(?!)'})\b"


def _of_command(text: str, *, forbids: bool) -> str | None:
    if re.search(r"^[\^(]|^/\w+/$|\w(\.[*+]|[$%])$|^\S*\\[dws]", text):
        return _NO_REGEX
    if re.search(rf"^[\[{{]\S|,\s*{_QUOTE}|\*\s*,|,\w*$|^\w{_QUOTE}", text):
        return _NO_LIST
    if forbids and re.fullmatch(r"[\w -]+", text):
        return f"It matches the command only with no more arguments. Write {text} *, or put it in quotes."
    return None


def _of_path(text: str, root: Path | None) -> str | None:
    if "\\" in text and os.sep == "/":
        return "Write a path with /."
    if os.path.expanduser(text).startswith("~") and "/" in text:
        return _NO_OPERATOR
    if not text.endswith("/") and os.path.isdir(absolute(text, root)):
        return f"It matches the folder and nothing in it. Write {text}/*, or put it in quotes."
    top = re.match(r"/([^/*?[]+)", text)
    if top and not os.path.exists(top[0]) and os.path.exists(absolute(top[1], root)):
        return f"A path that begins with / is absolute. Write {text[1:]}."
    return None


def _of_text(parameter: str, text: str) -> str | None:
    if text.startswith(("<", ">")) and not text.rstrip("*").endswith(">"):
        return _NO_OPERATOR
    is_between_slashes = re.fullmatch(r"/[^/]+/", text) and not re.search(r"path|file|dir|folder", parameter)
    return _NO_REGEX if is_between_slashes or re.search(r"^\.\*|^[^.]*\.\*[^.]*$", text) else None
