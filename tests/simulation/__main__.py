"""python -m tests.simulation --from FIRST --seeds COUNT"""

import argparse
import gc
import sys
import time
from collections import Counter
from contextlib import nullcontext

from tests.simulation import sabotage, scenario
from tests.simulation.after import sabotage as after_sabotage
from tests.simulation.after import scenario as after_scenario
from tests.simulation.teams import sabotage as team_sabotage
from tests.simulation.teams import scenario as team_scenario
from tests.simulation.workflows import sabotage as workflow_sabotage
from tests.simulation.workflows import scenario as workflow_scenario
from tests.simulation.world import WRITE_FAULTS

_SEEDS_A_REPORT = 1000
_SABOTAGE = sabotage.SABOTAGE | team_sabotage.SABOTAGE | workflow_sabotage.SABOTAGE | after_sabotage.SABOTAGE


def _options(arguments):
    parser = argparse.ArgumentParser("python -m tests.simulation", description="Run agents under faults.")
    kinds = parser.add_mutually_exclusive_group()
    kinds.add_argument("--teams", action="store_true", help="add handoffs, background calls and kept calls")
    kinds.add_argument("--after", action="store_true", help="give the teams rules that remember")
    kinds.add_argument("--workflows", action="store_true", help="run generated workflows instead")
    parser.add_argument("--from", type=int, default=0, dest="first", help="the first seed")
    parser.add_argument("--seeds", type=int, default=1000, help="how many seeds to run")
    parser.add_argument("--sweep", action="store_true", help="also try each fault at each write of a seed")
    parser.add_argument("--force", nargs=2, metavar=("WRITE", "FAULT"), help="one run of a sweep")
    parser.add_argument("--without", choices=_SABOTAGE, help="remove a safeguard, to see that caught")
    parser.add_argument("--trace", action="store_true", help="print each step")
    options = parser.parse_args(arguments)
    if options.force and not (options.force[0].isdecimal() and options.force[1] in WRITE_FAULTS):
        parser.error(f"--force takes the number of a write, and one of: {', '.join(WRITE_FAULTS)}")
    return options


def _worlds(seed, options):
    kinds = {"workflows": workflow_scenario, "teams": team_scenario, "after": after_scenario}
    simulate = next((each for name, each in kinds.items() if getattr(options, name)), scenario).simulate
    if options.force:
        return [simulate(seed, (int(options.force[0]), options.force[1]))]
    return scenario.runs_of(seed, sweep=options.sweep, simulate=simulate)


def _print_trace(world):
    print(world.plan)
    for now, *what in world.trace:
        print(f"{now:8.3f}", *(str(each)[:300] for each in what))


def main(arguments=None):
    options = _options(arguments)
    seeds = range(options.first, options.first + options.seeds)
    counts, runs, failed = Counter(), 0, 0
    with _SABOTAGE[options.without]() if options.without else nullcontext():
        for seed in seeds:
            for world in _worlds(seed, options):
                counts.update(world.counts)
                runs += 1
                if options.trace:
                    _print_trace(world)
                if failure := world.failure(options.without):
                    failed += 1
                    print(failure, flush=True)
            # A run that was stopped goes on from the seed after its last report.
            if (seed + 1) % _SEEDS_A_REPORT == 0 or seed == seeds[-1]:
                summary = f"{runs:,} runs, {failed:,} failed, {time.process_time():.0f} s of CPU"
                print(f"Seeds {seeds[0]} to {seed}: {summary}", flush=True)
    print(", ".join(f"{name} {count:,}" for name, count in sorted(counts.items())))
    return 1 if failed else 0


if __name__ == "__main__":
    gc.freeze()
    gc.set_threshold(20_000)
    sys.exit(main())
