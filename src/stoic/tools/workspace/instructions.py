"""Gives the model the AGENTS.md of each folder that it enters, once.

A call enters the folder of its `path`, or those of its line's `cd`, and each folder on the way there. The
file in the root is a project's instructions (`skills/library.py`), and is not read here.
"""

import asyncio
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from stoic._util.secrets import redact
from stoic.kernel.messages import encodable
from stoic.tools.context import ToolContext, run_with_a_model
from stoic.tools.notes import PIN, Note, set_note
from stoic.tools.tool import Tool, ToolError, invoker_of
from stoic.tools.workspace.hidden import Hidden
from stoic.tools.workspace.tree import Tree

_FILE_NAME = "agents.md"
_LONGEST = 32_000
_MOST_CDS = 20
_CD = re.compile(
    r"(?:^|[;&|(\n])[ \t]*(?:(?:if|then|elif|else|do|\{)[ \t]+)*cd[ \t]+(?:-[LP-][ \t]+)*"
    r"""(?:"([^"$`]*)"|'([^']*)'|([^\s;&|()<>]+))"""
)


class FolderInstructions:
    """These are the AGENTS.md files below one workspace's root."""

    def __init__(self, root: Path, tree: Callable[[], Tree], read_file: Tool) -> None:
        self._root, self._tree, self._read_file = root, tree, read_file

    async def enter(self, ctx: ToolContext, arguments: dict[str, Any]) -> None:
        """Leave a note of each file that applies to a call, unless the model has it as it is now."""
        if not (run := run_with_a_model(ctx)):
            return
        paths = [arguments["path"]] if "path" in arguments else list(_changes_of_folder(arguments["command"]))
        if not paths or paths == ["."]:
            return
        # Rules know the tool by the name that the agent has given it.
        reads = invoker_of(self._read_file).function
        reader = next((t for t in run.tools.values() if invoker_of(t).function == reads), self._read_file)
        for key, (name, note) in (await asyncio.to_thread(self._news, paths, run.state.pins)).items():
            # Or this would be a way round a rule on reading the file.
            match await run.verdict_on(reader, {"path": name}):
                case "allow":
                    set_note(ctx.scratch, key, note)
                case "ask":
                    set_note(ctx.scratch, key, Note(note.shorter, shorter=note.shorter))

    def _news(self, paths: list[str], pins: dict[str, str]) -> dict[str, tuple[str, Note]]:
        def through(tree: Tree) -> dict[str, tuple[str, Note]]:
            notes = {self._key(name): (name, note) for path in paths for name, note in _notes_for(tree, path)}
            return {
                key: (name, note)
                for key, (name, note) in notes.items()
                if pins.get(PIN + key) not in (note.text, note.shorter)
            }

        # Finding what is hidden takes a walk of the whole workspace, and mostly there is nothing new.
        return through(Tree(self._root, Hidden(self._root, ()))) and through(self._tree())

    def _key(self, name: str) -> str:
        return encodable(redact(str(self._root / name)))


def _changes_of_folder(line: str) -> Iterator[str]:
    path = ""
    for found in _CD.findall(line)[:_MOST_CDS]:
        yield (path := os.path.join(path, "".join(found)))


def _notes_for(tree: Tree, path: str) -> Iterator[tuple[str, Note]]:
    """Give the name and the note of each file that applies to a path, the outermost first."""
    with suppress(ToolError, ValueError), tree.file(path) as real:
        for folder in (each for each in (*reversed(real.parents), real) if tree.root in each.parents):
            name = next((each for each in tree.entries(folder)[0] if each.lower() == _FILE_NAME), None)
            if name and (file := tree.readable(folder / name)):
                shown = tree.name_of(folder / name)
                if note := _note_of(tree, file, shown):
                    yield shown, note


def _note_of(tree: Tree, file: Path, shown: str) -> Note | None:
    about = encodable(redact(f"{shown} has instructions for work in {os.path.dirname(shown)}/"))
    try:
        text = tree.read(file).decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n").strip()
    except (ToolError, OSError, UnicodeDecodeError):
        text = "\0"
    if "\0" in text:
        unreadable = f"{about}, but it cannot be read as UTF-8 text."
        return Note(unreadable, shorter=unreadable)
    pointer = f"{about}. Read it before you go on there."
    whole = f"{about}:\n{redact(text)}" if len(text) <= _LONGEST else pointer
    return Note(whole, shorter=pointer) if text else None
