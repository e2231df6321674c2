"""`stoic doctor --live`, against a scripted server."""

import json
import socket

import pytest

from stoic.testing import call
from tests.support.command_line import stoic
from tests.support.model_server import ModelServer, Raw, failure, sse
from tests.support.player import play
from tests.support.vendors import server as hosted
from tests.support.vendors.credentials import LOCATION, PROJECT, REGION, key_of

stand_ins, vendors = hosted.stand_ins, hosted.vendors

KEY = "sk-not-a-real-key-0123"
NORTH, SOUTH = call("door_code", door="north"), call("door_code", door="south")
STREAM, TOOL, PARALLEL = ["1, 2, 3"], [NORTH, "It is 7391."], [[NORTH, SOUTH], "7391 and 4826."]
TYPED, IMAGE = [call("return_result", result={"name": "Ada", "age": 36})], ["Green, yellow."]
ABLE = [*STREAM, *TOOL, *PARALLEL, *TYPED, *IMAGE]
CACHED = sse(
    {"choices": [{"index": 0, "delta": {"content": "14"}, "finish_reason": "stop"}]},
    {
        "usage": {
            "prompt_tokens": 1300,
            "completion_tokens": 1,
            "prompt_tokens_details": {"cached_tokens": 1024},
        }
    },
    "[DONE]",
)


@pytest.fixture
def doctor(tmp_path, monkeypatch):
    """Gives the exit code, and each line's mark and text by its subject."""
    monkeypatch.setenv("MY_KEY", KEY)

    def run(url, *flags, name="openai:m", options=""):
        model = f'{{ name = "{name}", base_url = "{url}", api_key_env = "MY_KEY" {options} }}'
        (tmp_path / "stoic.toml").write_text(f'[[agents]]\nname = "helper"\nmodel = {model}')
        done = stoic("doctor", "--live", name, *flags, cwd=tmp_path)
        assert KEY not in done.stdout + done.stderr
        lines = [(line[:4].strip(), *line[6:].split(": ", 1)) for line in done.stdout.splitlines()]
        return done.returncode, {subject: f"{mark} {text}" for mark, subject, text in lines}

    return run


def test_an_able_model_passes_and_its_cost_is_told(doctor):
    with ModelServer(*ABLE, "7", CACHED) as server:
        code, said = doctor(server.url, options=", window = 200_000, price = { input = 2, output = 8 }")
    assert code == 0 and all(text.startswith("ok ") for text in said.values())
    assert said["openai:m"] == "ok a window of 200,000 tokens; $2 in and $8 out for a million tokens"
    assert said["cache"] == "ok 1,024 of 1,300 prompt tokens came from the cache"
    prompt, output = sum(len(body) // 4 for body in server.bodies[:-1]) + 1300, 8 * 7 + 1
    cost = (prompt * 2 + output * 8) / 1e6
    assert said["spent"] == f"ok ${cost:.4f}, for {prompt + output:,} tokens in 9 requests"


def test_what_agents_can_do_without_is_no_failure(doctor):
    script = [*STREAM, *TOOL, NORTH, SOUTH, "7391 and 4826.", *TYPED, "Red, green, yellow or blue."]
    with ModelServer(*script, then="7") as server:
        code, said = doctor(server.url)
    assert code == 0
    assert "a guess" in said["openai:m"] and "price is unknown" in said["openai:m"]
    assert said["parallel calls"] == "no it made one call at a time"
    assert said["image"].startswith("no it did not see") and said["cache"].startswith("no a repeated prompt")
    assert len(server.bodies[-1]) > 4 * 4096  # The smallest prompt that some models cache.


def test_a_lucky_guess_at_a_refused_image_is_no_pass(doctor):
    with ModelServer(*ABLE[:-1], failure(400, "It takes no image."), *IMAGE, then=CACHED) as server:
        _, said = doctor(server.url)
    assert said["image"].startswith("no ") and "It takes no image" in said["image"]


def test_a_failed_check_says_why_and_the_others_go_on(doctor):
    wrong = call("return_result", result={"name": "Ada", "age": 63})
    with ModelServer(
        *STREAM, failure(400, "Tools are off."), *PARALLEL, wrong, *IMAGE, then=CACHED
    ) as server:
        code, said = doctor(server.url)
    assert code == 1
    assert said["tool"].startswith("FAIL") and "Tools are off" in said["tool"]
    assert said["typed answer"].startswith("FAIL") and "63" in said["typed answer"]
    assert said["image"].startswith("ok")


@pytest.mark.parametrize(
    "reply, words, requests",
    [
        (failure(401, f"The key {KEY} is wrong."), "[redacted] is wrong", 1),
        (failure(404, "No such model."), "No such model", 1),
        (failure(429, "Slow down."), "Slow down", 2),
        (failure(429, "Come back later.", {"retry-after": "100"}), "Come back later", 1),
        (Raw([": ping\n\n"], then="stall"), "no answer came in 2 seconds", 1),
    ],
)
def test_a_fault_of_every_check_is_told_once(doctor, reply, words, requests):
    with ModelServer(then=reply) as server:
        code, said = doctor(server.url, "--seconds", 2, options=", retries = 9")
    assert (code, len(server.requests)) == (1, requests)
    assert [subject for subject, text in said.items() if text.startswith("FAIL")] == ["stream"]
    assert words in said["stream"]
    assert said["tool, parallel calls, typed answer, image, cache"] == "skip not tried"


def test_a_dead_server_is_told_once(doctor):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        code, said = doctor(f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
    assert code == 1 and sum("server is running" in text for text in said.values()) == 1


@pytest.mark.parametrize("price, requests, code", [("500, output = 500", 0, 1), ("70, output = 1", 7, 0)])
def test_nothing_is_sent_that_could_pass_the_budget(doctor, price, requests, code):
    with ModelServer(*ABLE) as server:
        found, said = doctor(server.url, "--usd", 0.15, options=f", price = {{ input = {price} }}")
    assert (found, len(server.requests)) == (code, requests)
    assert "past $0.15" in said["cache" if requests else "stream"]


def test_it_needs_no_configuration(tmp_path, monkeypatch):
    with ModelServer(*ABLE, then=CACHED) as server:
        monkeypatch.setenv("DEEPSEEK_BASE_URL", server.url)
        monkeypatch.setenv("DEEPSEEK_API_KEY", KEY)
        done = stoic("doctor", "--live", "deepseek", "--json", cwd=tmp_path)
    assert {each["outcome"] for each in json.loads(done.stdout)} == {"ok"}
    assert json.loads(done.stdout)[0]["subject"] == f"deepseek:{server.requests[0]['model']}"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "flags, message",
    [
        (["--live", "antropic:claude"], "Did you mean 'anthropic'"),
        (["--live", "both"], "Name one: local, openai:m"),
        (["--live", "openai:m"], "Choose one with --agent"),
        (["--live", "acp:gemini"], "its own loop"),
        (["--live", "local", "--record", "saved"], "--record needs"),
        (["--live", "one", "--record", "stoic.toml"], "Cannot write in stoic.toml"),
        (["--live", "one", "--usd", "nan"], "above zero"),
        (["--record", "saved"], "go with --live"),
    ],
)
def test_a_wrong_argument_is_named_before_anything_is_spent(tmp_path, flags, message):
    with ModelServer() as server:
        model = f'name = "openai:m", base_url = "{server.url}"'
        (tmp_path / "stoic.toml").write_text(
            f'[[agents]]\nname = "one"\nmodel = {{ {model} }}\n'
            f'[[agents]]\nname = "both"\nmodel.profiles.only = ["local", {{ {model}, window = 9000 }}]'
        )
        done = stoic("doctor", *flags, cwd=tmp_path)
    assert (done.returncode, server.requests) == (2, []) and message in done.stderr


@pytest.mark.parametrize(
    "model, wire",
    [
        ("openai", "openai-responses"),
        ("anthropic", "anthropic"),
        ("google", "gemini"),
        ("vertex:claude-sonnet-5-5", "anthropic"),
        ("bedrock", "bedrock-converse"),
        ("azure:gpt-6.1-terra", "openai-responses"),
        ("mistral", "openai-chat"),
        ("ollama:qwen3.5", "ollama"),
    ],
)
async def test_a_vendor_takes_every_check_and_its_recording_plays(vendors, tmp_path, model, wire):
    vendors.script(*ABLE, *["7"] * 5)
    done = stoic("doctor", "--live", model, "--record", "saved", "--json", cwd=tmp_path)
    assert {each["subject"] for each in json.loads(done.stdout) if each["outcome"] != "ok"} <= {"cache"}
    files, vendor = sorted((tmp_path / "saved").iterdir()), model.partition(":")[0]
    assert len(files) == 6 and all(file.name.startswith(f"{wire}--{vendor}--") for file in files)
    texts = [file.read_text() for file in files]
    saved = [each["request"]["body"] for text in texts for each in json.loads(text)["exchanges"]]
    assert sorted(saved, key=str) == sorted((each.body for each in vendors.requests), key=str)
    for secret in (key_of(vendor), PROJECT, *vendors.issuer.issued):
        assert secret not in "".join(texts)
    for file in files:
        await play(file)


@pytest.mark.parametrize(
    "model, variables",
    [
        (f'name = "bedrock", region = "{REGION}"', ["AWS_REGION"]),
        (
            f'name = "vertex", project = "{PROJECT}", region = "{LOCATION}"',
            ["GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION"],
        ),
    ],
)
def test_the_file_gives_a_clouds_region_and_project(vendors, tmp_path, monkeypatch, model, variables):
    for variable in variables:
        monkeypatch.setenv(variable, "elsewhere")
    (tmp_path / "stoic.toml").write_text(f"[[agents]]\nmodel = {{ {model} }}")
    vendors.script(*ABLE, *["7"] * 5)
    assert stoic("doctor", "--live", "agent", cwd=tmp_path).returncode == 0


async def test_a_recording_keeps_the_refusal_that_changed_the_wire(vendors, tmp_path):
    vendors.script(*ABLE, *["7"] * 5)
    assert stoic("doctor", "--live", "azure:production", "--record", "saved", cwd=tmp_path).returncode == 0
    file = tmp_path / "saved/openai-responses--azure--production-tool-stream.json"
    assert [each["status"] for each in json.loads(file.read_text())["exchanges"]] == [400, 200, 200]
    assert "Function tools" in vendors.refusals.pop()
    await play(file)


async def test_the_player_sees_a_reply_misread_or_a_signature_lost(doctor, tmp_path):
    with ModelServer(*ABLE, then=CACHED) as server:
        doctor(server.url, "--record", "saved")
    (file,) = (tmp_path / "saved").glob("*-m-tool*")
    text, case = file.read_text(), json.loads(file.read_text())
    case["exchanges"][0]["body"] += ": signature-1234\n\n"
    case["exchanges"][1]["request"]["body"]["signed"] = "signature-1234"
    for changed, message in [
        (text.replace("7391", "7"), "did not answer"),
        (json.dumps(case), "not sent back"),
    ]:
        file.write_text(changed)
        with pytest.raises(AssertionError, match=message):
            await play(file)


def test_a_recording_holds_no_secret(doctor, tmp_path):
    said = f"{KEY} may not use projects/acme-prod/models or arn:aws:iam::123456789012:user"
    with ModelServer(then=failure(403, said)) as server:
        doctor(f"{server.url}?token=in-the-query", "--record", "saved")
        doctor(f"{server.root}/gateway-token/v1", "--record", "saved", name="openai:other")
    text = "".join(file.read_text() for file in (tmp_path / "saved").iterdir())
    assert "[redacted] may not use projects/PROJECT/models" in text and "/HIDDEN/v1/chat/completions" in text
    for secret in (KEY, "acme-prod", "123456789012", "in-the-query", "gateway-token", "127.0.0.1"):
        assert secret not in text
