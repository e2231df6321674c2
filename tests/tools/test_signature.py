"""Plain hints are read without pydantic, and must behave exactly as they would with it."""

from inspect import Parameter
from inspect import Signature as Parameters
from itertools import product

import pytest
from msgspec import json

from stoic.tools import ToolError
from stoic.tools.function import PLAIN_HINTS, FunctionInvoker

DEFAULTS = [Parameter.empty, None, "a", 1, 1.5, float("inf"), True, []]
VALUES = [None, "a", "1", "", 0, 1, 2**70, 1.0, 1.5, True, [], ["a"], [1], [1.5], [True], [None], {}]


def outcome(invoker, validate, arguments):
    try:
        checked = validate(arguments)
    except ToolError as error:
        return str(error)
    return repr(invoker.arrange(checked, None)), json.encode(invoker.values(checked))


@pytest.mark.parametrize("hint", [hint for hint, _ in PLAIN_HINTS], ids=str)
def test_a_plain_hint_behaves_as_pydantic_has_it(hint):
    def function(): ...

    for default, docstring in product(DEFAULTS, [None, "Do it.\n\nArgs:\n    x: What to do it to."]):
        x = Parameter("x", Parameter.KEYWORD_ONLY, default=default, annotation=hint)
        function.__signature__ = Parameters([x])
        function.__doc__ = docstring
        invoker = FunctionInvoker("function", function, None)
        assert invoker.plain_schema or default is not Parameter.empty
        assert json.encode(invoker.schema()) == json.encode(invoker.model.schema)
        for arguments in [{}, {"x": 1, "y": 1}, *({"x": value} for value in VALUES)]:
            expected = outcome(invoker, invoker.model.validate, arguments)
            assert outcome(invoker, invoker.check, arguments) == expected
