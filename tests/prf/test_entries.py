import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexes.analysis.analyser import analyse
from indexes.errors import OnpromptError
from prf.entries import HEAVIEST, entries, weighted_phrases
from prf.expand import expand_prompt
from prf.expansion import ExpansionSettings, Phrase, Term

WEIGHTS = st.floats(0, HEAVIEST, exclude_min=True)
PHRASES = st.text(st.characters(exclude_characters=",;\n"))
TYPED = st.text("ab=,;. -+e019\n") | st.text()


@pytest.mark.parametrize(
    ("entry", "phrases"),
    [
        ("traffic", [("traffic", 1)]),
        (" traffic  jam = 2 ", [("traffic jam", 2)]),
        ("bus=0,5", [("bus", 0.5)]),
        ("bus=2,tram=.5; cycle lane", [("bus", 2), ("tram", 0.5), ("cycle lane", 1)]),
        ("E=mc2", [("E=mc2", 1)]),
        ("John 3:16", [("John 3:16", 1)]),
    ],
)
def test_entries_as_people_type_them(entry, phrases):
    assert weighted_phrases(entry) == phrases


@pytest.mark.parametrize("weight", ["", "0", "-1", "2x", "nan", "inf", "1e9", "1.2.3"])
def test_an_unusable_weight_is_refused_before_any_work(weight):
    with pytest.raises(OnpromptError, match="no usable weight"):
        ExpansionSettings(add=(f"bus={weight}",))


@pytest.mark.parametrize("given", [{"bus": "heavy"}, {3: 1}, [("bus", 2)], 7])
def test_python_values_of_the_wrong_shape_are_refused(given):
    with pytest.raises(OnpromptError, match="add has"):
        entries("add", given)


def test_python_may_give_one_word_a_list_or_a_mapping():
    assert entries("add", "bus") == entries("add", ["bus"]) == entries("exclude", {"bus": 2}) == ("bus",)
    [entry] = entries("add", {"bus, tram": np.float32(0.5)})
    assert weighted_phrases(entry) == [("bus", 0.5), ("tram", 0.5)]


@given(PHRASES, WEIGHTS)
def test_a_mapping_keeps_each_phrase_and_its_exact_weight(phrase, weight):
    [entry] = entries("add", {phrase: weight})
    assert weighted_phrases(entry) == [(" ".join(phrase.split()), weight)]


@given(TYPED.map(lambda text: text.replace("=", "")))
def test_an_entry_without_a_weight_adds_all_its_words_at_weight_one(entry):
    phrases = weighted_phrases(entry)
    assert {weight for _, weight in phrases} == {1}
    assert [term for text, _ in phrases for term in analyse(text)] == analyse(entry)


@given(TYPED)
def test_any_entry_gives_usable_weights_or_a_message_that_quotes_it(entry):
    try:
        assert all(0 < weight <= HEAVIEST for _, weight in weighted_phrases(entry))
    except OnpromptError as error:
        assert repr(entry) in str(error)


@pytest.mark.parametrize("method", ["robust", "prf"])
def test_terms_can_be_added_and_excluded(index, method):
    plain = expand_prompt(index, "space", ExpansionSettings(method)).terms
    unwanted = next(each for each in plain if not each.in_prompt)
    settings = ExpansionSettings(method, add=("Zeppelins",), exclude=(unwanted.term.upper(),))
    others = tuple(each for each in plain if each != unwanted)
    assert expand_prompt(index, "space", settings).terms == (Term("zeppelin", 1, False), *others)


@pytest.mark.parametrize("entry", ["the", "the=2", "=2", "bus=2, the=3"])
def test_a_stop_word_cannot_be_added(index, entry):
    with pytest.raises(OnpromptError, match="is a stop word or no word"):
        expand_prompt(index, "space", ExpansionSettings(add=(entry,)))


def test_a_phrase_gives_each_of_its_terms_its_weight_and_is_kept_whole(index):
    add = ("space=0.001", "Hot balloons=3", "balloon=2", "kite festival")
    expansion = expand_prompt(index, "space", ExpansionSettings(add=add, exclude=("festival",)))
    assert expansion.terms[:3] == (Term("hot", 3, False), Term("balloon", 3, False), Term("kite", 1, False))
    assert expansion.terms[-1] == Term("space", 0.001, True)
    assert expansion.added[0] == Phrase("Hot balloons", ("hot", "balloon"), 3)
    assert [each.text for each in expansion.added[1:]] == ["balloon", "space"]
