"""Changes a request that the server has refused, when the refusal says what it would take instead.

There are two kinds of change. What is learnt about the server, such as the order of roles that it wants, goes
into the `Target` and holds for every later request. What it refuses of one conversation, such as an image or
a stale signature, goes into `Omissions`. The log keeps everything, so another model still gets it all.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from stoic.kernel.events import ANSWER
from stoic.kernel.exchange import Request
from stoic.providers.failures import Failure, Garbled
from stoic.providers.vendors import NINE_CHARACTERS
from stoic.providers.wires.wire import SAMPLING, Omissions, Target, images_in

_NEEDS_RESPONSES = r"function tools with reasoning_effort|(only supported in|use) \W?/?v1/responses"
_UNKNOWN = r"unsupported|not (support|permitted|allowed)|unrecognized|unknown|extra_forbidden|deprecated"
_STALE = (
    r"signature|encrypted.content|bound to a different|`(redacted_)?thinking`|thinking.blocks?"
    r"|reasoning content|of type 'reasoning'|required 'reasoning' item|item with id|corrupted thought"
)
_IMAGE = r"image|vision|multi.?modal|media.?type|mime|s3uri|fetch content from|download|mmproj"
_LEVEL = r"reasoning|thinking|effort|\bthink\b"
_MOST_SUSPECTS = 6

# What a server says, and the trait that this shows it to have.
_TRAITS: tuple[tuple[str, dict[str, Any]], ...] = (
    (
        r"unexpected role|message_order|must alternate|roles? must|expected last role|successive user|prefill"
        r"|must (start|begin|end) with a user|first message must|consecutive|cannot follow",
        {"alternates": True},
    ),
    (r"length of 9|9 (alphanumeric|char)|length 9", {"call_id": NINE_CHARACTERS}),
    (r"(missing|must be passed back|required).*reasoning_content", {"always_reasons": True}),
    (r"reasoning_content.*(missing|must be passed back|required)", {"always_reasons": True}),
    (r"missing a thought_signature", {"signs_calls": True}),
    (r"use 'max_completion_tokens'", {"output_limit": "max_completion_tokens"}),
    (
        r"content.{0,80}(null|nonetype|be a string|valid string|expected.{0,10}string)",
        {"empty_content": "text"},
    ),
    (r"content.{0,40}(is empty|not be empty|non-empty)", {"empty_content": "absent"}),
)
# The words that name a field which Stoic can do without.
_OPTIONAL = {
    "stream_options": r"stream_options",
    "cache_control": r"cache_control|cachepoint|prompt caching",
    "include": r"encrypted content is not supported",
    "summary": r"reasoning summaries|reasoning\.summary",
    "system": r"(does not support|unsupported role:?) .?system|system \w+ (is |are )?not supported",
    "past_reasoning": rf"(?=.*messages)(?=.*reasoning)(?=.*({_UNKNOWN}))",
}


class Recovery:
    """The changes that are tried for one request. Each is tried once, so they come to an end."""

    def __init__(
        self, target: Target, omissions: Omissions, request: Request, *, may_lack_responses: bool
    ) -> None:
        self.target, self.omissions = target, omissions
        self.notices: dict[str, str] = {}
        """What the user should hear of, if the request now succeeds."""
        self._request = request
        self._may_lack_responses = may_lack_responses
        self._tried = [target]
        self._without_images: Iterator[Omissions] | None = None

    def adapt(self, failure: Failure) -> bool:
        """Change the request in answer to this failure, and say whether there was anything to change."""
        if isinstance(failure, Garbled):
            return False
        for target in self._targets(failure):
            if target not in self._tried:
                self._tried.append(target)
                self.target = target
                return True
        if _is_about_the_request(failure) and (omissions := self._omit(failure)):
            self.omissions = omissions
            return True
        return False

    def _targets(self, failure: Failure) -> Iterator[Target]:
        target, vendor, settings = self.target, self.target.vendor, self._request.settings
        if (
            target.wire == "openai-responses"
            and self._may_lack_responses
            and failure.status in (404, 405, 501)
        ):
            yield replace(target, wire="openai-chat")
        if not _is_about_the_request(failure):
            return
        if target.wire == "openai-chat" and failure.mentions(_NEEDS_RESPONSES):
            if vendor.chooses_wire:
                yield replace(target, wire="openai-responses")
            if not settings.keys() & {"thinking", "reasoning_effort"}:
                self.notices["level"] = (
                    "On Chat Completions this model takes tools only with its thinking off."
                )
                yield replace(target, family=replace(target.family, off="none"), levels={None: "off"})
            return
        if self._request.tool_choice == "required" and failure.mentions(r"tool.?choice|forced? tool"):
            yield replace(target, family=replace(target.family, can_force=False))
        for words, traits in _TRAITS:
            if failure.mentions(words):
                yield replace(target, vendor=replace(vendor, **traits))
        for name, words in _OPTIONAL.items():
            if name not in vendor.refuses and failure.mentions(words):
                yield replace(target, vendor=replace(vendor, refuses=(*vendor.refuses, name)))
        if "max_tokens" not in settings and (most := _output_limit(failure, target.family.max_output)):
            yield replace(target, family=replace(target.family, max_output=most))
        yield from self._without_settings(failure)

    def _without_settings(self, failure: Failure) -> Iterator[Target]:
        target, vendor, settings = self.target, self.target.vendor, self._request.settings
        for name in SAMPLING:
            is_sent = name in settings and name not in vendor.refuses
            if is_sent and failure.mentions(name) and failure.mentions(_UNKNOWN):
                self.notices[name] = f"It does not take {name}, which is left out."
                yield replace(target, vendor=replace(vendor, refuses=(*vendor.refuses, name)))
        asked = settings.get("thinking")
        if isinstance(asked, str) and failure.mentions(_LEVEL) and not failure.mentions(_STALE):
            current = target.levels.get(asked, asked)
            instead = {"off": "low", "low": "high" if asked == "low" else None, "medium": "high"}.get(
                current or ""
            )
            self.notices["level"] = (
                f"It does not take thinking={asked!r}, so it gets {instead or 'its default'}."
            )
            yield replace(target, levels={**target.levels, asked: instead})

    def _omit(self, failure: Failure) -> Omissions | None:
        messages, omissions = self._request.messages, self.omissions
        if failure.mentions(_STALE):
            if any(message.native for message in messages[omissions.signed_from :]):
                self.notices["signed"] = "It refused earlier signed reasoning, which is left out."
                return replace(omissions, signed_from=len(messages))
            if not omissions.thinking and failure.mentions(
                r"start with a thinking block|expected `thinking`"
            ):
                self.notices["level"] = "It cannot think in a turn that began without thinking."
                return replace(omissions, thinking=True)
        if failure.mentions(_IMAGE):
            self._without_images = self._without_images or self._fewer_images(omissions)
            self.notices.setdefault(
                "images", f"It refused an image, and is told that one is left out: {failure}"
            )
            return next(self._without_images, None)
        return None

    def _fewer_images(self, start: Omissions) -> Iterator[Omissions]:
        """A refusal seldom says which image it means, so as few as possible are left out, by trial."""
        messages = self._request.messages
        # A typed answer about an image that the model never saw would be made up.
        is_typed = any(tool.name == ANSWER for tool in self._request.tools)
        needed = images_in(messages[-1:]) if is_typed and messages[-1].role == "user" else []
        images = [each for each in dict.fromkeys(images_in(messages)) if each not in (*start.images, *needed)]
        trials = [[each] for each in reversed(images[-_MOST_SUSPECTS:])]
        trials += [images[:-kept] for kept in (20, 4, 1) if len(images) > kept + 1]
        for trial in [*trials, *([images] if len(images) > 1 else [])]:
            yield replace(self.omissions, images=start.images | frozenset(trial))


def _is_about_the_request(failure: Failure) -> bool:
    """Local servers report a template's complaint, or an image that they cannot take, as their own error."""
    if failure.kind == "invalid_request":
        return True
    return failure.kind in ("server_error", "not_found") and failure.mentions(
        r"must alternate|role not supported|image input|mmproj|process image|image: unknown format"
    )


def _output_limit(failure: Failure, sent: int | None) -> int | None:
    """Read the model's output limit from a refusal of the one that Stoic assumed."""
    if not (sent and failure.mentions(r"max.?tokens|maximum tokens")):
        return None
    numbers = [int(each) for each in re.findall(r"\b\d{4,6}\b", str(failure))]
    return max((each for each in numbers if each < sent), default=None)
