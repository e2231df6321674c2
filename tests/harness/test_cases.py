import pytest

from stoic import UsageError
from stoic.harness.cases import load_cases


def load(folder, text, name="cases.jsonl"):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_cases(folder / name)


def test_both_formats_give_the_same_cases(tmp_path):
    lines = load(tmp_path, '\ufeff\r\n{"name": "a", "goal": "x\u2028y", "equals": 2}\r\n\r\n')
    assert lines == load(tmp_path, '[[cases]]\nname = "a"\ngoal = "x\u2028y"\nequals = 2', "cases.toml")
    assert [case.goal for case in lines.values()] == ["x\u2028y"]


def test_null_is_a_key_left_out(tmp_path):
    assert load(tmp_path, '{"goal": "x", "name": null, "contains": null}') == load(tmp_path, '{"goal": "x"}')


def test_a_repeated_case_counts_twice_and_a_new_line_leaves_the_keys_alone(tmp_path):
    before = load(tmp_path, '{"goal": "x"}\n' * 2)
    assert len(before) == 2
    assert before.keys() < load(tmp_path, '{"goal": "new"}\n' + '{"goal": "x"}\n' * 2).keys()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no cases"),
        ('{"goal": "x"}\n{"goal": ', "line 2: It is not JSON"),
        ('{"goal": "x", "contain": "y"}', "Did you mean 'contains'"),
        ('{"goal": "x", "contains": "y", "contains": "z"}', "given twice"),
        ('{"goal": "x", "contains": [""]}', "empty text"),
        ('{"goal": "x", "equals": 1.50}', "in quotes"),
        ('{"goal": "x", "matches": "("}', "not a regular expression"),
        ('{"goal": "x", "matches": "(?a)(?u)"}', "not a regular expression"),
        ('{"name": "x"}', "'goal' is missing"),
        ('[{"goal": "x"}]', "one object"),
        ('{"goal": "\\ud800"}', "line 1"),
        ('{"goal": "x"}'.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        load(tmp_path, text)


def test_a_number_that_is_too_long_to_write_out_is_refused(tmp_path):
    with pytest.raises(UsageError, match="case 1: 'equals' is too long a number"):
        load(tmp_path, f'[[cases]]\ngoal = "x"\nequals = 0x{"f" * 4000}', "cases.toml")
