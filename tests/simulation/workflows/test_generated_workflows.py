import os
import shlex
import subprocess
import sys
from collections import Counter

import pytest

from tests.simulation.__main__ import main
from tests.simulation.scenario import runs_of
from tests.simulation.workflows.programs import FORKS, LEAVES
from tests.simulation.workflows.sabotage import SABOTAGE
from tests.simulation.workflows.scenario import simulate
from tests.simulation.world import WRITE_FAULTS
from tests.support.needs import ROOT

MUST_OCCUR = {
    *WRITE_FAULTS,
    *("signal", "interrupt", "cancel", "crash", "freeze", "rival", "clock jumped", "takeover"),
    *("approve", "deny", "answer", "LeaseLost", "SessionBusy", "StoreError"),
    *("WaitEnded", "Patched", "Raised", "Reconciled", "Charged", "Heard", "raise the budget"),
    *(f"ended {how}" for how in ("completed", "suspended", "user_abort", "timeout", "error")),
}


def test_the_invariants_hold_and_every_kind_of_node_and_fault_occurs():
    counts, kinds = Counter(), set()
    for world in map(simulate, range(150)):
        assert not world.failure(), world.failure()
        counts += world.counts
        kinds |= {world.plan.nodes[line[5]].kind for line in world.trace if line[4:5] == ("entered",)}
    assert MUST_OCCUR - counts.keys() == set()
    assert kinds >= {*LEAVES, *FORKS}


def test_the_invariants_hold_with_each_fault_at_each_write():
    wanted = {"CallStarted", "Parked", "WaitEnded"}
    rich = (each for each in map(simulate, range(1000)) if wanted <= each.counts.keys() and each.writes < 25)
    plain, *forced = runs_of(next(rich).seed, sweep=True, simulate=simulate)
    assert len(forced) == plain.writes * len(WRITE_FAULTS)
    for world in forced:
        assert not world.failure(), world.failure()
        assert world.counts[world.forced[1]]


def test_a_seed_gives_the_same_run_in_another_process(capsys):
    def steps(output):
        return [line for line in output.splitlines() if not line.startswith("Seeds ")]

    arguments = ["--workflows", "--seeds", "20", "--trace"]
    main(arguments)
    there = subprocess.check_output(
        [sys.executable, "-m", "tests.simulation", *arguments],
        cwd=ROOT,
        env=os.environ | {"PYTHONHASHSEED": "7"},
        text=True,
    )
    assert steps(there) == steps(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("safeguard", "rule"),
    [
        ("logged-order", "wakes agree"),
        ("task-order", "wakes agree"),
        ("quiet-parking", "parking is no failure"),
        ("step-once", "at most once"),
        ("step-outcome", "exactly once"),
        ("wake-time", "nothing is stranded"),
        ("due-time", "no timer is early"),
        ("signal-once", "signals arrive once"),
        ("signal-back", "signals arrive once"),
        ("clean-up", "clean-up finishes"),
    ],
)
def test_a_removed_safeguard_is_caught_and_the_printed_command_shows_it_again(safeguard, rule, capsys):
    with SABOTAGE[safeguard]():
        broken = (each for each in map(simulate, range(1000)) if each.failure())
        world = next((each for each in broken if each.loop.violation.rule == rule), None)
    assert world, "No seed noticed."
    complaint, command = world.failure(safeguard).split("\n")
    assert main(shlex.split(command)[3:]) == 1
    assert complaint in capsys.readouterr().out
    assert not simulate(world.seed).failure()
