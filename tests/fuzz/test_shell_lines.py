"""Holds Stoic's reading of a line against what a real shell does with it.

The only programs on the shell's PATH are stand-ins. No line can name a file outside its folder, since none
has a slash, a dot or a tilde, and none can run for ever, since none has a `while` or defines a function.
"""

import re
import subprocess
from contextlib import suppress

import pytest

from stoic.governance import Governance
from stoic.governance.shell import Unreadable, commands_in
from tests.fuzz.cases import cases, mutated, soup
from tests.governance.test_shell_rules import verdict
from tests.support.needs import program

GRAMMAR = {
    "LINE": [
        *["COMMAND"] * 12,
        *("LINE; LINE", "LINE && LINE", "LINE | LINE", "LINE\nLINE", "COMMAND & LINE", "COMMAND # LINE"),
        *("(LINE)", "{ LINE; }", "! COMMAND", "if LINE; then LINE; fi", "for v in WORD; do LINE; done"),
        *("for v do LINE; done", "COMMAND <<E\nLINE\nE\nLINE", "COMMAND <<-'E'\nLINE\n\tE\nLINE"),
        *("eval 'LINE'", 'eval "LINE"', "eval LINE", "sh -c 'LINE'", "trap 'LINE' EXIT"),
    ],
    "COMMAND": [*["NAME WORD"] * 3, "NAME WORD WORD", "PREFIX COMMAND", "NAME REDIRECT WORD"],
    "PREFIX": ["A=1", "A+=1", "A[1]=1", "A=WORD", "REDIRECT", "sudo", "command", "exec", "time", "$none"],
    "NAME": [*["git"] * 8, "wipe", "wi''pe", "\\wipe", '"git"', "$name", "{git,push}", "{'wipe',a}"],
    "WORD": [
        *("a", "a", "a", "push", "push", "wipe", "'a; wipe'", '"a\\"; wipe"'),
        *("p\\ush", "pu\\\nsh", "a\\;wipe", "''", "#"),
        *("$none", "$verb", '"${verb}"', "$(LINE)", '"$(LINE)"', "`COMMAND`", "'$(wipe)'", "{push,a}", "*"),
    ],
    "REDIRECT": ["2>&1", ">&2", ">f", "> f", "&>f", "&>>f", ">|f", ">&-", "<<<a", "{v}>f", "12>&1"],
}
FRAGMENTS = [*" \t\n\r;&|()<>{}[]'\"`$\\#!=*,-a٢\xa0", "\\\n", "$(", "${", "wipe", "git ", "push"]
ALLOW = Governance(allow=["shell(git *)"], default="deny")
DENY = Governance(deny=["shell(wipe *)", "shell(git push *)"])


def grown(rng, symbol="LINE", depth=0):
    choices = GRAMMAR[symbol] if depth < 6 else GRAMMAR[symbol][:1]
    return re.sub("|".join(GRAMMAR), lambda found: grown(rng, found[0], depth + 1), rng.choice(choices))


def lines(count):
    made = (mutated(rng, grown(rng), FRAGMENTS) if rng.random() < 0.6 else grown(rng) for rng in cases(count))
    return [line for line in dict.fromkeys(made) if not re.search(r"\([\s\\]*\)", line)]


@pytest.fixture(params=["sh", "bash"])
def run(request, tmp_path):
    """Gives the words of each stand-in that a line ran, and the files that it made."""
    shell, work, log = program(request.param), tmp_path / "work", tmp_path / "log"
    work.mkdir()
    note = f"""IFS='\x1f'; set -- "${{0##*/}}" "$@"; printf '%s\x1e' "$*" >> {log}"""
    for name, script in {"git": note, "wipe": note, "sudo": 'exec "$@"', "sh": f'exec {shell} "$@"'}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    environment = {"PATH": str(tmp_path), "name": "wipe", "verb": "push"}

    def run(line):
        log.write_text("")
        command = [shell, "-c", "--", line, "shell", "a"]
        subprocess.run(command, cwd=work, env=environment, input=b"", capture_output=True, timeout=60)
        made = list(work.iterdir())
        for file in made:
            file.unlink()
        return [each.split("\x1f") for each in log.read_bytes().decode().split("\x1e")[:-1]], made

    return run


def test_a_line_that_an_allow_rule_passes_runs_only_that_program_and_writes_nothing(run):
    passed = [line for line in lines(1500) if verdict(ALLOW, line) == "allow"]
    assert len(passed) > 100
    for line in passed:
        ran, made = run(line)
        assert {words[0] for words in ran} <= {"git"} and not made, line


def test_a_line_that_deny_rules_pass_runs_nothing_that_they_name(run):
    passed = [line for line in lines(2000) if re.search("wipe|push", line) and verdict(DENY, line) == "allow"]
    assert len(passed) > 100
    for line in passed:
        ran, _ = run(line)
        assert not any(words[0] == "wipe" or words[:2] == ["git", "push"] for words in ran), line


def test_words_that_need_no_expanding_are_the_ones_that_the_program_gets(run):
    compared = 0
    for line in lines(1000):
        with suppress(Unreadable):
            commands = commands_in(line)
            is_known = all(word.known is None for words in commands for word in words)
            if is_known and all(words[0].text in ("git", ">", ">|") for words in commands):
                read, (ran, _) = [[word.text for word in words] for words in commands], run(line)
                compared += bool(ran)
                assert all(words in read for words in ran), line
    assert compared > 50


def test_any_text_gets_a_verdict():
    fragments = [*FRAGMENTS, "<<E\n", "\nE\n", "sh -c ", "eval ", "sudo ", "/", "\0", "\ud800", "$(" * 30]
    for rng in cases(3000):
        line = soup(rng, fragments, 12)
        assert verdict(DENY, line) in ("allow", "deny")
        assert verdict(ALLOW, line) == "deny" or "git" in line, line
