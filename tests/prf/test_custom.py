import json
from dataclasses import dataclass

import pytest

from indexes.errors import OnpromptError
from prf.cache import cached_expansion
from prf.expand import expand_prompt
from prf.expansion import ExpansionSettings, Term


@dataclass
class Fixed:
    weights: object
    name: str = "fixed"

    def expand(self, prompt, index):
        return self.weights


def test_a_users_words_are_analysed_ranked_cut_and_edited(index):
    mine = Fixed({"the": 9, "Buses": 0.5, "bus lanes": 0.7, "cars": 0.6, "tram": 0.2, "moon": -1, "van": 0.1})
    expansion = expand_prompt(index, "cars", ExpansionSettings(mine, terms=4, exclude=("lane",)))
    assert expansion.method == "fixed"
    assert expansion.terms == (Term("bus", 0.7, False), Term("car", 0.6, True), Term("tram", 0.2, False))


def test_two_expanders_of_one_name_never_share_an_expansion(index):
    for word in ("bus", "tram"):
        settings = ExpansionSettings(Fixed({word: 1}))
        assert cached_expansion(index, "cars", settings).terms == (Term(word, 1, False),)


def test_settings_with_a_users_object_can_be_keys_and_be_recorded():
    bus, tram = (ExpansionSettings(Fixed({word: 1})) for word in ("bus", "tram"))
    assert len({bus, tram, bus}) == 2
    assert json.loads(json.dumps(bus.as_json()))["method"] == "fixed"


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        (Fixed, "an instance of a class"),
        (str.split, "an instance of a class"),
        (Fixed({}, "prf"), "no built-in method has"),
        (Fixed(["bus"]), "returned a list"),
        (Fixed({"bus": float("nan")}), "finite number"),
    ],
)
def test_what_is_no_expander_is_refused_with_the_cause(index, method, cause):
    with pytest.raises(OnpromptError, match=cause):
        expand_prompt(index, "cars", ExpansionSettings(method))
