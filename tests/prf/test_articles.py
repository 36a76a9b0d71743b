import pytest

from prf.articles import names_another


@pytest.mark.parametrize(
    ("title", "is_another"),
    [
        ("Air pollution", False),
        ("Habit (Biology)", False),
        ("", False),
        ("Electoral College (United States)", False),
        ("Buddy Holly", True),
        ("Telus", True),
        ("Electoral College of Pakistan", True),
        ("1975 constitutional crisis", True),
    ],
)
def test_a_title_is_another_name_unless_it_is_general_or_in_the_prompt(title, is_another):
    assert names_another(title, {"electoral", "college"}) is is_another
