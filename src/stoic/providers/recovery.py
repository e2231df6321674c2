"""Changes a request that the server has refused, when the refusal says what it would take instead.

There are two kinds of change. What is learnt about the server, such as the order of roles that it wants, goes
into the `Target` and holds for every later request. What it refuses of one conversation, such as an image or
a stale signature, goes into `Omissions`. The log keeps everything, so another model still gets it all.
"""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from stoic.kernel.errors import ProviderError
from stoic.kernel.exchange import Request
from stoic.kernel.messages import Image
from stoic.kernel.stream import Emit, Error
from stoic.providers.failures import Failure, Garbled
from stoic.providers.hosted_tools import containers_in
from stoic.providers.vendors import NINE_CHARACTERS
from stoic.providers.wires.wire import SAMPLING, Omissions, Target, images_in, is_typed, withhold

_NEEDS_RESPONSES = r"function tools with reasoning_effort|(only supported in|use) \W?/?v1/responses"
_UNKNOWN = r"unsupported|not (support|permitted|allowed)|unrecognized|unknown|extra_forbidden|deprecated"
_STALE = (
    r"signature|encrypted.content|bound to a different|`(redacted_)?thinking`|thinking.blocks?"
    r"|reasoning content|of type 'reasoning'|required 'reasoning' item|item with id|corrupted thought"
    r"|input\[\d+\]\.id\b"
)
_IMAGE = (
    r"image|\bvision|multi.?modal|media.?type|mime|s3uri|fetch content from|download|mmproj"
    r"|content must be a string"  # Groq's words for an image that is sent to a model of text.
)
_TOO_MANY = r"too (many|much)|many-image|number of (\w+ )?images|image.count| \d+ images?\b|per request"
_TOO_LARGE = r"payload size|total (image|request) size"
_SCHEMA = (
    r"schema|grammar|structured|\bstrict\b|citations|output_?config(?!\.effort)|output_format|text.?format"
    r"|response.?(format|mime)"
)
_LEVEL = r"reasoning|thinking|effort|\bthink\b"
_LEVEL_INSTEAD = {"off": "low", "low": "high", "medium": "high"}
_MOST_SUSPECTS = 6
_IMAGE_NOTICE = "It refused an image, and is told what is left out"

# What a server says, and the trait that this shows it to have.
_TRAITS: tuple[tuple[str, dict[str, Any]], ...] = (
    (
        r"unexpected role|message_order|must alternate|roles? must|expected last role|successive user|prefill"
        r"|must (start|begin|end) with a user|first message must|consecutive|cannot follow|should alternate",
        {"alternates": True},
    ),
    (
        r"length of 9|9 (alphanumeric|char)|length 9"
        r"|(tool_(calls|use)\S*\.id|call.?id|tool.?use.?id)\b.{0,60}(too long|pattern|regular expression)",
        {"call_id": NINE_CHARACTERS},  # Every server takes such an id.
    ),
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
    "streamed_arguments": r"eager_input|fine-grained|invalid beta|stream_?function_?call_?arguments",
    "include": r"encrypted content is not supported",
    "summary": r"reasoning summaries|reasoning\.summary",
    "system": r"(does not support|unsupported role:?) .?system|system \w+ (is |are )?not supported",
    "past_reasoning": rf"(?=.*messages)(?=.*reasoning)(?=.*({_UNKNOWN}))",
}


class Recovery:
    """A recovery tracks the changes that are tried for one request.

    Each is tried once, so they come to an end.
    """

    def __init__(
        self, target: Target, omissions: Omissions, request: Request, *, may_lack_responses: bool
    ) -> None:
        self.target, self.omissions = target, omissions
        self.notices: dict[str, str] = {}
        """The user should hear of these, if the request now succeeds."""
        self.has_sent_schema = False
        """If true, the last try asked the vendor to hold its model to the answer's schema."""
        self._request = request
        self._may_lack_responses = may_lack_responses
        self._tried = [target]
        self._refused_on_chat: Target | None = None
        self._image_trials: Iterator[frozenset[Image]] | None = None

    def adapt(self, failure: Failure) -> bool:
        """Change the request in answer to this failure, and say whether there was anything to change."""
        if isinstance(failure, Garbled):
            return False
        if self.has_sent_schema and _is_about_the_request(failure) and failure.mentions(_SCHEMA):
            self.omissions = replace(self.omissions, schema=True)
            return True
        for target in self._targets(failure):
            if target not in self._tried:
                self._tried.append(target)
                self.target = target
                return True
        omissions = self._without_containers(failure) or self._without_signatures(failure)
        omissions = omissions or self._without_images(failure)
        self.omissions = omissions or self.omissions
        return omissions is not None

    def _targets(self, failure: Failure) -> Iterator[Target]:
        wire = self.target.wire
        is_missing = failure.status in (404, 405, 501) or failure.kind == "not_found"
        if wire == "openai-responses" and self._may_lack_responses and is_missing:
            if self._refused_on_chat:
                yield from self._without_thinking(self._refused_on_chat)
            else:
                yield replace(self.target, wire="openai-chat")
        if not _is_about_the_request(failure):
            return
        if wire == "openai-chat" and failure.mentions(_NEEDS_RESPONSES):
            self._refused_on_chat = self.target
            if self.target.vendor.chooses_wire:
                yield replace(self.target, wire="openai-responses")
            yield from self._without_thinking(self.target)
        else:
            yield from self._with_traits(failure)
            yield from self._without_settings(failure)

    def _without_thinking(self, target: Target) -> Iterator[Target]:
        if not self._request.settings.keys() & {"thinking", "reasoning_effort"}:
            self.notices["level"] = "On Chat Completions this model takes tools only with its thinking off."
            yield replace(target, family=replace(target.family, off="none"), levels={None: "off"})

    def _with_traits(self, failure: Failure) -> Iterator[Target]:
        target, family = self.target, self.target.family
        if self._request.tool_choice == "required" and failure.mentions(r"tool.?choice|forced? tool"):
            yield replace(target, family=replace(family, can_force=False))
        for words, traits in _TRAITS:
            if failure.mentions(words):
                yield replace(target, vendor=replace(target.vendor, **traits))
        for name, words in _OPTIONAL.items():
            if failure.mentions(words):
                yield _refusing(target, name)
        is_assumed = family.is_claude and "max_tokens" not in self._request.settings
        if is_assumed and (most := _output_limit(failure, family.max_output)):
            yield replace(target, family=replace(family, max_output=most))

    def _without_settings(self, failure: Failure) -> Iterator[Target]:
        target, settings = self.target, self._request.settings
        for name in SAMPLING:
            if name in settings and failure.mentions(name) and failure.mentions(_UNKNOWN):
                self.notices[name] = f"It does not take {name}, which is left out."
                yield _refusing(target, name)
        asked = settings.get("thinking")
        if isinstance(asked, str) and failure.mentions(_LEVEL) and not failure.mentions(_STALE):
            # First the nearest level is tried, and then none.
            instead = None if asked in target.levels else _LEVEL_INSTEAD.get(asked)
            given = instead or "its default"
            self.notices["level"] = f"It does not take thinking={asked!r}, so it gets {given}."
            yield replace(target, levels={**target.levels, asked: instead})

    def _without_containers(self, failure: Failure) -> Omissions | None:
        used = frozenset(containers_in(self._request))
        is_about_one = failure.kind in ("invalid_request", "not_found") and failure.mentions("container")
        if not is_about_one or used <= self.omissions.containers:
            return None
        self.notices["container"] = "The container of its earlier code is gone, and its files with it."
        return replace(self.omissions, containers=used)

    def _without_signatures(self, failure: Failure) -> Omissions | None:
        messages, omissions = self._request.messages, self.omissions
        if not (_is_about_the_request(failure) and failure.mentions(_STALE)):
            return None
        if any(message.native for message in messages[omissions.signed_from :]):
            self.notices["signed"] = "It refused earlier signed reasoning, which is left out."
            return replace(omissions, signed_from=len(messages))
        if not omissions.thinking and failure.mentions(r"start with a thinking block|expected `thinking`"):
            self.notices["level"] = "It cannot think in a turn that began without thinking."
            return replace(omissions, thinking=True)
        return None

    def _without_images(self, failure: Failure) -> Omissions | None:
        if not (_is_too_large(failure) or (_is_about_the_request(failure) and failure.mentions(_IMAGE))):
            return None
        if self._image_trials is None:
            before = self.omissions.images
            images = [each for each in _dispensable_images(self._request) if each not in before]
            trials = dict.fromkeys(before.union(each) for each in _suspects(images, failure))
            self._image_trials = iter(trials)
        if not (left_out := next(self._image_trials, None)):
            return None
        self.notices.setdefault("images", f"{_IMAGE_NOTICE}: {failure}")
        return replace(self.omissions, images=left_out)


def without_vision(model: str, request: Request, emit: Emit) -> Request:
    """Treat every image as refused, for a model that cannot see but whose server would not say so."""
    if not (images := frozenset(images_in(request.messages))):
        return request
    if images.difference(_dispensable_images(request)):
        raise ProviderError(
            f"{model} cannot see images, so its answer would be made up. Use a model with vision.",
            "invalid_request",
        )
    if request.memo.get(key := (model, "unseen images")) != images:
        request.memo[key] = images
        emit(Error(f"{model}: {_IMAGE_NOTICE}: this model cannot see images."))
    return replace(request, messages=[withhold(each, images) for each in request.messages])


def _refusing(target: Target, name: str) -> Target:
    vendor = target.vendor
    if name in vendor.refuses:
        return target
    defaults = {key: value for key, value in vendor.defaults.items() if key != name}
    return replace(target, vendor=replace(vendor, refuses=(*vendor.refuses, name), defaults=defaults))


def _dispensable_images(request: Request) -> list[Image]:
    """Give the images, oldest first. A typed answer about one that the model never saw would be made up."""
    messages = request.messages
    needed = images_in(messages[-1:]) if is_typed(request) and messages[-1].role == "user" else []
    newest_first = dict.fromkeys(reversed(images_in(messages)))
    return [each for each in reversed(newest_first) if each not in needed]


def _suspects(images: list[Image], failure: Failure) -> Iterator[list[Image]]:
    """Give the images to leave out in each trial, the fewest first. A refusal seldom says which it means."""
    if not images:
        return
    counts_to_keep = {20, len(images) // 2, 4, 1, 0}
    if _is_too_large(failure):
        largest = max(images, key=lambda image: len(image.data))
        if 2 * len(largest.data) > sum(len(image.data) for image in images):
            yield [largest]
    elif failure.mentions(_TOO_MANY):
        counts_to_keep |= {len(images) - 1, *map(int, re.findall(r"(?<= )\d{1,3}\b", str(failure))[:3])}
    else:
        yield from ([each] for each in reversed(images[-_MOST_SUSPECTS:]))
    for count in sorted(counts_to_keep, reverse=True):
        if count < len(images):
            yield images[: len(images) - count]


def _is_too_large(failure: Failure) -> bool:
    """Say whether the request had too many bytes, which is a matter of images more often than of text."""
    return (failure.status == 413 or failure.mentions(_TOO_LARGE)) and not failure.mentions("token")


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
