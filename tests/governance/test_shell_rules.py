import random
import subprocess

import pytest

from stoic import ToolCall
from stoic.governance import Governance
from stoic.governance.governance import Policy
from stoic.governance.rules import Subject
from tests.support.needs import program


def verdict(rules, line):
    arguments = {"command": line}
    return (
        Policy(rules)
        .permission(Subject(ToolCall("", "shell", arguments), arguments, {"command": {}}))
        .verdict
    )


ALLOW = Governance(allow=["shell(git *)", "shell(grep *)", "shell(> /dev/null)"], default="deny")
DENY = Governance(deny=["shell(rm *)", "shell(git push *)"])


@pytest.mark.parametrize(
    "line",
    [
        "git",
        "git commit -m 'a; b && $(c)'",
        'git commit -m "it\'s > done"',
        "git log | grep fix && git status 2>&1 >/dev/null",
        "git show $(git rev-parse HEAD) # ; rm x",
        "git add *.py \\\n  $HOME",
    ],
)
def test_a_line_of_listed_commands_is_allowed(line):
    assert verdict(ALLOW, line) == "allow"


@pytest.mark.parametrize(
    "line",
    [
        *(f"git status{joint}rm x" for joint in (";", "&&", "||", "|", "&", "\n", " # c\n")),
        *(
            "git $(rm x)",
            "git `rm x`",
            'git "$(rm x)"',
            "git <(rm x)",
            "git ${x:-$(rm x)}",
            'git "$\\\n(rm x)"',
        ),
        *("git log > x", "git log >> x", "git apply < x", "git log &> x", "git log >& x"),
        *("PAGER=evil git log", "gitx", "./git x", "'git x'", "git 'open", "", "git() { rm x; }; git"),
    ],
)
def test_nothing_rides_on_an_allow_rule(line):
    assert verdict(ALLOW, line) == "deny"


@pytest.mark.parametrize(
    "line",
    [
        *("ls; rm x", "rm", "/bin/rm x", "\\rm x", "r''m x", "A=1 rm x", "git   push", "(rm x)", "{ rm x; }"),
        *("sudo -u root rm x", "ls | xargs rm", "find . -exec rm {} ;", "bash -c 'ls; rm x'", "eval rm x"),
        *("echo rm x | sh -s a", "echo rm x | . /dev/stdin", "echo push | xargs git"),
        *("echo push | sudo xargs git", "watch -n 5 git push"),
        *("$X x", "git $X", "/bin/r? x", "{rm,x}", "echo rm x | sh", "if true; then rm x; fi", "echo $((1))"),
        *("for v do rm x; done", "A+=1 rm x", "A[1]=1 rm x", "{'rm',x}", "['r']m x"),
        *("git &>f push", ">&-rm x", "git 12>&1", "git a\\"),
    ],
)
def test_a_deny_rule_matches_what_could_run(line):
    assert verdict(DENY, line) == "deny"


@pytest.mark.parametrize(
    "line",
    [
        "echo rm x",
        "bash --version",
        "rmdir x",
        "git log $X",
        "ls *.py",
        "[ -f x ] && cat x",
        "cat > f <<'E'\nrm $(x)\nE\nls",
        "sh run.sh",
        "make &> log; for v in a; do ls; done 2>&-",
    ],
)
def test_a_deny_rule_leaves_other_lines_alone(line):
    assert verdict(DENY, line) == "allow"


@pytest.mark.parametrize(
    ("rule", "line"),
    [("git commit -m 'wip' *", "git commit -m wip $X"), ("command=A=1 git *", "ls; A=1 git x")],
)
def test_a_deny_rule_may_have_quotes_or_an_assignment(rule, line):
    assert verdict(Governance(deny=[f"shell({rule})"]), line) == "deny"


FRAGMENTS = [
    *[
        "git ",
        "evil ",
        "git ",
        "evil",
        " ",
        " ",
        "x",
        ";",
        "&",
        "|",
        "&&",
        "\n",
        "\t",
        "\r",
        "#",
        " #",
        "\\",
        "\\\n",
    ],
    *[
        "'",
        "'",
        '"',
        '"',
        "`",
        "$",
        "$(",
        ")",
        "(",
        "${",
        "}",
        "{ ",
        "$x",
        "$$",
        "$'",
        "<",
        ">",
        "<<E\n",
        "\nE\n",
    ],
    *["2>&1", "=", "!", "*", "$(evil)", "`evil`", ";evil;", "\nevil\n", "if ", "then ", "fi", ","],
]


@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_no_allowed_line_makes_a_real_shell_run_anything_else(shell, tmp_path):
    executable, rng, work = program(shell), random.Random(shell), tmp_path / "work"
    work.mkdir()
    for name in ("git", "evil"):
        (tmp_path / name).write_text(f"#!/bin/sh\necho {name} >> {tmp_path}/ran\n")
        (tmp_path / name).chmod(0o755)
    rules = Governance(allow=["shell(git *)"], default="deny")
    lines = {"git " + "".join(rng.choices(FRAGMENTS, k=rng.randint(2, 9))) for _ in range(12_000)}
    allowed = [line for line in sorted(lines) if "evil" in line and verdict(rules, line) == "allow"]
    assert len(allowed) > 200
    for line in allowed:
        (tmp_path / "ran").write_text("")
        environment = {"PATH": str(tmp_path)}
        subprocess.run([executable, "-c", line], cwd=work, env=environment, input=b"", capture_output=True)
        assert "evil" not in (tmp_path / "ran").read_text(), line
        assert list(work.iterdir()) == [], line
