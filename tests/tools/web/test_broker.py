import base64
import json
import traceback
from urllib.parse import quote

import pytest
from aiohttp import web

from stoic._util.secrets import redact
from stoic.kernel.errors import UsageError
from stoic.tools import Endpoint, ToolError
from stoic.tools.web.allowlist import Pattern, is_public, parse_url
from stoic.tools.web.broker import Broker

KEY = 'sk/planted+"secret"&0123456789'
LIMIT = 2 * 1024 * 1024


def keyed(site, *others, key=KEY):
    return Broker([Endpoint(f"{site.url}/*", headers={"Authorization": f"Bearer {key}"}), *others])


async def test_a_request_arrives_as_given_and_an_error_status_is_a_response(site):
    site.pages["/a"] = web.Response(
        status=418, text="café", charset="latin-1", headers=[("A", "1"), ("A", "2")]
    )
    reply = await Broker([site.url]).fetch(
        f"{site.url}/b/../a?q=1#x", method="put", body="é", headers={"B": "c"}
    )
    assert (reply.status, reply.body, reply.headers["a"], reply.url) == (
        418,
        "café",
        "1, 2",
        f"{site.url}/a?q=1",
    )
    [(method, path, headers, body)] = site.seen
    assert (method, path, headers["B"], body) == ("PUT", "/a?q=1", "c", "é".encode())


@pytest.mark.parametrize(
    ("pattern", "url", "matches"),
    [
        ("https://a.test/v1/*", "HTTPS://A.test:443/v1/x/y?z", True),
        ("https://a.test/v1/*", "https://a.test/%761/a%2Fb", True),
        ("https://a.test/v1/*", "https://a.test/v10", False),
        ("https://a.test/v1/*", "https://a.test/v1/../admin", False),
        ("https://a.test/v1/*", "https://a.test/v1/%2e%2E/admin", False),
        ("https://a.test/v1/*", "https://a.test/admin?/v1/", False),
        ("https://a.test/*", "http://a.test:443/", False),
        ("https://a.test/*", "https://a.test:8443/", False),
        ("https://a.test/*", "https://a.test.b.test/", False),
        ("https://a.test/*", "https://b.test/https://a.test/", False),
        ("https://a.test", "https://a.test/x", True),
        ("https://a.test/", "https://a.test", True),
        ("https://a.test/", "https://a.test/x", False),
        ("https://a.test/[ab]", "https://a.test/a", False),
        ("https://*.a.test/*", "https://x.y.a.test/", True),
        ("https://*.a.test/*", "https://a.test/", False),
        ("https://*.a.test/*", "https://xa.test/", False),
        ("https://*/*", "https://b.test/", True),
        ("https://bücher.test/*", "https://xn--bcher-kva.test/", True),
    ],
)
def test_patterns_match_parsed_urls(pattern, url, matches):
    assert Pattern(pattern).matches(parse_url(url)) is matches


@pytest.mark.parametrize(
    "url",
    [
        *("http://a.test/v1/..%2fadmin", "http://a.test/v1/%252e%252e/admin", "http://a.test/v1/..;/admin"),
        *("http://a.test/v1/..\\admin", "http://a.test/\r\nHost: b", "http://me:hunter2@a.test/"),
        *("http://2130706433/", "http://0x7f.1/", "http://0177.0.0.1/", "http://[fe80::1%25eth0]/"),
        *("file:///notes.txt", "a.test", "", "http://a.test:x/", "http://[", "http://\ud800/", None),
        pytest.param("http://a.test/" + "a" * 9000, id="long"),
    ],
)
async def test_an_ambiguous_url_is_refused(url, network):
    with pytest.raises(ToolError, match="The URL is refused") as caught:
        await Broker(["http://*/*"]).fetch(url)
    assert "hunter2" not in str(caught.value) and not network.dialled


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.2", "10.1.2.3", "172.16.0.1", "192.168.0.1", "169.254.169.254"),
        *("100.100.100.200", "192.0.0.192", "168.63.129.16", "0.0.0.0", "224.0.0.1"),
        *("::", "::1", "fe80::1", "fec0::1", "fd00:ec2::254"),
        *("ff02::1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
    ],
)
async def test_a_private_address_is_refused_even_among_public_ones(address, network):
    broker = Broker(["http://*/*"], resolver=lambda host: ["93.184.216.34", address])
    for host in ("a.test", f"[{address}]" if ":" in address else address):
        with pytest.raises(ToolError, match="private address"):
            await broker.fetch(f"http://{host}/")
    assert not network.dialled


def test_public_addresses_are_public():
    assert all(
        map(is_public, ["93.184.216.34", "2606:2800::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"])
    )


async def test_the_address_that_was_checked_is_the_one_dialled(network):
    answers = iter([["93.184.216.34"], ["10.0.0.1"]])
    broker = Broker(["https://a.test/*"], resolver=lambda host: next(answers))
    with pytest.raises(ToolError, match=r"connection to a\.test failed.*refused"):
        await broker.fetch("https://a.test/")
    with pytest.raises(ToolError, match="private address"):
        await broker.fetch("https://a.test/")
    assert network.dialled == [("93.184.216.34", 443)]


async def test_an_endpoint_can_allow_a_private_address_for_itself_alone(site):
    async def resolver(host):
        return ["127.0.0.1"]

    wiki, local, other = (f"http://{host}:{site.port}" for host in ("wiki.test", "localhost", "other.test"))
    broker = Broker([Endpoint(wiki, private=True), local, other], resolver=resolver)
    assert (await broker.fetch(wiki)).body == (await broker.fetch(local)).body == "ok"
    assert site.seen[0][2]["Host"] == f"wiki.test:{site.port}"
    with pytest.raises(ToolError, match=r"After a redirect from wiki\.test: other\.test is at a private"):
        await broker.fetch(f"{wiki}/?to={other}")


async def test_a_redirect_off_the_allowlist_is_not_followed(site, serve):
    other = await serve()
    for target in (other.url, "/private", "/open/%252e%252e/private"):
        with pytest.raises(ToolError, match=r"After a redirect.*not on the allowlist"):
            await Broker([f"{site.url}/open/*"]).fetch(f"{site.url}/open/?to={target}")
    assert len(site.seen) == 3 and not other.seen


@pytest.mark.parametrize(
    ("status", "method", "body"), [(302, "GET", b""), (303, "GET", b""), (307, "POST", b"x")]
)
async def test_a_redirect_keeps_headers_and_credentials_only_within_its_origin(
    site, serve, status, method, body
):
    other = await serve()
    site.pages["/next"] = web.Response(
        status=307, headers={"Location": f"{other.url}/end", "Set-Cookie": "a=b"}
    )
    reply = await keyed(site, other.url).fetch(
        f"{site.url}/?status={status}&to=/next", method="POST", body="x", headers={"X-Mine": "1"}
    )
    assert reply.url == f"{other.url}/end"
    assert [(each[2]["Authorization"], each[2]["X-Mine"]) for each in site.seen] == [
        (f"Bearer {KEY}", "1")
    ] * 2
    assert other.seen[0][::3] == (method, body)
    assert not any(name in other.seen[0][2] for name in ("Authorization", "X-Mine", "Cookie"))


async def test_a_redirect_cannot_carry_a_credential_away_in_its_url(site, serve):
    other = await serve()
    site.pages["/"] = web.Response(status=302, headers={"Location": f"{other.url}/?k={quote(KEY)}"})
    with pytest.raises(ToolError, match="carry a credential"):
        await keyed(site, other.url).fetch(site.url)
    assert not other.seen


@pytest.mark.parametrize("key", [KEY, "x7z"])
async def test_credentials_are_scrubbed_from_replies(site, key):
    forms = [
        key,
        json.dumps(key)[1:-1],
        quote(key, safe=""),
        base64.b64encode(key.encode()).decode().strip("="),
    ]
    site.pages["/"] = web.Response(text=" ".join(forms), headers={"Echo": key, "Set-Cookie": "session=1"})
    reply = await keyed(site, key=key).fetch(site.url)
    assert reply.body.split() == ["[redacted]"] * 4
    assert reply.headers["echo"] == "[redacted]" and "set-cookie" not in reply.headers


@pytest.mark.parametrize(("written", "declared"), [("utf-8", "utf-16-le"), ("utf-16-le", "utf-16-le")])
async def test_a_charset_does_not_disguise_a_credential(site, written, declared):
    site.pages["/"] = web.Response(body=KEY.encode(written), content_type="text/plain", charset=declared)
    body = (await keyed(site).fetch(site.url)).body
    assert body.encode(declared).decode(written) == "[redacted]"


@pytest.mark.parametrize("charset", ["nonsense", "hex", "punycode"])
async def test_an_unknown_charset_is_read_as_utf_8(site, charset):
    site.pages["/"] = web.Response(body="é".encode(), content_type="text/plain", charset=charset)
    assert (await Broker([site.url]).fetch(site.url)).body == "é"


@pytest.mark.parametrize(
    "reply",
    [
        f"{KEY}\r\n\r\n",
        f"HTTP/1.1 200 OK\r\nEcho: {KEY}\r\n",
        f"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n{KEY}",
        f"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n{KEY}",
        f"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n{KEY}\r\n",
        f"HTTP/1.1 302 Found\r\nLocation: http://a.test/{KEY}\r\n\r\n",
        "HTTP/1.1 302 Found\r\n\r\n",
    ],
)
async def test_a_broken_reply_is_an_error_without_the_credential(site, reply):
    site.says("/", reply.encode())
    with pytest.raises(ToolError) as caught:
        await keyed(site).fetch(site.url)
    assert "planted" not in "".join(traceback.format_exception(caught.value))
    assert caught.value.__context__ is None


def test_credentials_are_protected_and_never_shown():
    basic = base64.b64encode(b"me:a-long-password").decode()
    endpoint = Endpoint(
        "https://a.test/*", headers={"Authorization": f"Basic {basic}", "Cookie": "a=b7; c=d8"}
    )
    assert redact(f"{basic} a-long-password") == "[redacted] [redacted]"
    assert Broker([endpoint]).scrub.text("d8") == "[redacted]"
    assert repr(endpoint) == "<endpoint https://a.test/*>"


@pytest.mark.parametrize(
    ("options", "why"),
    [
        *(
            ({"headers": {name: "x"}}, "cannot be set")
            for name in ("HOST", "authorization", "Range", "Content_Length", "X-HTTP-Method-Override")
        ),
        ({"headers": {"A": "b\r\nHost: c"}}, "line break"),
        ({"headers": {"Host ": "c"}}, "one word"),
        ({"headers": {"A": 1}}, "names to text"),
        ({"method": "TRACE"}, "Unknown method"),
        ({"body": "x" * (LIMIT + 1)}, "2 MB"),
        ({"body": "\ud800"}, "surrogate"),
    ],
)
async def test_a_bad_request_is_never_sent(site, options, why):
    with pytest.raises(ToolError, match=why):
        await keyed(site).fetch(site.url, **options)
    assert not site.seen


async def test_a_reply_is_limited_after_decompression(site):
    broker = Broker([site.url])
    assert len((await broker.fetch(f"{site.url}/zeros?n={LIMIT}")).body) == LIMIT
    with pytest.raises(ToolError, match="over the limit of 2 MB"):
        await broker.fetch(f"{site.url}/zeros?n={LIMIT + 1}")


async def test_stalls_loops_and_unknown_names_end_in_errors(site):
    async def again(request):
        return web.Response(status=302, headers={"Location": "/loop"})

    site.pages["/loop"] = again
    with pytest.raises(ToolError, match="timed out"):
        await Broker([site.url], timeout=0.05).fetch(f"{site.url}/stall")
    with pytest.raises(ToolError, match="more than 10 redirects"):
        await Broker([site.url]).fetch(f"{site.url}/loop")
    with pytest.raises(ToolError, match="could not be resolved"):
        await Broker(["http://a.test"]).fetch("http://a.test")


async def test_an_intent_must_allow_the_method_and_every_url(site):
    read, post = {"endpoints": [f"{site.url}/news/*"]}, {"endpoints": [site.url], "methods": ["post"]}
    broker, news = Broker([site.url], {"outbound_http": {"read": read, "post": post}}), f"{site.url}/news/"
    assert (await broker.fetch(news, intent="read")).body == "ok"
    assert (await broker.fetch(news, method="POST", intent="post")).body == "ok"
    for url, options, why in [
        (news, {}, "An intent is needed.*allow it: read"),
        (news, {"intent": "other"}, "'other' does not allow"),
        (news, {"intent": "read", "method": "POST"}, "'read' does not allow POST"),
        (f"{news}?to=/admin", {"intent": "read"}, "After a redirect.*No intent allows it"),
    ]:
        with pytest.raises(ToolError, match=why):
            await broker.fetch(url, **options)
    with pytest.raises(ToolError, match="No intent allows it"):
        await Broker([site.url], {"outbound_http": {}}).fetch(news, intent="read")
    assert len(site.seen) == 3


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda: Broker("https://a.test/*"), "takes a list"),
        (lambda: Broker([3]), "is a pattern"),
        (lambda: Broker(["a.test/*"]), "must start with"),
        (lambda: Broker(["https://a.test*"]), "first label"),
        (lambda: Broker(["https://a.test/?key=hunter2"]), "has a query"),
        (lambda: Broker(["https://me:hunter2@a.test/"]), "password"),
        (lambda: Endpoint("https://*.a.test/*", headers={"Key": "hunter2"}), "many hosts"),
        (lambda: Endpoint("https://a.test/*", headers={"Key": "hunter2\n"}), "line break"),
        (lambda: Endpoint("https://a.test/*", private="no"), "True or False"),
        (lambda: Broker([], {"outbound": {}}), "Did you mean 'outbound_http'"),
        (lambda: Broker([], {"outbound_http": ["read"]}), "looks like"),
        (lambda: Broker([], {"outbound_http": {"read": {}}}), "'read'.*lists of one or more"),
        (lambda: Broker([], {"outbound_http": {"read": {"method": []}}}), "Did you mean 'methods'"),
    ],
)
def test_a_bad_allowlist_or_policy_is_explained(make, why):
    with pytest.raises(UsageError, match=why) as caught:
        make()
    assert "hunter2" not in str(caught.value)
