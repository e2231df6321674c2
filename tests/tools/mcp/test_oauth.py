import asyncio
import logging
import stat
import sys
import webbrowser

import pytest

from stoic import StoicError, UsageError, workflow
from stoic._util.secrets import redact
from stoic.config.connections import build_mcp, check_mcp
from stoic.governance import Governance
from stoic.testing import call
from stoic.tools import MCP, ClientCredentials, OAuth
from tests.runtime.test_tracing import spans  # noqa: F401
from tests.support.agents import results, scripted
from tests.tools.mcp.helpers import names, use
from tests.tools.mcp.hosted import SECRET, Hosted, browse, browse_elsewhere

TOML = '[[agents]]\nname = "a"\nmodel = "local"\n[agents.mcp.desk]\nurl = "{}"\n'


@pytest.fixture
async def hosted(monkeypatch):
    monkeypatch.setattr(webbrowser, "open", lambda url: pytest.fail("A browser was opened."))
    async with Hosted() as server:
        yield server


@pytest.fixture
async def desk(hosted):
    async with MCP(hosted.url, name="desk", prefix="") as server:
        await server.login(browse)
        yield server


async def start(*words, cwd=None):
    pipes = dict.fromkeys(("stdin", "stdout"), asyncio.subprocess.PIPE) | {
        "stderr": asyncio.subprocess.STDOUT
    }
    return await asyncio.create_subprocess_exec(sys.executable, *words, cwd=cwd, **pipes)


async def stoic(cwd, *words):
    return (await (await start("-m", "stoic", *words, cwd=cwd)).communicate())[0].decode()


async def test_a_run_that_needs_a_login_says_how_and_is_woken_after_it(hosted):
    async with scripted(call("desk_whoami"), "Done.", tools=[MCP(hosted.url, name="desk")]) as agent:
        with pytest.raises(StoicError, match=f"`stoic mcp login desk`.*`stoic mcp login {hosted.url}`"):
            await agent.run("Go", session="s")
        await MCP(hosted.url).login(browse_elsewhere)
        assert (await agent.wake("s")).status == "completed"
    assert hosted.calls == ["whoami"]


async def test_a_workflow_whose_child_needs_a_login_is_woken_after_it(hosted):
    async with scripted(call("desk_whoami"), "Done.", tools=[MCP(hosted.url, name="desk")]) as agent:

        @workflow(store=":memory:")
        async def flow(flow):
            return (await agent.run("Go")).text

        with pytest.raises(StoicError, match="stoic mcp login desk"):
            await flow.run(session="s")
        await MCP(hosted.url).login(browse)
        assert (await flow.wake("s")).output == "Done."


async def test_a_call_whose_login_has_ended_waits_and_keeps_its_approval(hosted, desk):
    agent = scripted(call("whoami"), "Done.", tools=[desk], governance=Governance(ask=["whoami"]))
    await agent.approve("s", (await agent.run("Go", session="s")).pending[0].id)
    hosted.access.clear()
    hosted.refresh.clear()
    for _ in range(2):
        (pending,) = (await agent.wake("s")).pending
        assert pending.is_stuck and "a new login" in pending.reason and "mcp login desk" in pending.reason
    await MCP(hosted.url).login(browse)
    assert (await agent.wake("s")).status == "completed"
    assert hosted.calls == ["whoami"]


async def test_the_next_login_asks_for_the_scopes_that_a_call_lacked(hosted, desk):
    agent = scripted(call("write"), "Done.", tools=[desk], on_suspend=lambda pending: True)
    assert "more scopes (write)" in (await agent.run("Go", session="s")).pending[0].reason
    await MCP(hosted.url).login(browse)
    assert (await agent.wake("s")).status == "completed"
    assert hosted.calls == ["write"] and [*hosted.access.values()][-1] == "read write"


async def test_processes_that_share_a_login_refresh_it_once(hosted, desk):
    script = (
        "import asyncio, sys, stoic.tools.mcp.link; from stoic.tools import MCP; print(flush=True); input();"
        "print(len(asyncio.run(MCP(sys.argv[1]).tools())))"
    )
    others = [await start("-c", script, hosted.url) for _ in range(2)]
    for each in others:
        await each.stdout.readline()
    hosted.access.clear()
    *said, mine = await asyncio.gather(*(each.communicate(b"\n") for each in others), use(desk, "whoami"))
    assert [each[0] for each in said] == [b"2\n", b"2\n"] and not mine.is_error
    assert hosted.grants == ["authorization_code", "refresh_token"]


async def test_a_token_that_has_expired_is_refreshed_before_it_is_sent(hosted):
    hosted.lifetime = 1
    await MCP(hosted.url).login(browse)
    hosted.lifetime = 3600
    await asyncio.sleep(0.6)
    async with MCP(hosted.url) as restarted:
        assert await names(restarted) == ["whoami", "write"]
    assert hosted.issued[0] not in dict.fromkeys(token for _, token in hosted.seen)


async def test_tokens_are_private_and_reach_no_log(hosted, desk, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    (file,) = (tmp_path / "home" / "mcp-logins").iterdir()
    assert [stat.S_IMODE(each.stat().st_mode) for each in (file, file.parent)] == [0o600, 0o700]
    file.chmod(0o644)
    hosted.access.clear()
    async with scripted(call("whoami"), "Done.", tools=[desk], store=tmp_path / "log" / "a.db") as agent:
        assert results(await agent.run("Go")) == ["You are [redacted]."]
    stored = b"".join(each.read_bytes() for each in (tmp_path / "log").glob("a.db*") if each.is_file())
    ours = "".join(each.getMessage() for each in caplog.records if each.name.startswith("stoic"))
    assert stored and not any(token.encode() in stored + ours.encode() for token in hosted.issued)
    assert {redact(token) for token in hosted.issued} == {"[redacted]"}
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


async def test_a_token_that_a_server_repeats_reaches_no_error_or_trace(hosted, desk, spans):  # noqa: F811
    agent = scripted([call("whoami"), call("whoami", fail=True)], "Done.", tools=[desk])
    assert "[redacted] may not" in results(await agent.run("Go"))[1]
    traced = "".join(span.to_json() for span in spans())
    assert "tools/call" in traced and not any(token in traced for token in hosted.issued)


async def test_an_issuer_that_gives_another_name_is_refused(hosted):
    async with Hosted() as other:
        hosted.named_issuer, other.own_name = other.issuer, f"{other.issuer}/tenant"
        with pytest.raises(StoicError, match="different issuer"):
            await MCP(hosted.url).login(browse)


async def test_stoic_toml_takes_client_credentials_from_the_environment(hosted, tmp_path, monkeypatch):
    table = {"client_id": "nightly", "issuer": hosted.issuer}
    monkeypatch.setenv("DESK_SECRET", SECRET)
    given = {"url": hosted.url, "client_credentials": table | {"client_secret_env": "DESK_SECRET"}}
    check_mcp({"desk": given})
    async with build_mcp({"desk": given}, tmp_path)[0] as server:
        assert await names(server) == ["desk_whoami", "desk_write"]
    with pytest.raises(UsageError, match="Give client_secret_env"):
        check_mcp({"desk": {"url": hosted.url, "client_credentials": table | {"client_secret": SECRET}}})


async def test_a_token_goes_only_to_its_own_url(hosted, desk):
    with pytest.raises(StoicError, match="needs a login"):
        await MCP(f"{hosted.issuer}/other", name="desk").tools()
    assert {token for path, token in hosted.seen if path == "/other"} == {""}


async def test_a_logout_revokes_and_ends_the_login_for_everyone(hosted, desk):
    await desk.tools()
    assert [await MCP(hosted.url).logout() for _ in range(2)] == [True, False]
    assert not hosted.refresh
    assert (await scripted(call("whoami"), tools=[desk]).run("Go")).status == "suspended"


async def test_a_login_that_is_refused_says_so(hosted):
    hosted.agrees = False
    with pytest.raises(StoicError, match=r"OAuth failed.*(denied|declined)"):
        await MCP(hosted.url).login(browse)


async def test_client_credentials_need_no_person_and_no_file(hosted, tmp_path):
    auth = ClientCredentials("nightly", client_secret=SECRET, issuer=hosted.issuer, scopes=["write"])
    async with MCP(hosted.url, auth=auth) as server:
        assert (await use(server, "write")).text == "You are [redacted]."
        hosted.access.clear()
        assert not (await use(server, "write")).is_error
        with pytest.raises(UsageError, match="has no login"):
            await server.login()
    assert hosted.grants == ["client_credentials"] * 2 and SECRET not in repr(auth)
    assert not (tmp_path / "home" / "mcp-logins").exists()


async def test_a_wrong_client_secret_is_reported_and_not_shown(hosted):
    auth = ClientCredentials("nightly", client_secret="a-secret-with-a-slip", issuer=hosted.issuer)
    with pytest.raises(StoicError, match="invalid_client") as caught:
        await MCP(hosted.url, auth=auth).tools()
    assert "slip" not in str(caught.value)


async def test_a_client_secret_goes_only_to_its_issuer(hosted):
    async with Hosted() as other:
        hosted.named_issuer = other.issuer
        auth = ClientCredentials("nightly", client_secret=SECRET, issuer=hosted.issuer)
        async with MCP(hosted.url, auth=auth) as server:
            assert await names(server) and not other.grants


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: OAuth(client_id="a"), "needs issuer"),
        (lambda: OAuth(scopes="read"), "list of strings"),
        (lambda: OAuth(redirect_uri="https://example.com/back"), "on this machine"),
        (lambda: ClientCredentials("a", issuer="https://example.com"), "either a client secret or"),
        (lambda: MCP(["server"], auth=OAuth()), "at a URL"),
        (lambda: MCP("https://example.com", auth=OAuth(), headers={"authorization": "x"}), "no token"),
        (lambda: MCP("https://example.com", auth="token"), "auth takes"),
    ],
)
def test_settings_that_cannot_work_are_refused(make, message):
    with pytest.raises(UsageError, match=message):
        make()


async def test_the_command_line_logs_in_without_a_browser(hosted, tmp_path):
    (tmp_path / "stoic.toml").write_text(TOML.format(hosted.url))
    assert "stoic mcp login desk" in await stoic(tmp_path, "doctor")
    login = await start("-m", "stoic", "mcp", "login", "desk", "--no-browser", cwd=tmp_path)
    await login.stdout.readline()
    address = await browse_elsewhere((await login.stdout.readline()).decode().strip())
    said, _ = await login.communicate(f"oops\n '{address}'\r\n".encode())
    assert b"not this login's address" in said and b"Logged in to desk, which offers 2 tools." in said
    assert "Logged out of desk." in await stoic(tmp_path, "mcp", "logout", "desk")
    assert not hosted.refresh
