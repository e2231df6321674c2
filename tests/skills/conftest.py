import pytest


@pytest.fixture
def write(tmp_path):
    def write(path, content):
        file = tmp_path / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    return write


@pytest.fixture
def skill(write, tmp_path):
    """Writes a skill, and gives the folder of skills that it is in."""

    def skill(name, body="Do it well.", *lines, folder="skills"):
        write(
            f"{folder}/{name}/SKILL.md", "\n".join(["---", f"description: On {name}.", *lines, "---", body])
        )
        return tmp_path / folder

    return skill
