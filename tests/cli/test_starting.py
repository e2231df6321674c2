import json

from stoic.testing import call
from tests.support.command_line import stoic
from tests.support.model_server import ModelServer


def test_the_starter_runs_and_is_never_overwritten(tmp_path, monkeypatch):
    with ModelServer(call("add", x=17, y=28), call("send_note", text="45")) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        stoic("init", "new", "--model", "openai:m", cwd=tmp_path)
        assert stoic("doctor", cwd=tmp_path / "new").returncode == 0
        assert stoic("run", "Go", cwd=tmp_path / "new").returncode == 3
    assert server.requests[1]["messages"][-1]["content"] == "45"
    assert "already" in stoic("init", cwd=tmp_path / "new").stderr


def test_the_doctor_names_each_fault(tmp_path, monkeypatch):
    monkeypatch.delenv("DEEPSEEK_API_KEY", raising=False)
    (tmp_path / "not-a-store").write_text("Some text.")
    (tmp_path / "stoic.toml").write_text(
        'store = "not-a-store"\n[[agents]]\nmodel = "deepseek:x"\nmcp.files.command = "no-such-program"\n'
        '[[agents]]\nname = "g"\nguest = "absent.py"'
    )
    done = stoic("doctor", "--json", cwd=tmp_path)
    faults = [each["detail"] for each in json.loads(done.stdout) if not each["is_fine"]]
    assert done.returncode == 1
    for fault, word in zip(
        faults, ["not a database", "DEEPSEEK_API_KEY", "no-such-program", "absent.py"], strict=True
    ):
        assert word in fault


def test_the_doctor_finds_that_metrics_lack_their_extra(tmp_path, monkeypatch):
    (tmp_path / "stoic.toml").write_text('[server]\nmetrics = true\n[[agents]]\nmodel = "local"')
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['prometheus_client'] = None")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    done = stoic("doctor", cwd=tmp_path)
    assert done.returncode == 1 and "Serving metrics needs the 'otel' extra" in done.stdout


def test_the_doctor_warns_of_a_rule_that_names_no_tool(tmp_path):
    (tmp_path / "stoic.toml").write_text(
        '[[agents]]\nmodel = "local"\ntools = ["shell"]\ngovernance.ask = ["bash", "shell(git *)"]'
    )
    assert "none of its tools: bash\n" in stoic("doctor", cwd=tmp_path).stdout


def test_the_doctor_gives_each_models_window_and_price(tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "not-a-real-key")
    with ModelServer() as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.root)
        (tmp_path / "stoic.toml").write_text(
            '[[agents]]\nmodel.profiles.all = ["anthropic:claude-haiku-4-5", "local",'
            f'{{ name = "openai:m", base_url = "{server.url}" }}]'
        )
        known, local, other = stoic("doctor", cwd=tmp_path).stdout.splitlines()[2:5]
    assert known.endswith("a window of 200,000 tokens; $1 in and $5 out for a million tokens")
    assert local.endswith("a window of 8,192 tokens; free")
    assert "(a guess" in other and "its price is unknown" in other
    assert server.requests == []
