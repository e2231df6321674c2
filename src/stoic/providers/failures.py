"""Reads what went wrong from a response, and whether it is worth another try."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from msgspec import DecodeError, json

from stoic._util.wording import shorten
from stoic.kernel.errors import ErrorKind

# Each of these is tried only once something has failed, so none is compiled before then.
_OVERFLOW = (
    # The window.
    r"context.?(length|window|size).?exceeded|exceed_context_size|context (overflow|is full|window exceeds)"
    r"|max(imum)? (context|prompt|input|model|sequence) (length|limit|size)|exceeded model token limit"
    r"|(exceed\w*|(longer|larger|greater) than) [\w' -]{0,40}context(.?(length|window|size|limit|of)|\W*$)"
    # The input.
    r"|(prompt|input|request|input token length) (is |was )?too long|(content|output|text)': string too long"
    r"|(input (tokens?|(text )?length)|total (number of )?tokens).{0,40}exceed|range of input length"
    r"|prompt\b.{0,30}exceeds? (the )?(max|limit)|prompt: length|reduce the length of the (messages|prompt)"
    r"|too many (input tokens|total text bytes|tokens(?!,? (please|per)))"
    r"|`inputs` tokens \+ `max_new_tokens`|current length is.{0,40}while limit is|tokens_limit_reached"
    r"|too large for model with|request payload size exceeds|exceeds the maximum number of tokens"
)
_OVER_A_MINUTES_TOKENS = r"request too large for .{0,200}tokens per min"
_NO_FUNDS = (
    r"insufficient.(quota|balance|credits|funds)|exceeded_current_quota|billing_(error|hard_limit)"
    r"|credit.balance|spend(ing)?.(cap|limit)|api usage limits|usage_limit_(exceeded|reached)"
    r"|used all available credits"
)
_BAD_KEY = r"invalid_api_key|api key not valid|valid api key|incorrect api key|api key expired"
_MODERATION = r"moderation|flagged|content.?(policy|filter)"
_NO_SUCH_MODEL = (
    r"model_not_found|model identifier is invalid|invalid_model|not a valid model|model not (found|exist)"
)
_GARBLED = (
    r"tool_use_failed|output_parse_failed|failed to call a function|tool call validation failed"
    r"|(error parsing|failed to parse|invalid|malformed) (the )?tool.?call|malformed.function.call"
    r"|failed to parse input at pos|invalid sequence as part of tooluse|xml syntax error"
)
_BY_STATUS: dict[int, ErrorKind] = {
    401: "auth",
    402: "quota",
    403: "auth",
    404: "not_found",
    408: "connection",
    409: "server_error",
    424: "server_error",
    429: "rate_limit",
    498: "overloaded",
    503: "overloaded",
    529: "overloaded",
}
# An error inside a 200 has only these names, or one of MiniMax's numbers, in place of a status.
_STATUS_BY_CODE = {
    "invalid_request_error": 400,
    "invalid_prompt": 400,
    "data_residency_mismatch": 400,
    "request_too_large": 413,
    "authentication_error": 401,
    "permission_error": 403,
    "not_found_error": 404,
    "model_not_found": 404,
    "rate_limit_error": 429,
    "rate_limit_exceeded": 429,
    "too_many_requests": 429,
    "RESOURCE_EXHAUSTED": 429,
    "throttlingException": 429,
    "validationException": 400,
    "serviceUnavailableException": 503,
    "service_unavailable": 503,
    "service_unavailable_error": 503,
    "overloaded": 529,
    "overloaded_error": 529,
    "server_is_overloaded": 529,
    "1002": 429,
    "1004": 401,
    "1008": 402,
    "2013": 400,
    "1026": 400,
    "1027": 400,
}
_TRANSIENT = ("rate_limit", "overloaded", "server_error", "connection")

UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)
"""Code that reads a reply raises one of these if a field is missing, or is not what it should be."""


class Failure(Exception):
    """One try at a request has failed."""

    def __init__(self, detail: str, kind: ErrorKind, status: int | None = None) -> None:
        super().__init__(detail)
        self.kind = kind
        self.status = status
        self.transient = kind in _TRANSIENT
        self.wait: float | None = None
        """The server asked for a wait of this many seconds."""
        self.advice = ""
        """The advice says what the user can do, if that is not the usual thing for its kind."""
        self.codes = ""
        """The server gave these names for the error, and for the parameter that it blames."""

    def mentions(self, pattern: str) -> bool:
        return _says(pattern, f"{self.codes} {self}")

    @classmethod
    def of_certificate(cls, error: Exception) -> "Failure":
        failure = cls(f"its certificate is not trusted: {error}", "connection")
        failure.transient = False
        failure.advice = "Add its authority to the system's certificates, or name the file in SSL_CERT_FILE."
        return failure


class Garbled(Failure):
    """The model wrote a call that its server could not read. Only the model can mend that."""

    def __init__(self, detail: str, status: int | None = None) -> None:
        super().__init__(detail, "invalid_request", status)


def reported(error: Any, status: int | None = None) -> Failure:
    """Make the failure that a provider's error object stands for."""
    fields = error if isinstance(error, dict) else {"message": error}
    names = ("message", "Message", "detail", "status_msg")
    detail = str(next(filter(None, map(fields.get, names)), error))
    if isinstance(metadata := fields.get("metadata"), dict) and metadata.get("raw"):
        detail += f": {metadata['raw']}"
    codes = [str(fields[key]) for key in ("status_code", "code", "type", "status") if fields.get(key)]
    if isinstance(details := fields.get("details"), dict) and details.get("error_code"):
        codes.append(str(details["error_code"]))
    words = " ".join([*codes, detail])
    # "messages" shows that the server means a call in the request, not one that the model has just made.
    if _says(_GARBLED, words) and not _says(r"messages[.\[]|tool.call.?id", words):
        return Garbled(f"{detail} {fields.get('failed_generation') or ''}".strip(), status)
    failure = Failure(detail, _kind(words, status or _status_of(codes)), status)
    failure.codes = " ".join([*codes, str(fields.get("param") or "")])
    failure.wait = _wait_in(fields, detail)
    return failure


def refused(status: int, headers: Mapping[str, str], body: bytes) -> Failure:
    """Make the failure that a response other than 200 stands for."""
    failure = reported(_error_in(body) or f"status {status}", status)
    if (wait := _asked_wait(headers)) is not None:
        failure.wait = wait
        failure.transient |= status == 402
    if (advice := headers.get("x-should-retry")) in ("true", "false") and not isinstance(failure, Garbled):
        failure.transient = advice == "true"
    return failure


def _says(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text[:4000], re.IGNORECASE))


def _error_in(body: bytes) -> Any:
    try:
        parsed = json.decode(body)
    except (DecodeError, UnicodeDecodeError):
        return shorten(body.decode(errors="replace"), 2000)
    parsed = parsed[0] if isinstance(parsed, list) and parsed else parsed
    if not isinstance(parsed, dict):
        return parsed
    error = parsed.get("error")
    return {"message": error, **parsed} if error and isinstance(error, str) else error or parsed


def _status_of(codes: list[str]) -> int:
    for code in codes:
        if code in _STATUS_BY_CODE:
            return _STATUS_BY_CODE[code]
        if re.fullmatch(r"[45]\d\d", code):
            return int(code)
        # Responses has many codes for an input that it will not take.
        if "image" in code or "policy" in code:
            return 400
    return 500


def _kind(words: str, status: int) -> ErrorKind:
    # No wait helps a request that is larger than all that a minute allows.
    if status == 413 or _says(_OVER_A_MINUTES_TOKENS if status == 429 else _OVERFLOW, words):
        return "context_overflow"
    if _says(_NO_FUNDS, words):
        return "quota"
    if _says(_BAD_KEY, words):
        return "auth"
    if status == 403 and _says(_MODERATION, words):
        return "invalid_request"
    if status == 400 and _says(_NO_SUCH_MODEL, words):
        return "not_found"
    if status >= 500 and _says(r"overloaded|over capacity", words):
        return "overloaded"
    return _BY_STATUS.get(status, "server_error" if status >= 500 else "invalid_request")


def _wait_in(fields: dict[str, Any], detail: str) -> float | None:
    """Read the wait from an error's body: Google has a field for it, and others say it in words."""
    said = f"{fields.get('details') or ''} {detail}"[:4000]
    amount = r"(\d+(?:\.\d+)?) ?(ms|h|m(?!onth)|s)[a-z]* ?"
    found = re.search(rf"(?:retryDelay': '|(?:try again|retry) (?:in|after) )((?:{amount})+)", said, re.I)
    if not found:
        return None
    units = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
    parts = re.findall(amount, found[1].lower().replace("milli", "m"))
    return sum(float(number) * units[unit] for number, unit in parts)


def _asked_wait(headers: Mapping[str, str]) -> float | None:
    from email.utils import parsedate_to_datetime

    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return max(0, float(headers[name]) * unit)
    with suppress(KeyError, ValueError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
