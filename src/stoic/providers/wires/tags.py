"""Separates the reasoning that a model writes into its text, between tags, from its answer.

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
    if "</think>" in text:
        # Where the template has put the opening tag in the prompt, the reply has only the closing one.
        before, _, after = text.partition("</think>")
        is_quoted = "<think>" in before or before.endswith(("`", '"', "'")) or before.count("```") % 2
        if not is_quoted and not (re.search(r"\w $", before[-2:]) and re.match(r"[ .,]", after)):
            return before, after.lstrip()
    splitter = TagSplitter()
    (thinking, answer), (more_thinking, more) = splitter.feed(text), splitter.end()
    return thinking + more_thinking, answer + more


def _overlap(text: str, tag: str) -> int:
    return next((size for size in range(len(tag) - 1, 0, -1) if text.endswith(tag[:size])), 0)
