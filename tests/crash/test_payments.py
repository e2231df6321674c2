"""PAYMENT_KILLS=200 python -m pytest tests/crash/test_payments.py -s"""

import os
import subprocess
import sys
from collections import Counter

from tests.support.needs import ROOT

KILLS = int(os.environ.get("PAYMENT_KILLS", "20"))


def test_with_a_reconciler_every_payment_is_made_exactly_once_whatever_is_killed(tmp_path):
    command = [sys.executable, "-m", "tests.crash.payer", tmp_path, str(KILLS), "1"]
    status, *results = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()

    orders = [f"{step}.{n}" for step in range(KILLS * 2) for n in range(1 + step % 3)]
    paid = [line.split()[0] for line in (tmp_path / "ledger").read_text().splitlines()]
    assert sorted(paid) == sorted(orders)
    assert (status, sorted(results)) == ("completed", sorted(f"paid {order}" for order in orders))
    kills = Counter((tmp_path / "kills").read_text().split())
    print(f"{len(orders)} payments, and these kills: {dict(kills)}")
    assert kills["before"] + kills["after"] == KILLS
    assert min(kills["before"], kills["after"]) >= KILLS // 5
