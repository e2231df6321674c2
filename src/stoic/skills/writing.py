"""Writes a new skill."""

import os
import re
from pathlib import Path

from stoic._util.secrets import redact
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import encodable
from stoic.skills.finding import find_skills
from stoic.skills.skill import FILE_NAME, LONGEST_DESCRIPTION, read_skill

# The open format's rule, which is stricter than what Stoic reads.
_NAME = re.compile(r"(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*")


class SkillExists(UsageError):
    pass


def write_skill(folder: Path, name: str, description: str, body: str) -> Path:
    """Create `folder/name/SKILL.md`, whole or not at all. Raises `SkillExists` if the name is taken."""
    if not _NAME.fullmatch(name):
        raise UsageError(f"{name!r:.80} cannot name a skill. Use up to 64 of a-z, 0-9 and single hyphens.")
    description = " ".join(description.split())
    if not (0 < len(description) <= LONGEST_DESCRIPTION and body.strip()):
        raise UsageError(f"A skill needs a body, and a description of 1 to {LONGEST_DESCRIPTION} characters.")
    home, draft = folder / name, folder / f".stoic-{os.urandom(6).hex()}" / FILE_NAME
    taken = SkillExists(f"{folder} has a skill {name!r} already. Choose another name.")
    is_listed = any(each.name.lower() == name for each in find_skills([folder]).skills)
    if is_listed or os.path.lexists(home) or os.path.lexists(folder / f"{name}.md"):
        raise taken
    try:
        draft.parent.mkdir(parents=True)
        try:
            draft.write_text(_document(name, description, body), "utf-8")
            read_skill(draft)
            draft.parent.rename(home)  # It fails if another writer's skill has arrived there.
        finally:
            if draft.parent.exists():
                draft.unlink(missing_ok=True)
                draft.parent.rmdir()
    except OSError as error:
        failed = UsageError(f"{home} cannot be written: {error.strerror}.")
        raise (taken if os.path.lexists(home) else failed) from None
    return home / FILE_NAME


def _document(name: str, description: str, body: str) -> str:
    import yaml

    fields = {"name": name, "description": encodable(redact(description))}
    head = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=2**20)
    return encodable(f"---\n{head}---\n\n{redact(body.strip())}\n")
