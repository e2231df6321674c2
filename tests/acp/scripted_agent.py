"""An ACP agent on the official SDK. Each prompt of a session takes the next list of steps from its script."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from uuid import uuid4

import acp
from acp import schema

OPTIONS = ["allow_always", "allow_once", "reject_always", "reject_once"]


class ScriptedAgent:
    def __init__(self, folder):
        self.folder, self.sessions = Path(folder), {}

    @property
    def settings(self):
        return json.loads((self.folder / "script.json").read_text())

    def note(self, kind, value):
        with open(self.folder / "notes.jsonl", "a") as notes:
            notes.write(json.dumps([kind, value]) + "\n")

    def on_connect(self, client):
        self.client = client

    async def initialize(self, protocol_version, **_):
        offers = {"mcpCapabilities": {"http": self.settings.get("http", True)}}
        offers |= {"sessionCapabilities": {"close": {}}, **self.settings.get("offers", {})}
        return schema.InitializeResponse(protocol_version=protocol_version, agent_capabilities=offers)

    async def new_session(self, cwd, mcp_servers, **_):
        if self.settings.get("needs_login"):
            raise acp.RequestError.auth_required()
        key, server = uuid4().hex, mcp_servers[0] if mcp_servers else None
        self.sessions[key] = {"server": server, "turns": self.settings["turns"]}
        self.note("session", server and server.model_dump())
        return schema.NewSessionResponse(session_id=key)

    async def close_session(self, session_id, **_):
        self.note("closed", session_id)

    async def cancel(self, session_id, **_):
        self.note("cancel", session_id)
        self.sessions[session_id]["work"].cancel()

    async def prompt(self, session_id, prompt, **_):
        session = self.sessions[session_id]
        session["prompt"] = "\n".join(getattr(block, "text", "[image]") for block in prompt)
        self.note("prompt", session["prompt"])
        session["work"] = work = asyncio.create_task(self.take_steps(session_id, session["turns"].pop(0)))
        await asyncio.wait([work])
        stop = "cancelled" if work.cancelled() else work.result()
        counts = {"total_tokens": 17, "input_tokens": 10, "output_tokens": 2, "cached_read_tokens": 5}
        usage = schema.Usage(**counts | self.settings.get("usage", {}))
        return schema.PromptResponse(stop_reason=stop, usage=usage)

    async def take_steps(self, key, steps):
        for name, *arguments in steps:
            if name == "stop":
                return arguments[0]
            await getattr(self, f"do_{name}")(key, *arguments)
        return "end_turn"

    async def do_say(self, key, text, kind="agent_message_chunk"):
        await self.do_report(key, {"sessionUpdate": kind, "content": {"type": "text", "text": text}})

    async def do_report(self, key, update):
        parsed = schema.SessionNotification.model_validate({"sessionId": key, "update": update})
        await self.client.session_update(key, parsed.update)

    async def do_ask(self, key, call, kinds=OPTIONS):
        server = self.sessions[key]["server"]
        call = json.loads(json.dumps(call).replace("SERVER", server.name if server else ""))
        options = [schema.PermissionOption(option_id=f"id-{kind}", name=kind, kind=kind) for kind in kinds]
        answer = await self.client.request_permission(
            session_id=key, tool_call=schema.ToolCallUpdate(**{"toolCallId": "c1", **call}), options=options
        )
        self.note("answer", chosen := getattr(answer.outcome, "option_id", "cancelled").removeprefix("id-"))
        return chosen.startswith("allow")

    async def do_withdraw(self, key, call):
        """Ask, and take the request back once the file "asked" exists."""
        asking = asyncio.create_task(self.do_ask(key, call))
        while not (self.folder / "asked").exists():
            await asyncio.sleep(0.01)
        asking.cancel()

    async def do_call(self, key, name, arguments):
        if not await self.do_ask(key, {"title": f"mcp__SERVER__{name}", "kind": "other"}):
            return
        server = self.sessions[key]["server"]
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
        body = json.dumps(message | {"params": {"name": name, "arguments": arguments}})
        if hasattr(server, "url"):
            from urllib.request import ProxyHandler, Request, build_opener

            request = Request(server.url, body.encode(), {each.name: each.value for each in server.headers})
            answer = await asyncio.to_thread(lambda: build_opener(ProxyHandler({})).open(request).read())
        else:
            env = {each.name: each.value for each in server.env}
            bridge = await asyncio.create_subprocess_exec(
                server.command, *server.args, env=env, stdin=-1, stdout=-1
            )
            bridge.stdin.write(body.encode() + b"\n")
            answer = await bridge.stdout.readline()
            await bridge.communicate(b"")
        self.note("result", json.loads(answer)["result"]["content"][0]["text"])

    async def do_echo(self, key):
        await self.do_call(key, "return_result", {"result": self.sessions[key]["prompt"].split("\n")[0]})

    async def do_variable(self, key, name):
        await self.do_say(key, f"{os.environ.get(name)};")

    async def do_run(self, key, line):
        done = await asyncio.to_thread(subprocess.run, line, shell=True, capture_output=True, text=True)
        self.note("ran", [done.returncode == 0, done.stdout.strip()])

    async def do_wait(self, key):
        self.note("waiting", key)
        await asyncio.Event().wait()

    async def do_child(self, key):
        self.note("start", subprocess.Popen(["sleep", "100"]).pid)

    async def do_freeze(self, key):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        time.sleep(100)

    async def do_crash(self, key, words):
        print(words, file=sys.stderr, flush=True)
        os._exit(3)


if __name__ == "__main__":
    agent = ScriptedAgent(sys.argv[1])
    agent.note("start", os.getpid())
    asyncio.run(acp.run_agent(agent, use_unstable_protocol=True))
