import json

from stoic import Usage
from stoic.providers import Reply
from tests.support.agents import scripted
from tests.support.command_line import stoic


def test_usage_is_reported_as_a_table_and_as_json(tmp_path):
    def usage(*options):
        return stoic("usage", "--store", "a.db", *options, cwd=tmp_path)

    store = tmp_path / "a.db"
    scripted(Reply("Hi.", usage=Usage(1200, 3, usd=1.5)), name="priced", store=store).run_sync("Go.")
    scripted(Reply("Hi.", usage=Usage(10, 1)), name="free", store=store).run_sync("Go.")
    shown = usage()
    assert [line.split() for line in shown.stdout.splitlines()[1:]] == [
        ["free", "1", "10", "0", "1", "?"],
        ["priced", "1", "1,200", "0", "3", "1.5000"],
        ["total", "2", "1,210", "0", "4", "1.5000"],
    ]
    assert "1 call whose price is unknown" in shown.stderr
    (row,) = json.loads(usage("--by", "model,day", "--agent", "priced", "--json").stdout)
    assert (row["model"], row["calls"], row["usage"]["usd"]) == ("scripted", 1, 1.5)
    assert "since takes a day" in usage("--since", "yesterday").stderr
