"""An intent policy: the purposes that a request may declare, and what each one allows."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from stoic._util.wording import shorten, unknown
from stoic.kernel.errors import UsageError
from stoic.tools.tool import ToolError
from stoic.tools.web.urls import Pattern

if TYPE_CHECKING:
    from yarl import URL

# Not TRACE, which gives the credentials back, nor CONNECT, which opens a tunnel.
METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")

_EXAMPLE = "{'endpoints': ['https://example.com/*'], 'methods': ['GET']}"


class Intent:
    def __init__(self, rule: object) -> None:
        if not isinstance(rule, Mapping):
            raise UsageError(f"Give it a table such as {_EXAMPLE}.")
        for key in rule.keys() - {"endpoints", "methods"}:
            raise UsageError(unknown("key", str(key), ["endpoints", "methods"]))
        patterns, methods = rule.get("endpoints"), rule.get("methods", ["GET"])
        if not all(isinstance(each, list | tuple) and each for each in (patterns, methods)):
            raise UsageError(f"'endpoints' and 'methods' are lists of one or more, as in {_EXAMPLE}.")
        self.patterns = [Pattern(each) for each in rule["endpoints"]]
        self.methods = [str(each).upper() for each in methods]
        for method in set(self.methods).difference(METHODS):
            raise UsageError(unknown("method", method, METHODS))

    def allows(self, method: str, url: "URL") -> bool:
        return method in self.methods and any(pattern.matches(url) for pattern in self.patterns)

    def __str__(self) -> str:
        return f"{', '.join(self.methods)} on {', '.join(each.text for each in self.patterns)}"


def read_policy(policy: object) -> dict[str, Intent] | None:
    """None means that no intent is needed, whereas a policy of no intents allows nothing."""
    if policy is None:
        return None
    if not isinstance(policy, Mapping) or not isinstance(policy.get("outbound_http", {}), Mapping):
        raise UsageError(f"An intent_policy looks like {{'outbound_http': {{'read_news': {_EXAMPLE}}}}}.")
    for key in policy.keys() - {"outbound_http"}:
        raise UsageError(unknown("key of intent_policy", str(key), ["outbound_http"]))
    if not policy:
        return None
    intents = {}
    for name, rule in policy["outbound_http"].items():
        try:
            intents[str(name)] = Intent(rule)
        except UsageError as error:
            raise UsageError(f"The intent {name!r}: {error}") from None
    return intents


def check_intent(intents: Mapping[str, Intent], name: str | None, method: str, url: "URL") -> None:
    if isinstance(name, str) and name in intents and intents[name].allows(method, url):
        return
    problem = f"The intent {shorten(str(name), 60)!r} does not allow" if name else "An intent is needed for"
    fitting = [each for each, intent in intents.items() if intent.allows(method, url)]
    fix = f"Intents that allow it: {', '.join(fitting)}." if fitting else "No intent allows it."
    raise ToolError(f"{problem} {method} {url.with_query(None)}. {fix}")
