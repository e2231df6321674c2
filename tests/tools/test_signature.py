"""Plain hints are read without pydantic, and must behave exactly as they would with it."""

from inspect import Parameter
from inspect import Signature as Parameters
from itertools import product

import pytest
from msgspec import json

from stoic.tools.signature import _PLAIN, BadArguments, Signature

DEFAULTS = [Parameter.empty, None, "a", 1, 1.5, float("inf"), True, []]
VALUES = [None, "a", "1", "", 0, 1, 2**70, 1.0, 1.5, True, [], ["a"], [1], [1.5], [True], [None], {}]


def outcome(signature, validate, arguments):
    try:
        checked = validate(arguments)
    except BadArguments as bad:
        return bad.problems
    return repr(signature.arrange(checked, None)), json.encode(signature.values(checked))


@pytest.mark.parametrize("hint", [hint for hint, _ in _PLAIN], ids=str)
def test_a_plain_hint_behaves_as_pydantic_has_it(hint):
    def function(): ...

    for default, docstring in product(DEFAULTS, [None, "Do it.\n\nArgs:\n    x: What to do it to."]):
        x = Parameter("x", Parameter.KEYWORD_ONLY, default=default, annotation=hint)
        function.__signature__ = Parameters([x])
        signature = Signature(function, "function", docstring)
        assert signature._is_plain or default is not Parameter.empty
        assert json.encode(signature.schema) == json.encode(signature._model.schema)
        for arguments in [{}, {"x": 1, "y": 1}, *({"x": value} for value in VALUES)]:
            expected = outcome(signature, signature._model.validate, arguments)
            assert outcome(signature, signature.validate, arguments) == expected
