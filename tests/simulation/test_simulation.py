import os
import shlex
import subprocess
import sys
from collections import Counter

import pytest

from tests.simulation.__main__ import main
from tests.simulation.sabotage import SABOTAGE
from tests.simulation.scenario import runs_of, simulate
from tests.simulation.world import WRITE_FAULTS
from tests.support.needs import ROOT

MUST_OCCUR = {
    *WRITE_FAULTS,
    *(f"provider {fault}" for fault in ("overloaded", "refused", "cut", "dropped", "silent", "overflow")),
    *(f"tool {fault}" for fault in ("hangs", "stubborn", "raises", "leaks", "long")),
    *("signal", "urgent signal", "interrupt", "cancel", "stream left", "crash", "freeze", "rival"),
    *(f"reconciler {fault}" for fault in ("hangs", "raises", "drops")),
    *(f"reconciled as {outcome}" for outcome in ("happened", "did_not_happen", "unknown")),
    *("approve", "deny", "answer", "takeover"),
    *("two deciders", "too late"),
    # What shows that they reached the runtime. `Charged` is a lost reply, or a call below.
    *("LeaseLost", "SessionBusy", "StoreError", "ProviderError", "Compacted", "Charged", "Told", "Woken"),
    *(f"ended {how}" for how in ("completed", "suspended", "user_abort", "timeout", "max_turns", "error")),
}


def test_the_invariants_hold_and_every_kind_of_fault_occurs():
    counts = Counter()
    for world in map(simulate, range(150)):
        assert not world.failure(), world.failure()
        counts += world.counts
    assert MUST_OCCUR - counts.keys() == set()


def test_the_invariants_hold_with_each_fault_at_each_write():
    wanted = {"CallStarted", "Parked", "Charged", "Compacted"}
    rich = (each for each in map(simulate, range(1000)) if wanted <= each.counts.keys() and each.writes < 60)
    plain, *forced = runs_of(next(rich).seed, sweep=True)
    assert len(forced) == plain.writes * len(WRITE_FAULTS)
    for world in forced:
        assert not world.failure(), world.failure()
        assert world.counts[world.forced[1]]


def test_a_seed_gives_the_same_run_whatever_ran_before():
    traces = [simulate(seed).trace for seed in range(20)]
    assert [simulate(seed).trace for seed in reversed(range(20))] == traces[::-1]
    assert len(set(map(tuple, traces))) == 20


def test_a_seed_gives_the_same_run_in_another_process(capsys):
    def steps(output):
        return [line for line in output.splitlines() if not line.startswith("Seeds ")]

    arguments = ["--seeds", "20", "--trace"]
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
        ("own-ids", "a decision names what it decides"),
        ("first-stands", "the first decision stands"),
        ("approved-first", "an approved call runs"),
        ("fence", "one writer"),
        ("snapshot", "requests only grow"),
        ("log-first", "log first"),
        ("pairing", "well formed"),
        ("once-only", "at most once"),
        ("reconciling", "exactly once"),
        ("parents-gate", "the gate"),
        ("spending", "spending counts once"),
        ("nested-spending", "a run pays for what it causes"),
    ],
)
def test_a_removed_safeguard_is_caught_and_the_printed_command_shows_it_again(safeguard, rule, capsys):
    with SABOTAGE[safeguard]():
        worlds = map(simulate, range(1000))  # The rarest shows in about one seed of 150.
        world = next((each for each in worlds if f" broke {rule}: " in (each.failure() or "")), None)
    assert world, "No seed noticed."
    complaint, command = world.failure(safeguard).split("\n")
    assert main(shlex.split(command)[3:]) == 1
    assert complaint in capsys.readouterr().out
    assert not simulate(world.seed).failure()
