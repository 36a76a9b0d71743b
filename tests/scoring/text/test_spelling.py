import pytest

from scoring.text.spelling import Speller

SPELLER = Speller(["the", "because", "school", "student", "government", "environment", "physical"])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("goverment", "government"),
        ("studnets", "student"),
        ("environmant", "environment"),
        ("skool", "school"),
        ("bicouse", "because"),
        ("fisikal", "physical"),
        ("xylophane", "xylophane"),
        ("th", "th"),
    ],
)
def test_a_word_is_read_by_its_look_and_sound_or_left_alone(typed, meant):
    assert SPELLER.correct([typed], [0]) == [meant]


def test_caution_leaves_a_far_word_and_still_mends_a_near_one():
    assert SPELLER.correct(["fisikal", "goverment"], [1.3, 1.3]) == ["fisikal", "government"]
