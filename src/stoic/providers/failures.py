"""Reads what went wrong from a response, and whether it is worth another try."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from msgspec import DecodeError, json

from stoic.kernel.errors import ErrorKind
from stoic.kernel.wording import shorten

_OVERFLOW = re.compile(
    r"context_length_exceeded|exceed_context_size|prompt (is )?too long|maximum context length"
    r"|exceeds? the (available )?context|range of input length should be|exceeded model token limit"
    r"|input token length too long|input token count.*exceeds|context window exceeds|exceed context limit",
    re.IGNORECASE,
)
_NO_FUNDS = re.compile(
    r"insufficient.(quota|balance)|exceeded_current_quota|billing_error|credit balance"
    r"|spend(ing)?.(cap|limit)",
    re.IGNORECASE,
)
_BAD_KEY = re.compile(r"invalid_api_key|api key not valid|valid api key", re.IGNORECASE)
_BY_STATUS: dict[int, ErrorKind] = {
    401: "auth",
    402: "quota",
    403: "auth",
    404: "not_found",
    408: "connection",
    409: "server_error",
    429: "rate_limit",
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
    "overloaded_error": 529,
    "server_is_overloaded": 529,
    "1002": 429,
    "1004": 401,
    "1008": 402,
    "2013": 400,
}
_TRANSIENT = ("rate_limit", "overloaded", "server_error", "connection")


class Failure(Exception):
    """One try that failed."""

    def __init__(self, detail: str, kind: ErrorKind, status: int | None = None) -> None:
        super().__init__(detail)
        self.kind = kind
        self.status = status
        self.transient = kind in _TRANSIENT
        self.wait: float | None = None


def reported(error: Any, status: int | None = None) -> Failure:
    """The failure that a provider's error object stands for."""
    fields = error if isinstance(error, dict) else {"message": error}
    detail = str(fields.get("message") or fields.get("detail") or fields.get("status_msg") or error)
    if isinstance(metadata := fields.get("metadata"), dict) and metadata.get("raw"):
        detail += f": {metadata['raw']}"
    codes = [str(fields[key]) for key in ("status_code", "code", "type") if fields.get(key)]
    return Failure(detail, _kind(" ".join([*codes, detail]), status or _status_of(codes)), status)


def refused(status: int, headers: Mapping[str, str], body: bytes) -> Failure:
    """The failure that a response other than 200 stands for."""
    failure = reported(_error_in(body) or f"status {status}", status)
    failure.wait = _asked_wait(headers)
    if status == 402 and failure.wait is not None:
        failure.transient = True
    if (advice := headers.get("x-should-retry")) in ("true", "false"):
        failure.transient = advice == "true"
    return failure


def _error_in(body: bytes) -> Any:
    try:
        parsed = json.decode(body)
    except (DecodeError, UnicodeDecodeError):
        return shorten(body.decode(errors="replace"), 2000)
    parsed = parsed[0] if isinstance(parsed, list) and parsed else parsed
    return (parsed.get("error") or parsed) if isinstance(parsed, dict) else parsed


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
    if status != 429 and (status == 413 or _OVERFLOW.search(words)):
        return "context_overflow"
    if _NO_FUNDS.search(words):
        return "quota"
    if _BAD_KEY.search(words):
        return "auth"
    return _BY_STATUS.get(status, "server_error" if status >= 500 else "invalid_request")


def _asked_wait(headers: Mapping[str, str]) -> float | None:
    from email.utils import parsedate_to_datetime

    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return max(0, float(headers[name]) * unit)
    with suppress(KeyError, ValueError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
