"""How skills enter the context: a catalogue first, and a body when the model or a trigger asks for it.

A loaded skill is pinned, so that it outlives compaction. Nothing can compact a pin, so all of them together
get half of the room that the instructions, tools and goal leave.
"""

import asyncio
import os
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from stoic._util.secrets import redact
from stoic._util.wording import unknown
from stoic.kernel import events as ev
from stoic.kernel.documents import as_read
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import File, encodable
from stoic.kernel.state import State
from stoic.skills.documents import read_bytes, short_lines, with_plain_newlines
from stoic.skills.skill import FILE_NAME, Skill
from stoic.tools import LocalToolset, ToolContext, ToolError, tool
from stoic.tools.context import run_of
from stoic.tools.tool import invoker_of

_NOT_LISTED = ("node_modules", "__pycache__")
_LARGEST_FILE_MB = 20
_PAGE_LINES = 500
_PAGE_CHARACTERS = 30_000
PIN = "skill:"
_MOST_FILES_LISTED = 40
_SHORT_BODY = 1000


def bundled_files(skill: Skill) -> Iterator[str]:
    if not (root := skill.folder):
        return
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(each for each in folders if not each.startswith(".") and each not in _NOT_LISTED)
        for name in sorted(names):
            path = Path(folder, name).relative_to(root).as_posix()
            if path != skill.path.name and _inside(root, path):
                yield path


def read_bundled(skill: Skill, path: str, start: int) -> str | list[str | File]:
    """Give a page of a skill's file or, if it is not text, its place and the file itself."""
    if path == FILE_NAME:  # Also of a flat skill, whose neighbours are not its own.
        file = skill.path
    elif skill.folder and _inside(skill.folder, path):
        file = skill.folder / path
    else:
        raise ToolError(f"{path} is not one of the files of the skill {skill.name}.")
    try:
        data = read_bytes(file, megabytes=_LARGEST_FILE_MB)
        shown = as_read(data, file.name, from_start=start == 1)
    except UsageError as error:
        raise ToolError(f"{path}: {error}") from None
    if isinstance(shown, str) and "\0" not in shown:
        return _page(with_plain_newlines(shown), start)
    place = f"It has {len(data):,} bytes, and other tools find it at {file}"
    if isinstance(shown, File):
        return [f"This is {path}. {place}", shown]
    return f"{path} is not UTF-8 text, so it cannot be shown. {place}"


def _page(text: str, start: int) -> str:
    """Give one page of numbered lines. A long line counts as several, so `start` reaches all of it."""
    if start < 1:
        raise ToolError("start must be 1 or more.")
    lines = [piece for _, piece in short_lines(text.removesuffix("\n"))]
    page: list[str] = []
    size = 0
    for number, line in enumerate(lines[start - 1 :], start):
        if len(page) == _PAGE_LINES or size > _PAGE_CHARACTERS:
            page.append(f"(It has {len(lines)} lines. Go on with start={number}.)")
            break
        page.append(f"{number}\t{line}")
        size += len(page[-1])
    return "\n".join(page) or f"(It has {len(lines)} lines.)"


def _inside(root: Path, path: str) -> bool:
    file = Path(os.path.realpath(root / path))
    return file.is_relative_to(root) and not any(each[0] == "." for each in file.relative_to(root).parts)


def catalogue(skills: Sequence[Skill]) -> str:
    lines = "\n".join(f"- {each.name}: {each.description}" for each in skills)
    return f"Skills. When one fits the task, load it with the tool skill before you start:\n{lines}"


def content_of(skill: Skill, instead_of_body: str = "") -> str:
    sections = [instead_of_body or skill.body]
    if files := list(islice(bundled_files(skill), _MOST_FILES_LISTED + 1)):
        listed = ", ".join(files[:_MOST_FILES_LISTED]) + (", and more" if files[_MOST_FILES_LISTED:] else "")
        sections.append(f"(skill_file reads its files, which are in {skill.folder}: {listed})")
    if skill.missing:
        sections.append(f"(It requires what is not available here: {', '.join(skill.missing)}.)")
    return encodable(redact("\n\n".join(sections)))


def notes_for(
    state: State, budget: int, tools_size: int, skills: Sequence[Skill], triggered: Mapping[str, str]
) -> list[ev.Told | ev.Pinned]:
    """Give the events that follow a new goal. `triggered` has the content of each skill that it names."""
    room = _room(state, budget, tools_size)
    notes: list[ev.Told | ev.Pinned] = []
    pins, known = dict(state.pins), {PIN + each.name for each in skills}
    # Skills that are gone go, and so do the largest if a smaller window could never hold them.
    for key in sorted(pins, key=lambda key: (key in known, -len(pins[key]))):
        if key.startswith(PIN) and (key not in known or _size(pins) > room * 3 // 4):
            del pins[key]
            notes.append(ev.Pinned(key, ""))
    for name, content in triggered.items():
        key, text = PIN + name, _headed(name, content)
        if pins.get(key) == text:
            continue
        if _size(pins | {key: text}) <= room // 2:
            pins[key] = text
            notes += [ev.Told(text, "skill"), ev.Pinned(key, text)]
        else:
            notes.append(ev.Told(f"The skill {name} fits this task. Load it with the tool skill.", "skill"))
    return notes


def toolset_for(skills: Sequence[Skill]) -> LocalToolset:
    has_more_to_read = any(len(each.body) > _SHORT_BODY or any(bundled_files(each)) for each in skills)
    return _toolset(tuple(skills), has_more_to_read)


@lru_cache(maxsize=32)
def _toolset(skills: tuple[Skill, ...], has_more_to_read: bool) -> LocalToolset:
    by_name = {each.name: each for each in skills}

    def find(name: str) -> Skill:
        if name not in by_name:
            raise ToolError(unknown("skill", name[:80], by_name))
        return by_name[name]

    async def skill(ctx: ToolContext, name: str) -> str:
        """Load a skill's instructions."""
        content, host = await asyncio.to_thread(content_of, find(name)), run_of(ctx)
        if not _pinned(host, name, content):
            pointer = f"It is too long to keep in view. Read its {FILE_NAME} with skill_file."
            content = await asyncio.to_thread(content_of, find(name), pointer)
            if not (has_more_to_read and _pinned(host, name, content)):
                raise ToolError(f"This model's window has no room left for the skill {name}.")
        return content

    async def skill_file(ctx: ToolContext, name: str, path: str, start: int = 1) -> str | list[str | File]:
        """Read a file of a loaded skill, from the line `start` on."""
        # Or this would be a way round a rule that denies the skill.
        if PIN + find(name).name not in run_of(ctx).state.pins:
            raise ToolError(f"Load {name} with the tool skill first.")
        return await asyncio.to_thread(read_bundled, by_name[name], path, start)

    loader = tool(skill, idempotent=True, sequential=True)
    invoker_of(loader).is_harmless = invoker_of(loader).is_never_cut = True
    reader = [tool(skill_file, idempotent=True, needs="fs:read")] if has_more_to_read else []
    return LocalToolset([loader, *reader])


def _pinned(host: Any, name: str, content: str) -> bool:
    state, key, text = host.state, PIN + name, _headed(name, content)
    if state.pins.get(key) != text and _size(state.pins | {key: text}) > _room(state, host.token_budget) // 2:
        return False
    host.pin(key, text)
    return True


def _headed(name: str, content: str) -> str:
    return f"The skill {name} is loaded:\n{content}"


def _room(state: State, budget: int, tools_size: int = 0) -> int:
    """Give the bytes left for history. `tools_size` stands in for tools that are not logged yet."""
    fixed = state.fixed_sizes | {"tools": max(tools_size, state.fixed_sizes.get("tools", 0))}
    return state.gauge.size(budget) - sum(fixed.values()) - state.run.goal_size


def _size(pins: Mapping[str, str]) -> int:
    return len(ev.encode(pins))
