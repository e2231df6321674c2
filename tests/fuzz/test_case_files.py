import json

import pytest
from msgspec import structs

from stoic.harness.cases import load_cases
from stoic.harness.evaluation import Score, Scoresheet
from stoic.kernel.errors import UsageError
from stoic.kernel.usage import Usage
from tests.fuzz.cases import cases, mutated, soup

TEXT = [*"aé退🙂 \"'\\#=,[]{}\n\r\t\x85\u2028\ufeff\x1b"]
FRAGMENTS = [
    *TEXT,
    *("null", "true", "1.5", "nan", "0x" + "f" * 4000, "9" * 5000, "1979-05-27", "[" * 2000, "\0"),
    *("\\ud800", "\\u0000", "[[cases]]\n", '"goal": ', "goal = ", "goal.a = 1\n"),
]
PATTERNS = ["a", "(", ")", "[", "]", "*", "{9999999999999}", "(?a)", "(?u)", "(?L)", "(?<=a*)", "\\", "\\1"]
FILES = {
    "a.jsonl": '{"goal": "x", "equals": 2}\n{"goal": "y", "contains": ["a", "b"], "matches": "c+"}\n',
    "a.toml": '[[cases]]\ngoal = "x"\nequals = 2\n[[cases]]\ngoal = "y"\ncontains = ["a"]\nmatches = "c+"\n',
}


def written(tables, name):
    if name.endswith(".jsonl"):
        return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in tables)
    lines = ([f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in t.items()] for t in tables)
    return "".join("\n".join(["[[cases]]", *each, ""]) for each in lines)


@pytest.mark.filterwarnings("ignore:Possible nested set")
def test_any_file_gives_cases_or_says_what_is_wrong(tmp_path):
    loaded = 0
    for rng in cases(500):
        name = rng.choice(list(FILES))
        text = rng.choice(
            (
                mutated(rng, FILES[name], FRAGMENTS),
                FILES[name].replace("2", soup(rng, FRAGMENTS, 1)),
                written([{"goal": "x", "matches": soup(rng, PATTERNS, 3)}], name),
            )
        )
        (tmp_path / name).write_bytes(text.encode())
        try:
            found = load_cases(tmp_path / name)
        except UsageError:
            continue
        loaded += 1
        assert all(each.goal.strip().encode() and f"{each.equals}" != "True" for each in found.values()), text
    assert loaded > 50


def test_what_is_written_in_either_format_is_read_back(tmp_path):
    for rng in cases(100):
        keys = ("goal", "equals", "contains", "criteria")
        tables = [{key: f"a{soup(rng, TEXT, 6)}" for key in keys} for _ in range(rng.randint(1, 3))]
        for name in FILES:
            (tmp_path / name).write_bytes(written(tables, name).encode())
            found = map(structs.asdict, load_cases(tmp_path / name).values())
            assert [{key: each[key] for key in keys} for each in found] == tables


def test_a_scoresheet_that_is_cut_anywhere_keeps_its_whole_scores_and_takes_more(tmp_path):
    path = tmp_path / "sheet"
    for rng in cases(100):
        sheet, ends = Scoresheet(path, "agent", fresh=True), {}
        scores = [Score(key, True, soup(rng, TEXT, 30), "", "s", 1.0, Usage()) for key in "abcd"]
        for score in scores[:-1]:
            sheet.add(score)
            ends[score.key] = path.stat().st_size
        path.write_bytes(path.read_bytes()[: (cut := rng.randint(0, ends["c"]))])
        Scoresheet(path, "agent", fresh=False).add(scores[-1])
        kept = Scoresheet(path, "agent", fresh=False).scores
        assert list(kept.values()) == [each for each in scores if ends.get(each.key, 0) <= cut]
