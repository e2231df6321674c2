import shlex
from collections import Counter

import pytest

from tests.simulation.__main__ import main
from tests.simulation.teams.sabotage import SABOTAGE
from tests.simulation.teams.scenario import simulate
from tests.simulation.world import WRITE_FAULTS

MUST_OCCUR = {
    *WRITE_FAULTS,
    *("signal", "interrupt", "cancel", "crash", "freeze", "rival", "takeover", "approve", "deny", "answer"),
    *("HandedOff", "filter only_goals", "filter last_three", "Detached", "Delivered", "Cancelled", "kept"),
    *("Retried", "Reconciled", "Compacted", "start", "resume", "withdrawn", "reader left"),
    *(f"ended {how}" for how in ("completed", "suspended", "user_abort", "timeout", "max_turns", "error")),
}


def test_the_invariants_hold_and_every_feature_and_fault_occurs():
    counts = Counter()
    for world in map(simulate, range(70)):
        assert not world.failure(), world.failure()
        counts += world.counts
    assert MUST_OCCUR - counts.keys() == set()


def test_the_invariants_hold_with_a_crash_at_each_write():
    wanted = {"HandedOff", "Delivered", "kept"}
    rich = next(
        each for each in map(simulate, range(1000)) if wanted <= each.counts.keys() and each.writes < 50
    )
    for write in range(1, rich.writes + 1):
        world = simulate(rich.seed, (write, "crash after"))
        assert not world.failure(), world.failure()
        assert world.counts["crash after"]


def test_a_seed_gives_the_same_run_whatever_ran_before():
    traces = [simulate(seed).trace for seed in range(8)]
    assert [simulate(seed).trace for seed in reversed(range(8))] == traces[::-1]


@pytest.mark.parametrize(
    ("safeguard", "rule"),
    [
        ("makers-gate", "each agent's own gate"),
        ("receiver-wakes", "the receiver speaks"),
        ("receiver-stays", "the receiver speaks"),
        ("filter", "a filter holds"),
        ("outlasting", "a run outlasts its calls"),
        ("delivery", "later results arrive once"),
        ("one-delivery", "later results arrive once"),
        ("receipt", "well formed"),
        ("keeping", "a kept call keeps its id"),
        ("kept-runs", "an approved call runs"),
        ("retry-count", "retries are bounded"),
        ("ending", "a tool ends the run"),
        ("queue-order", "goals run once, in order"),
    ],
)
def test_a_removed_safeguard_is_caught_and_the_printed_command_shows_it_again(safeguard, rule, capsys):
    with SABOTAGE[safeguard]():
        worlds = map(simulate, range(200))
        world = next((each for each in worlds if f" broke {rule}: " in (each.failure() or "")), None)
    assert world, "No seed noticed."
    complaint, command = world.failure(safeguard).split("\n")
    assert main(shlex.split(command)[3:]) == 1
    assert complaint in capsys.readouterr().out
    assert not simulate(world.seed).failure()
