"""Finds the reasoning and the calls that a model writes into its text, where no server has parsed them.

Only reasoning that opens a reply counts. A tag further on may be what the answer is about.
"""

import re

_CLOSING = {
    **{f"<{name}>": f"</{name}>" for name in ("think", "thinking", "thought", "reasoning", "seed:think")},
    "<mm:think>": "</mm:think>",
    "[THINK]": "[/THINK]",
    "◁think▷": "◁/think▷",
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|START_THINKING|>": "<|END_THINKING|>",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis<|message|>": "<|end|><|start|>assistant<|channel|>final<|message|>",
}
_CALL_OPENING = (
    r"<(\w+:)?tool_call>|<function=|<function_calls>|<invoke name=|\[TOOL_CALLS\]|<\|python_tag\|>|<｜DSML｜"
    r"|<[|｜]tool.calls?(.(section.)?(begin|start))?[|｜]?>|<\|channel\|>commentary to="
)


class TagSplitter:
    """Takes a reply's text in pieces, which may cut a tag anywhere."""

    def __init__(self) -> None:
        self.is_in_answer = False
        self._closing = ""
        self._held = ""
        self._has_reasoned = False

    def feed(self, piece: str) -> tuple[str, str]:
        """Give the reasoning and the answer that are certain now."""
        thinking, text = "", self._held + piece
        self._held = ""
        while not self.is_in_answer:
            if self._closing:
                inside, closed, rest = text.partition(self._closing)
                if not closed:
                    cut = len(text) - _overlap(text, self._closing)
                    self._held = text[cut:]
                    return thinking + text[:cut], ""
                thinking, text, self._closing = thinking + inside, rest, ""
            start = text.lstrip()
            text = start if self._has_reasoned else text
            if opening := next((tag for tag in _CLOSING if start.startswith(tag)), None):
                text, self._closing, self._has_reasoned = start[len(opening) :], _CLOSING[opening], True
            elif any(tag.startswith(start) for tag in _CLOSING):
                self._held = text
                return thinking, ""
            else:
                self.is_in_answer = True
        return thinking, text

    def end(self) -> tuple[str, str]:
        """Give what was held back in case it began a tag."""
        held, self._held = self._held, ""
        return (held, "") if self._closing else ("", held)


def split_reasoning(text: str) -> tuple[str, str]:
    """Give the reasoning and the answer of a whole reply."""
    splitter = TagSplitter()
    thinking, answer = splitter.feed(text)
    held_thinking, held_answer = splitter.end()
    if len(answer + held_answer) < len(text):
        return thinking + held_thinking, answer + held_answer
    # Where the template has put the opening tag in the prompt, the reply has only the closing one.
    before, closing, after = text.partition("</think>")
    if closing and "<think>" not in before and not _is_mentioned(before, after):
        return before, after.lstrip()
    return "", text


def call_written_in(text: str) -> str:
    """Give the text from where a call's markup begins, unless it is only being talked about."""
    if found := re.search(_CALL_OPENING, text):
        before, after = text[: found.start()], text[found.end() :]
        is_a_word = before.endswith(tuple(" \"'(*")) and not after.lstrip().startswith(("{", "<", "["))
        if not (is_a_word or _is_code(before)):
            return text[found.start() :]
    return ""


def _is_mentioned(before: str, after: str) -> bool:
    """Say whether the tag between these texts is quoted, or is a word of a sentence."""
    is_quoted = before[-1:] + after[:1] in ('""', "''", "()", "[]", "**", "“”")
    is_in_sentence = re.fullmatch(r"[^.!?\s] ", before[-2:]) and not re.match(r"\n\s*\S", after)
    return bool(is_quoted or is_in_sentence or _is_code(before))


def _is_code(before: str) -> bool:
    """Say whether what follows this text is inside Markdown's backticks."""
    return bool(before.count("```") % 2 or before.rpartition("\n")[2].count("`") % 2)


def _overlap(text: str, tag: str) -> int:
    return next((size for size in range(len(tag) - 1, 0, -1) if text.endswith(tag[:size])), 0)
