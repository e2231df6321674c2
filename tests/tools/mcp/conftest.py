from itertools import count

import pytest

from tests.tools.mcp.helpers import Plain


@pytest.fixture
def plain(tmp_path):
    numbers = count()
    return lambda *tools, **options: Plain(tmp_path / f"{next(numbers)}.log", tools, options)
