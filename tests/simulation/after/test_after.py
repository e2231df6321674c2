from collections import Counter

import pytest

from tests.simulation.__main__ import main
from tests.simulation.after.sabotage import SABOTAGE
from tests.simulation.after.scenario import simulate
from tests.simulation.after.witness import HAS_A_CAUSE, HOLDS

MUST_OCCUR = {"deny after", "ask after", "deploy", "crash", "takeover", "HandedOff", "Detached", "Compacted"}


def test_the_rules_hold_under_faults_and_deploys():
    counts = Counter()
    for world in map(simulate, range(40)):
        assert not world.failure(), world.failure()
        counts += world.counts
    assert MUST_OCCUR - counts.keys() == set()


@pytest.mark.parametrize(
    ("safeguard", "rule"),
    [
        ("looking-back", HOLDS),
        ("looking-below", HOLDS),
        ("passing-up", HOLDS),
        ("same-turn", HOLDS),
        ("conditions", HAS_A_CAUSE),
    ],
)
def test_a_removed_safeguard_is_caught(safeguard, rule, capsys):
    with SABOTAGE[safeguard]():
        worlds = map(simulate, range(400))
        world = next((each for each in worlds if f" broke {rule}: " in (each.failure() or "")), None)
    assert world, "No seed noticed."
    assert main(["--after", "--from", str(world.seed), "--seeds", "1", "--without", safeguard]) == 1
    assert rule in capsys.readouterr().out
    assert not simulate(world.seed).failure()
