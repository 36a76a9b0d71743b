"""A program written against a released version keeps working."""

from pathlib import Path

from tests.released.interface import facts


def test_every_released_name_option_column_and_route_is_still_there(sample_index):
    released = {
        line for file in Path(__file__).parent.glob("v*.txt") for line in file.read_text().splitlines()
    }
    assert len(released) > 300
    assert released - set(facts(sample_index)) == set()
