"""Finds what a shell line would run, so that rules can judge it.

`commands_in` reads what sh and bash agree on, and gives up on the rest. `readings_of` then looks through
wrappers such as `sudo` and `sh -c` to the commands inside.
"""

import os
import re
from collections.abc import Iterator

from msgspec import Struct, field

_LONGEST_LINE = 200_000
_DEEPEST = 20
_REDIRECTION = re.compile(r"[0-9]*(<<-|<<<|<<|>>|>&|<&|<>|>\||[<>])")
_BOTH_OUTPUTS = re.compile(r"&(\\\n)*>")
_PLAIN = re.compile(r"[^ \t\n;&|()<>'\"\\$`]+")
_QUOTED_PLAIN = re.compile(r'[^"\\$`]+')
_VARIABLE = re.compile(r"\$(\w+|[@*#?$!-]|\{\w+\})", re.ASCII)
_EXPANDS = re.compile(r"[*?\[{]")
_LONE_BRACKET = re.compile(r"(\[|\{\}?)(?![^ \t\n;&|()<>])")
# After these the command itself begins.
_KEYWORDS = {"if", "then", "elif", "else", "fi", "while", "until", "do", "done", "!", "{", "}"}
_BEYOND_READING = {"case", "function", "coproc", "select", "alias"}
_ASSIGNMENT = re.compile(r"\w+\+?=")
_ARRAY_ITEM = re.compile(r"\w+\[")
# Programs that run their arguments as a command, and those that run them as a line.
_WRAPPER = re.compile(
    r"sudo|doas|env|xargs|nohup|nice|ionice|time|timeout|command|builtin|exec|find|setsid|stdbuf|busybox"
    r"|chroot|watch"
)
_SHELL = re.compile(r"(ba|da|z|k|fi|a)?sh|eval|su|watch|trap|source|\.")
_MOST_WRAPPED_WORDS = 200


class Unreadable(ValueError):
    """The line could run commands that cannot be found without running it."""


class Word(Struct):
    text: str = ""
    """The text has its quotes removed."""
    known: int | None = None
    """If the shell will expand it, this many characters come before the first that changes."""
    is_quoted: bool = False

    def add_expansion(self, written: str) -> None:
        self.known = len(self.text) if self.known is None else self.known
        self.text += written


Command = list[Word]


def commands_in(line: str, depth: int = 0) -> list[Command]:
    """Give every simple command, even in substitutions. A redirection counts as one: `> file`."""
    if len(line) > _LONGEST_LINE or "\0" in line:
        raise Unreadable("it is too long, or holds a NUL")
    reader = _Reader(line, depth)
    reader.read_list(closed=False)
    return reader.commands


class _Reader(Struct):
    line: str
    depth: int
    at: int = 0
    commands: list[Command] = field(default_factory=list)

    def read_list(self, *, closed: bool) -> None:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise Unreadable("it is nested too deeply")
        words: Command = []
        documents: list[tuple[Word, bool]] = []
        follows_ampersand = False
        while self._skip_blanks():
            character = self.line[self.at]
            if character == "#":
                self.at = end if (end := self.line.find("\n", self.at)) >= 0 else len(self.line)
            elif redirection := _REDIRECTION.match(self.line, self.at):
                self._read_redirection(redirection, documents)
            elif character not in "\n;&|()":
                if follows_ampersand:  # For bash the command goes on, and for sh another begins.
                    raise Unreadable("shells disagree on the words after &>")
                self._add_word(words)
            else:
                follows_ampersand = bool(_BOTH_OUTPUTS.match(self.line, self.at))
                self.commands += [words] if words else []
                words, self.at = [], self.at + 1
                if character == ")":
                    return self._close(closed and not documents)
                if character == "(":
                    self._read_group()
                while character == "\n" and documents:
                    self._skip_document(*documents.pop(0))
        self.commands += [words] if words else []
        return self._close(not closed and not documents)

    def _close(self, is_balanced: bool) -> None:
        if not is_balanced:
            raise Unreadable("a bracket or a here-document is not closed")
        self.depth -= 1

    def _read_group(self) -> None:
        if self.line.startswith(("(", "\\\n"), self.at):
            raise Unreadable("it has arithmetic")
        self.read_list(closed=True)

    def _skip_blanks(self) -> bool:
        while self.line.startswith((" ", "\t", "\\\n"), self.at):
            self.at += 2 if self.line[self.at] == "\\" else 1
        return self.at < len(self.line)

    def _add_word(self, words: Command) -> None:
        word = self._read_word()
        if not words and word.text in _BEYOND_READING:
            raise Unreadable(f"it uses {word.text}")
        if len(words) == 2 and (words[0].text, word.text) == ("for", "do"):
            raise Unreadable("it uses for without in")
        if words or word.is_quoted or word.text not in _KEYWORDS:
            words.append(word)

    def _read_redirection(self, found: re.Match[str], documents: list[tuple[Word, bool]]) -> None:
        operator, self.at = found[1], found.end()
        self._skip_blanks()
        start, target = self.at, self._read_word()
        if self.at == start or self.line[start] == "#":
            raise Unreadable("a redirection has no file")
        is_copy = operator in (">&", "<&")
        if found.start(1) - found.start() > 1 or (is_copy and self.line[start] == "-" != target.text):
            raise Unreadable("shells disagree on its redirection")
        if operator in ("<<", "<<-"):
            if target.known is not None or self.depth > 1:
                raise Unreadable("shells disagree on its here-document")
            documents.append((target, operator == "<<-"))
        if not (is_copy and target.text in ("0", "1", "2", "-")):
            self.commands.append([Word(operator), target])

    def _skip_document(self, end: Word, strips_tabs: bool) -> None:
        while self.at < len(self.line):
            stop = found if (found := self.line.find("\n", self.at)) >= 0 else len(self.line)
            text, self.at = self.line[self.at : stop], stop + 1
            if (text.lstrip("\t") if strips_tabs else text) == end.text:
                return
            if not end.is_quoted and re.search(r"`|\$[({\[]|\\$", text):
                raise Unreadable("its here-document has a substitution")

    def _read_word(self) -> Word:
        word = Word()
        while self.at < len(self.line) and self.line[self.at] not in " \t\n;&|()<>":
            if plain := _PLAIN.match(self.line, self.at):
                is_bracket = not word.text and _LONE_BRACKET.match(self.line, self.at)
                pattern = None if is_bracket else _EXPANDS.search(plain[0])
                cut = pattern.start() if pattern else len(plain[0])
                word.text, self.at = word.text + plain[0][:cut], plain.end()
                if pattern:
                    word.add_expansion(plain[0][cut:])
            elif self.line[self.at] == "'":
                word.text, word.is_quoted = word.text + self._until("'"), True
            elif self.line[self.at] == '"':
                self._read_double_quotes(word)
            else:
                self._read_special(word, in_quotes=False)
        return word

    def _read_double_quotes(self, word: Word) -> None:
        word.is_quoted, self.at = True, self.at + 1
        while not self.line.startswith('"', self.at):
            if self.at >= len(self.line):
                raise Unreadable("a quote is not closed")
            if plain := _QUOTED_PLAIN.match(self.line, self.at):
                word.text, self.at = word.text + plain[0], plain.end()
            else:
                self._read_special(word, in_quotes=True)
        self.at += 1

    def _read_special(self, word: Word, *, in_quotes: bool) -> None:
        """Read what starts with a backslash, a backtick or a dollar."""
        start, character, following = self.at, self.line[self.at], self.line[self.at + 1 : self.at + 2]
        if character == "\\":
            if not following:
                raise Unreadable("it ends with a backslash")
            self.at += 2
            if following != "\n":
                word.text += following if not in_quotes or following in '"\\$`' else f"\\{following}"
                word.is_quoted = True
            return
        if character == "`":
            if "\\" in (inner := self._until("`")):
                raise Unreadable("it has escapes inside backticks")
            self.commands += commands_in(inner, self.depth)
        elif following == "(":
            self.at += 2
            self._read_group()
        elif variable := _VARIABLE.match(self.line, self.at):
            self.at = variable.end()
            if variable[0] == "$$" and self.line.startswith(("(", "{", "[", "'"), self.at):
                raise Unreadable("shells disagree on what follows $$")
        elif (
            following in ("{", "[")
            or self.line.startswith("\\\n", self.at + 1)
            or (following in ("'", '"') and not in_quotes)
        ):
            raise Unreadable(f"it has the expansion ${following.strip()}")
        else:
            word.text, self.at = word.text + "$", self.at + 1
            return
        word.add_expansion(self.line[start : self.at])

    def _until(self, closer: str) -> str:
        start, end = self.at + 1, self.line.find(closer, self.at + 1)
        if end < 0:
            raise Unreadable("a quote is not closed")
        self.at = end + 1
        return self.line[start:end]


def joined(words: Command) -> str:
    return " ".join(word.text for word in words)


def readings_of(words: Command, depth: int = 0) -> Iterator[tuple[str, bool]]:
    """Give each thing that a command might run, as its known text and whether that is all of it."""
    while len(words) > 1 and _ASSIGNMENT.match(words[0].text):
        words = words[1:]
    wraps = bool(_WRAPPER.fullmatch(os.path.basename(words[0].text)))
    if depth > 3 or _ARRAY_ITEM.match(words[0].text) or (wraps and len(words) > _MOST_WRAPPED_WORDS):
        yield "", False
        return
    gains_arguments = False
    for start in range(len(words) if wraps else 1):
        command = words[start:]
        text, is_whole = _known_start(command)
        program = os.path.basename(command[0].text)
        gains_arguments |= program == "xargs"
        is_whole &= not gains_arguments
        yield text, is_whole
        if "/" in command[0].text:
            yield (
                (program + text[len(command[0].text) :], is_whole)
                if command[0].known is None
                else ("", False)
            )
        if _SHELL.fullmatch(program):
            yield from _readings_of_script(command[1:], depth)


def _known_start(words: Command) -> tuple[str, bool]:
    for index, word in enumerate(words):
        if word.known is not None:
            return " ".join([*(each.text for each in words[:index]), word.text[: word.known]]), False
    return joined(words), True


def _readings_of_script(arguments: Command, depth: int) -> Iterator[tuple[str, bool]]:
    script = [word for word in arguments if not word.text.startswith("-")]
    try:
        reads_a_pipe = not script or any(
            re.fullmatch(r"-[a-z]*s[a-z]*|/dev/.*|/proc/.*", w.text) for w in arguments
        )
        if joined(arguments) in ("--version", "--help"):
            return
        if reads_a_pipe or any(word.known is not None for word in script):
            raise Unreadable
        for line in {joined(arguments), *(word.text for word in script)}:
            for words in commands_in(line):
                yield from readings_of(words, depth + 1)
    except Unreadable:
        yield "", False
