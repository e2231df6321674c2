"""Rules are written from a known meaning, and their verdicts are held against that meaning."""

import operator

from stoic import ToolCall, UsageError
from stoic.governance import Governance
from stoic.governance.after import AfterRule
from stoic.governance.governance import Policy
from stoic.governance.rules import Subject
from stoic.kernel.causes import PastCall
from tests.fuzz.cases import cases, mutated

PARAMETERS = {"to": {"type": "string"}, "usd": {"type": "number"}, "rush": {"type": "boolean"}}
TEXTS = ["ann", "bob", "a b", "a, usd>1", "a and rush=true", "x) after f(y"]
SIGNS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
SIGNS |= {"=": operator.eq, "==": operator.eq, "!=": operator.ne}
PATTERNS = ["pay", "p*", "after_all", "net:read", "*:*", "pay(usd>1)", "pay (to=a|b)", "pay(to=[(])"]
PATTERNS += ["pay(to=a after b)", "pay(to=a and usd>1)", 'pay(to=") after x(")', "pay(to=(a) and (b))"]
SYNTAX = [*"()|,\"'[]:*=<> \n\0", " after ", " and ", " or ", "after", "usd", "1e9999", "[(]"]


def condition(rng):
    """Give its text, and a function that says whether it holds."""
    name, gap = rng.choice(list(PARAMETERS)), rng.choice(("", " "))
    if name == "usd":
        sign, bound = rng.choice(list(SIGNS)), rng.choice((-1, 0, 2.5, 1000))
        text = rng.choice((f"{bound}", f"{bound:.2f}", f"{bound:_}", f"{bound:e}", f'"{bound}"'))
        return gap.join((name, sign, text)), lambda values: SIGNS[sign](values[name], bound)
    if name == "rush":
        wanted = [rng.random() < 0.5]
        text = rng.choice((str, lambda each: str(each).lower()))(wanted[0])
    else:
        wanted = rng.sample(TEXTS, rng.choice((1, 1, 2)))
        text = "|".join(each if each.isalpha() else f'"{each}"' for each in wanted)
    sign = rng.choice(("=", "==", "!="))
    return gap.join((name, sign, text)), lambda values: (values[name] in wanted) == (sign != "!=")


def verdict(rules, values, earlier=None):
    subject = Subject(ToolCall("", "pay", values), values, PARAMETERS, earlier=earlier)
    return Policy(rules).permission(subject).verdict


def arguments(rng):
    return {"to": rng.choice(TEXTS), "usd": rng.choice((-1, 0, 1, 2.5, 1000.0)), "rush": rng.random() < 0.5}


def test_a_rule_covers_a_call_exactly_if_all_its_conditions_hold():
    covered = 0
    for rng in cases(400):
        texts, tests = zip(*(condition(rng) for _ in range(rng.randint(1, 3))), strict=True)
        rule, values = f"pay({rng.choice((',', ', ', ' and ', ' AND ', ' && ')).join(texts)})", arguments(rng)
        covered += (holds := all(test(values) for test in tests))
        assert (verdict(Governance(deny=[rule]), values) == "deny") == holds, (rule, values)
        assert (verdict(Governance(allow=[rule], default="deny"), values) == "allow") == holds, (rule, values)
    assert covered > 40


def after_rule(rng):
    """Give its text, and the patterns of each side."""
    sides = [rng.choices(PATTERNS, k=rng.choice((1, 1, 2, 3))) for _ in range(rng.randint(2, 4))]
    target, *causes = (rng.choice(("|", " | ")).join(side) for side in sides)
    after, both = (rng.choice((f" {word} ", f"\t{word.upper()}\n")) for word in ("after", "and"))
    return target + after + both.join(causes), sides


def test_a_rule_with_after_is_cut_into_the_patterns_that_it_was_written_from():
    for rng in cases(600):
        text, sides = after_rule(rng)
        rule = AfterRule.parse(text, "deny")
        assert [[each.written for each in side] for side in (rule.target, *rule.causes)] == sides, text


def test_a_damaged_rule_is_refused_or_judges_no_more_leniently_after_its_causes():
    accepted = 0
    for rng in cases(800):
        text, values = mutated(rng, after_rule(rng)[0], SYNTAX), arguments(rng)
        try:
            rules = Governance(deny=[text])
            before = verdict(rules, values, lambda *_: None)
            after = verdict(rules, values, lambda *_: PastCall("c1", "fetch"))
        except UsageError as error:
            assert "is not a rule" in str(error) or "cannot work" in str(error), text
        else:
            accepted += 1
            assert (before, after) != ("deny", "allow"), text
            assert verdict(rules, values) == after, text  # Without the session's past, it fails closed.
    assert accepted > 80
