"""Plays what `stoic doctor --live MODEL --record DIR` saved: the check runs again on the same replies."""

import json
import re
from base64 import b64decode

from aiohttp import web
from aiohttp.test_utils import TestServer

from stoic.doctor.checks import MeteredModel
from stoic.doctor.live import is_streamed, run_check
from stoic.providers.presets import resolve
from stoic.providers.vendors import VENDORS

# An id, a signature or an encrypted block.
OPAQUE = re.compile(r"(?=.*\d)[\w+/=.-]{8,}")
PLAIN_VENDORS = {"gemini": "google", "bedrock-converse": "bedrock"}


async def play(file):
    """Fail unless the check ends as it did, and sends back the ids and signatures that it did."""
    case = json.loads(file.read_text("utf-8"))
    doctor, path, sent = case["doctor"], case["exchanges"][-1]["request"]["path"], []
    # Any other path is a refusal that made Stoic change to the case's wire.
    exchanges = [each for each in case["exchanges"] if each["request"]["path"] == path]

    async def answer(request):
        if request.path == "/api/show":  # What Ollama says of a model is not recorded.
            raise web.HTTPNotFound
        sent.append(await request.json())
        # The recording may have been made without retries, so its last reply stands for any further try.
        exchange = exchanges[min(len(sent), len(exchanges)) - 1]
        headers = {"content-type": exchange["content_type"], "retry-after": "0"}
        return web.Response(body=body_of(exchange), status=exchange["status"], headers=headers)

    app = web.Application()
    app.router.add_post("/{path:.*}", answer)
    async with TestServer(app, host="127.0.0.1") as server:
        model = provider_for(case, str(server.make_url("")))
        finding, _ = await run_check(
            doctor["check"], MeteredModel(model, doctor["window"], None, usd=1, seconds=30)
        )
        await model.aclose()
    assert finding.outcome == doctor["outcome"], finding.detail
    assert len(sent) >= len(exchanges), "Some replies were never asked for."
    replies = b""
    for exchange, request in zip(exchanges, sent, strict=False):
        returned = {each for each in opaque(exchange["request"]["body"]) if each.encode() in replies}
        assert returned <= opaque(request), f"These were not sent back: {returned - opaque(request)}"
        replies += body_of(exchange)


def provider_for(case, url):
    known = VENDORS.get(case["vendor"])
    vendor = known.name if known and not known.chooses_wire else PLAIN_VENDORS.get(case["wire"], case["wire"])
    stream = is_streamed(case["exchanges"][-1]["request"])
    return resolve(
        f"{vendor}:{case['doctor']['model']}", base_url=url, api_key="played", retries=1, stream=stream
    )


def body_of(exchange):
    return exchange["body"].encode() if "body" in exchange else b64decode(exchange["body_base64"])


def opaque(value):
    if isinstance(value, dict):
        value = [each for key, each in value.items() if key != "model"]
    if isinstance(value, list):
        return set().union(*map(opaque, value))
    return {value} if isinstance(value, str) and OPAQUE.fullmatch(value) else set()
