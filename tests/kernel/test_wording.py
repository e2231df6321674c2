import pytest

from stoic._util.wording import shorten


@pytest.mark.parametrize(
    "text, shown",
    [
        ("One\n  line.", "One line."),
        ("a b c d e f g h i j k l", "a b c d e…"),
        (" " * 500 + "Late.", "Late."),
        ("Early" + "\n" * 500 + "and late.", "Early and…"),
    ],
)
def test_a_shortened_text_is_one_line_that_shows_whether_it_was_cut(text, shown):
    assert shorten(text, 10) == shown
