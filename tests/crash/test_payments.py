"""PAYMENT_KILLS=350 python -m pytest tests/crash/test_payments.py -s"""

import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.needs import ROOT
from tests.support.postgres import postgres  # noqa: F401

ASKED = int(os.environ.get("PAYMENT_KILLS", "0"))
# Each kill on PostgreSQL is followed by five seconds of waiting, so many stores share the kills.
KILLS_A_STORE = {"sqlite": 50 if ASKED else 10, "postgresql": 25 if ASKED else 2}


def pay_through_kills(kind, store, folder, kills, seed):
    """Check that each order was paid once, and give the number of them with where the kills fell."""
    command = [sys.executable, "-m", "tests.crash.payer", kind, store, folder, str(kills), str(seed)]
    status, *results = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
    orders = [f"{step}.{n}" for step in range(kills * 3 + 10) for n in range(1 + step % 3)]
    paid = [line.split()[0] for line in (folder / "ledger").read_text().splitlines()]
    assert sorted(paid) == sorted(orders)
    assert (status, sorted(results)) == ("completed", sorted(f"paid {order}" for order in orders))
    return len(orders), (folder / "kills").read_text().split()


@pytest.mark.timeout(300 + 3 * ASKED)
@pytest.mark.parametrize("database", ["sqlite", pytest.param("postgresql", marks=pytest.mark.cluster)])
@pytest.mark.parametrize("kind", ["agent", "workflow", "server"])
def test_with_a_reconciler_every_payment_is_made_exactly_once_whatever_is_killed(
    kind, database, request, tmp_path
):
    kills, jobs = KILLS_A_STORE[database], []
    for seed in range(1, 1 + max(1, ASKED // kills)):
        (folder := tmp_path / str(seed)).mkdir()
        store = folder / "agent.db" if database == "sqlite" else request.getfixturevalue("postgres").fresh()
        jobs.append((kind, store, folder, kills, seed))
    with ThreadPoolExecutor(14) as pool:
        outcomes = list(pool.map(lambda job: pay_through_kills(*job), jobs))
    places = Counter(place for _, each in outcomes for place in each)
    print(f"{kind} on {database}: {sum(count for count, _ in outcomes)} payments, and kills {dict(places)}")
    assert places.total() == kills * len(jobs)
    assert min(places[each] for each in ("before", "after", "reconciling", "anywhere")) >= places.total() // 6
