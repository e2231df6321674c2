"""An app that sends numbered messages to one session, and repeats those that it may not have sent."""

import asyncio
import sys
from pathlib import Path

from stoic import Agent, ToolContext
from stoic.testing import ScriptedModel, call


async def main(store, folder, name, count):
    async def note(ctx: ToolContext, text: str):
        with (folder / "notes").open("a") as notes:
            notes.write(f"{text}\n")
        await asyncio.sleep(0.01)

    def line(request):
        last = request.messages[-1]
        return call("note", text=last.text) if last.role == "user" else "Noted."

    async with Agent(ScriptedModel(then=line), tools=[note], store=store) as agent:
        await agent.resume_all()
        accepted = folder / f"accepted-{name}"
        accepted.touch()
        for number in range(len(accepted.read_text()), count):
            await agent.start(f"{name} {number}", session="s", key=f"{name}-{number}")
            with accepted.open("a") as file:
                file.write(".")
        await (await agent.attach("s", f"{name}-{count - 1}")).result()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], Path(sys.argv[2]), sys.argv[3], int(sys.argv[4])))
