"""Holds the allowlist's reading of a URL against urllib's, and the proxy's of a request against h11's.

Only the parsers are called. No name is looked up, and no socket is opened.
"""

import re
from contextlib import suppress
from urllib.parse import urlsplit

import h11
import pytest

from stoic import UsageError
from stoic.tools.isolation.policy import read_hosts
from stoic.tools.isolation.proxy import Refused, parse_request
from stoic.tools.web.allowlist import Pattern, parse_url
from tests.fuzz.cases import cases, mutated

HOSTS = ["site.test", "a.site.test", "SITE.test:8080", "site.test:80", "other.test", "[::1]:8080"]
PATHS = ["", "/", "/open/a", "/open/a?b=c#d", "/open/../shut", "/open/%2e%2e/shut", "/shut", "?b=c"]
IN_A_URL = [*"/\\@:.?#[]%*; \t\0é\u3002\uff0f\ud800", "..", "%2f", "%2e", "0", "99999", "other.test", "xn--"]
HEADERS = ["Accept: */*", "Host: other.test", "Proxy-Authorization: a", "connection: keep-alive", "A: é"]
IN_A_HEAD = [*"/\\@:?#[]% \t\r\n\0\x85\xe9", "\r\n", "\r\n ", "\nHost: other.test", "other.test"]


def url(rng):
    return mutated(rng, f"http://{rng.choice(HOSTS)}{rng.choice(PATHS)}", IN_A_URL)


def test_a_url_that_matches_is_at_that_place_as_it_is_sent():
    pattern, matched = Pattern("http://site.test/open/*"), 0
    for rng in cases(8000):
        try:
            parsed = parse_url(text := url(rng))
        except ValueError:
            continue
        sent = urlsplit(str(parsed))
        assert (sent.hostname, sent.port or 80) == (parsed.raw_host, parsed.port), text
        if pattern.matches(parsed):
            matched += 1
            assert (sent.hostname, sent.port or 80, sent.username) == ("site.test", 80, None), text
            assert sent.path.startswith("/open/") and ".." not in sent.path.split("/"), text
    assert matched > 50


def test_any_text_is_refused_or_is_an_endpoint():
    for rng in cases(3000):
        with suppress(UsageError):
            Pattern(url(rng))
        with suppress(UsageError):
            read_hosts([mutated(rng, rng.choice(HOSTS), IN_A_URL)])


def test_the_proxy_refuses_a_request_or_sends_it_on_for_the_host_that_it_checks():
    forwarded = 0
    for rng in cases(5000):
        host, path = rng.choice(HOSTS), rng.choice(PATHS)
        first = rng.choice((f"GET http://{host}{path}", f"CONNECT {host}")) + " HTTP/1.1"
        head = mutated(rng, "\r\n".join([first, *rng.sample(HEADERS, 3)]), IN_A_HEAD).partition("\r\n\r\n")[0]
        try:
            urls, sent = parse_request(head)
        except Refused as refused:
            assert refused.status == "400 Bad Request"
            continue
        assert len({(each.raw_host, each.port) for each in urls}) == 1, head
        if sent:
            forwarded += 1
            # h11 takes only ASCII in a path, and some clients send more.
            (server := h11.Connection(h11.SERVER)).receive_data(re.sub(rb"[\x80-\xff]", b"a", sent))
            headers = list(server.next_event().headers)
            ours = [(b"host", urls[0].host_port_subcomponent.encode()), (b"connection", b"close")]
            assert headers[:2] == ours and server.trailing_data[0] == b"", head
            assert not any(name.startswith(b"proxy-") for name, _ in headers), head
    assert forwarded > 200


@pytest.mark.parametrize("header", ["A: b\nHost: other.test", "Proxy-A: b\r\n keep-alive", "\nA: b"])
def test_a_header_that_a_server_could_read_as_another_is_refused(header):
    with pytest.raises(Refused):
        parse_request(f"GET http://site.test/ HTTP/1.1\r\n{header}")
