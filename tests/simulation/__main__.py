"""python -m tests.simulation --seeds N [--from S]"""

import argparse
import gc
import sys
import time
from collections import Counter
from contextlib import nullcontext

from tests.simulation.sabotage import SABOTAGE
from tests.simulation.scenario import simulate, sweep


def main(arguments=None):
    parser = argparse.ArgumentParser("python -m tests.simulation", description="Run agents under faults.")
    parser.add_argument("--seeds", type=int, default=1000, help="how many seeds to run")
    parser.add_argument("--from", type=int, default=0, dest="first", help="the first seed")
    parser.add_argument("--sweep", action="store_true", help="also try each fault at each write of a seed")
    parser.add_argument("--without", choices=SABOTAGE, help="remove a safeguard, to see that caught")
    parser.add_argument("--trace", action="store_true", help="print each step of a run that fails")
    parser.add_argument("--minutes", type=float, help="start no seed after this long")
    options = parser.parse_args(arguments)
    counts, broken, seeds, runs, began = Counter(), Counter(), 0, 0, time.monotonic()
    with SABOTAGE[options.without]() if options.without else nullcontext():
        for seed in range(options.first, options.first + options.seeds):
            if options.minutes and time.monotonic() - began > options.minutes * 60:
                break
            seeds += 1
            for forced in [None, *(sweep(seed) if options.sweep else ())]:
                world, runs = simulate(seed, forced), runs + 1
                counts.update(world.counts)
                if violation := world.loop.violation:
                    broken[violation.rule] += 1
                    if broken[violation.rule] <= 3:
                        _report(world, seed, forced, options)
    print(", ".join(f"{name} {count:,}" for name, count in sorted(counts.items())))
    print(
        f"{seeds:,} seeds, {runs:,} runs, {time.monotonic() - began:.0f} s: {broken.total():,} failed", end=""
    )
    print("".join(f"; {rule} {count:,}" for rule, count in broken.most_common()))
    return 1 if broken else 0


def _report(world, seed, forced, options):
    if options.trace:
        print(world.plan)
        for now, *what in world.trace:
            print(f"{now:8.3f}", *(str(each)[:300] for each in what))
    where = f", with '{forced[1]}' at write {forced[0]}" if forced else ""
    flags = " --sweep" * options.sweep + (f" --without {options.without}" if options.without else "")
    print(f"Seed {seed}{where} broke {world.loop.violation}")
    print(f"  python -m tests.simulation --seeds 1 --from {seed} --trace{flags}", flush=True)


if __name__ == "__main__":
    gc.freeze()
    gc.set_threshold(20_000)
    sys.exit(main())
