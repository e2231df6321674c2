import asyncio
import sys

from tests.support.agents import scripted
from tests.support.serving import TOKEN, serving


async def test_schemathesis_finds_no_server_error_and_no_reply_unlike_its_schema(tmp_path):
    (tmp_path / "schemathesis.toml").write_text(
        '[parameters]\n"path.agent" = "agent"\n"path.session" = "s"\n'
    )
    async with serving(scripted(then="Done.")) as api:
        await api("POST /agents/agent/runs", {"goal": "Go", "session": "s", "wait": True})
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{api.url}/openapi.json"),
            *(
                "--header",
                f"Authorization: Bearer {TOKEN}",
                "--checks",
                "not_a_server_error,response_schema_conformance",
            ),
            *("--phases", "fuzzing", "--max-examples", "15", "--seed", "1", "--generation-database", "none"),
            *("--exclude-name", "DELETE /v1/sessions/{session}"),
            cwd=tmp_path,
            stdout=asyncio.subprocess.PIPE,
        )
        output = (await process.communicate())[0].decode()
    assert (process.returncode, "generated" in output) == (0, True), output[-6000:]
