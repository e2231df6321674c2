import os

import pytest

from stoic import ToolCall
from stoic.governance import Governance
from stoic.governance.governance import Policy
from stoic.governance.rules import Rule, Subject
from stoic.kernel.errors import UsageError
from tests.fuzz.cases import cases, mutated, soup

GLOB = [*"ab**?[]-^\\()|' /é", "[!", "[b-a]", "&&"]
SYNTAX = [*GLOB, "act", "act(", "text=", "=", "\n", ".", "\0", "\ud800"]
WORDS = {
    "text": ["a", "b", "ab", " ", "\n", "(", "é"],
    "path": ["a", "b", "/", "a/", "b/", "../", "./", "."],
    "command": ["a", "a ", "a ", "b ", " ", "'b' ", '"a b" ', "$x ", "A=1 ", "; ", "> ", "./", "sudo "],
}


def verdict(rules, parameter, value, root=None):
    values = {parameter: value}
    return (
        Policy(rules)
        .permission(Subject(ToolCall("", "act", values), values, {parameter: {}}, root=root))
        .verdict
    )


def value_and_rule(rng, parameter):
    """The rule is made from the value, so that it often matches."""
    glob = value = "a" + soup(rng, WORDS[parameter], 5)
    glob = mutated(rng, glob, ["*", "?", "[ab]"]) if rng.random() < 0.5 else glob[: rng.randint(1, 9)] + "*"
    value = rng.choice(
        (value, value + soup(rng, WORDS[parameter], 2), soup(rng, WORDS[parameter], 2) + value)
    )
    return value, f"act({parameter}={glob.strip() or '*'})"


@pytest.mark.filterwarnings("error")
def test_any_text_is_refused_or_is_a_rule_that_can_judge(tmp_path):
    accepted = 0
    for rng in cases(2000):
        parameter = rng.choice(list(WORDS))
        text = rng.choice((soup(rng, SYNTAX, 8), f"act({parameter}={soup(rng, SYNTAX, 6)})"))
        try:
            rules = Governance(deny=[text])
            outcome = verdict(rules, parameter, soup(rng, WORDS[parameter], 4), tmp_path)
        except UsageError as error:
            assert repr(text.strip()) in str(error) or repr(text) in str(error)
        else:
            accepted += 1
            assert outcome in ("allow", "deny"), text
    assert accepted > 500


def test_a_rule_is_cut_into_the_parts_that_it_was_written_from():
    for rng in cases(2000):
        tool, parameter = soup(rng, ["a", "_", "*", "-", "[ab]"], 4), rng.choice((None, "text", "a-b"))
        glob, gap = soup(rng, GLOB, 6).strip() or "*", rng.choice(("", " ", "\n"))
        written = gap.join(["", tool, "(", *([parameter, "="] if parameter else []), glob, ")", ""])
        rule = Rule.parse(written, "deny")
        (condition,) = rule.reader({parameter or "text": {"type": "string"}}, None).conditions()
        assert (rule.tool, condition.parameter) == (tool, parameter or "text"), written
        assert glob in [each.text for each in condition.globs], written


@pytest.mark.parametrize("parameter", WORDS)
def test_a_rule_denies_at_least_what_it_would_allow(parameter, tmp_path):
    allowed = 0
    for rng in cases(1500):
        value, rule = value_and_rule(rng, parameter)
        if verdict(Governance(allow=[rule], default="deny"), parameter, value, tmp_path) == "allow":
            allowed += 1
            assert verdict(Governance(deny=[rule]), parameter, value, tmp_path) == "deny", (rule, value)
    assert allowed > 100


def test_a_path_rule_goes_by_the_file_that_is_really_reached(tmp_path):
    for folder in ("a/a", "b/a"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "a/b").symlink_to(tmp_path / "b")
    (tmp_path / "b/b").symlink_to(tmp_path / "a/a")
    inside = {os.stat(tmp_path / folder).st_ino for folder in ("a", "a/a")}
    allow, deny = Governance(allow=["act(a/*)"], default="deny"), Governance(deny=["act(a/*)"])
    for rng in cases(1500):
        path = soup(rng, ["a/", "b/", "../", "./", "a//"], 6)
        if os.path.exists(reached := f"{tmp_path}/{path}"):
            is_inside = os.stat(reached).st_ino in inside
            assert (verdict(allow, "path", path, tmp_path) == "allow") == is_inside, path
            assert not is_inside or verdict(deny, "path", path, tmp_path) == "deny", path
