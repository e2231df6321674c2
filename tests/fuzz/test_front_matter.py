import yaml

from stoic.kernel.errors import UsageError
from stoic.skills.library import write_skill
from stoic.skills.skill import is_triggered, read_skill, split_front_matter
from tests.fuzz.cases import cases, mutated, soup

WORDS = [
    *("a", "Use when", "no", "1.10", "null", "é", "日本", " ", " ", " "),
    *(":", ": ", ",", "#", " #12", " # ", "-", "- ", "[", "]", "{", "}", "'", '"'),
    *("|", ">", "&a ", "*a", "!!int ", "? ", "%", "@", "\\", "---", "..."),
]
FRAGMENTS = [
    *WORDS,
    *(
        "\n",
        "\n",
        "\n  ",
        "\n- ",
        "\n---\n",
        "\r\n",
        "\t",
        "\xa0",
        "\x85",
        "\u2028",
        "\x1b",
        "\ufeff",
        "<<: ",
    ),
    *("name: ", "description: ", "triggers: ", "requires: ", "metadata: ", "programs: ", "Name: "),
    *('"\\ud800"', '"\\UFFFFFFFF"', '"\\0"', "[" * 300),
]
SKILL = """---
name: deploy
description: "Ships it."
triggers: [ship, "go live"]
requires:
  programs: [git]
metadata:
  triggers: a, b
---
Body.
"""


def test_any_file_gives_a_skill_or_says_what_is_wrong(tmp_path):
    file, skills = tmp_path / "deploy.md", 0
    for rng in cases(1000):
        text = rng.choice((mutated(rng, SKILL, FRAGMENTS), f"---\n{soup(rng, FRAGMENTS, 12)}\n---\nBody."))
        file.write_text(text, "utf-8")
        try:
            skill = read_skill(file)
        except UsageError:
            continue
        skills += 1
        assert all(each.encode() for each in (skill.name, skill.description, skill.body)), text
        assert all(is_triggered(skill, trigger) for trigger in skill.triggers), text
    assert skills > 200


def test_what_pyyaml_writes_is_read_back():
    for rng in cases(600):
        fields = {key: soup(rng, WORDS, 8).strip() for key in ("name", "description")}
        fields["triggers"] = [soup(rng, WORDS, 3) for _ in range(2)]
        style = {"width": rng.choice((20, 80)), "default_style": rng.choice((None, None, '"', "'", "|", ">"))}
        head = yaml.safe_dump(fields, allow_unicode=True, **style)
        assert split_front_matter(f"---\n{head}---\nBody.") == (fields, "Body."), head


def test_an_unquoted_description_is_read_as_typed_and_costs_no_other_key():
    for rng in cases(600):
        description = " ".join(f"A{soup(rng, WORDS, 8)}".replace("#", "#1").split())
        lines = rng.sample([f"description: {description}", "name: deploy", "triggers: [a, b]"], 3)
        fields, _ = split_front_matter("\n".join(["---", *lines, "---"]))
        assert fields == {"name": "deploy", "description": description, "triggers": ["a", "b"]}, lines


def test_a_written_skill_is_read_back(tmp_path):
    for number, rng in enumerate(cases(200)):
        description, body = soup(rng, FRAGMENTS[:-1], 8) + "a", f"a{soup(rng, WORDS, 8)}\n---\na"
        skill = read_skill(write_skill(tmp_path / str(number), "deploy", description, body))
        assert (skill.description, skill.body) == (" ".join(description.split()), body)
