"""`stoic doctor --live` against real servers. So small a model passes only some checks by its own wits."""

import json

import pytest

from stoic.doctor.checks import CHECKS
from tests.providers.local import test_wires
from tests.support.command_line import stoic
from tests.support.player import play

pytestmark = pytest.mark.model
ollama = test_wires.ollama

# The checks leave sampling to the server, and room to ramble. A test should be repeatable, and quick.
GREEDY = """
from msgspec.structs import replace
from stoic import providers


class Greedy(providers.{}):
    async def complete(self, request, emit):
        settings = dict(temperature=0, max_tokens=60, num_thread=1)  # More threads spin on a busy machine.
        return await super().complete(replace(request, settings=settings), emit)


model = Greedy("tiny", base_url={!r}, api_key={!r}, window=2048)
"""


def examine(folder, model, *flags):
    (folder / "stoic.toml").write_text(f"[[agents]]\nmodel = {model}")
    done = stoic("doctor", "--live", "agent", "--json", "--seconds", 200, *flags, cwd=folder)
    facts, *findings = json.loads(done.stdout)
    found = {each["subject"]: each for each in findings}
    assert "a window of 2,048 tokens;" in facts["detail"]
    assert all(found[name]["outcome"] != "skip" for name in CHECKS)
    assert (found["stream"]["outcome"], found["image"]["outcome"] == "fail") == ("ok", False)
    assert done.returncode == any(each["outcome"] == "fail" for each in findings)
    return found


async def play_all(folder):
    files = list(folder.iterdir())
    assert len(files) == len(CHECKS)
    for file in files:
        await play(file)


def test_the_local_model(tmp_path, server):
    found = examine(tmp_path, '{ name = "local:tiny", window = 2048 }')
    assert [found[name]["outcome"] for name in ("tool", "typed answer", "cache")] == ["ok"] * 3


async def test_llama_cpps_server(tmp_path, server):
    (tmp_path / "greedy.py").write_text(GREEDY.format("OpenAI", f"{server.url}/v1", server.key))
    found = examine(tmp_path, '"greedy:model"', "--record", "saved")
    assert found["cache"]["outcome"] == "ok" and "image input is not supported" in found["image"]["detail"]
    await play_all(tmp_path / "saved")


async def test_ollama(tmp_path, ollama):
    (tmp_path / "greedy.py").write_text(GREEDY.format("Ollama", ollama, None))
    found = examine(tmp_path, '"greedy:model"', "--record", "saved")
    assert "it called the tool" in found["tool"]["detail"]
    assert found["spent"]["detail"].startswith("$0.0000")
    await play_all(tmp_path / "saved")
