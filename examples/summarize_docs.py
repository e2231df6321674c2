"""Summarises each Markdown file of a folder. Kill it and run it again: it pays only for the rest.

python examples/summarize_docs.py docs --agent local:tiny      # or acp:gemini, openai:gpt-6.1-terra, ...
"""

import argparse
import asyncio
from dataclasses import dataclass
from pathlib import Path

from stoic import Agent, OutputError


@dataclass
class Summary:
    title: str
    one_sentence: str


async def main(folder: Path, model: str) -> None:
    async with Agent(model, name="summariser") as agent:
        for file in sorted(folder.rglob("*.md")):
            document = file.read_text("utf-8-sig", errors="replace")[:12_000]
            try:
                summary = await agent.think(Summary, job=f"docs-{model}").text("Summarise:").display(document)
                print(f"{file}: {summary.title!r}, {summary.one_sentence!r}", flush=True)
            except OutputError as error:
                print(f"{file}: {error}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Summarise each Markdown file of a folder.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--agent", default="local:tiny", help="a model, or an ACP agent such as acp:gemini")
    arguments = parser.parse_args()
    asyncio.run(main(arguments.folder, arguments.agent))
