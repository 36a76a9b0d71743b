import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexes.analysis.analyser import words
from scoring.text.cleaning import clean, for_analyser
from scoring.text.sentences import LONGEST_SENTENCE, split_sentences

PIECES = [
    "cars",
    "Dr.",
    "go",
    " ",
    " ",
    ". ",
    ".",
    "?",
    "\n",
    "-\n",
    "’",
    "“",
    "ﬁ",
    "é",
    "😀",
    "@PERSON1",
    "3",
    "—",
]
learner_text = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)


def sentences(text):
    return [text[each.start : each.end] for each in split_sentences(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Cars are loud.Buses are not.", ["Cars are loud.", "Buses are not."]),
        ("cars are loud. buses are not", ["cars are loud.", "buses are not"]),
        ("CARS ARE LOUD! ARE BUSES?", ["CARS ARE LOUD!", "ARE BUSES?"]),
        ("Mr. Lee paid 3.50 at shop.com today.", ["Mr. Lee paid 3.50 at shop.com today."]),
        ("1. Cars are loud. 2. Buses are not.", ["1. Cars are loud.", "2. Buses are not."]),
        ("The ﬁrst envi-\nronment.  “Naïve” 😀 idea.", ["The ﬁrst envi-\nronment.", "“Naïve” 😀 idea."]),
        ("  ... ", []),
    ],
)
def test_learner_punctuation(text, expected):
    assert sentences(text) == expected


def test_a_paragraph_with_no_punctuation_is_cut_at_likely_places():
    text = "however the cars in my town are very loud and dirty every single day of the week " * 12
    found = sentences(text)
    assert " ".join(found) == text.strip()
    assert all(each.startswith("however") and len(each.split()) <= LONGEST_SENTENCE for each in found)


def test_hard_wrapping_changes_no_sentence(sample_essays):
    wrapped = textwrap.fill(sample_essays[1], 40).replace("\n", "\r\n")
    assert [s.text for s in split_sentences(wrapped)] == [s.text for s in split_sentences(sample_essays[1])]


@given(learner_text)
def test_offsets_are_ordered_and_no_word_is_lost(text):
    found = split_sentences(text)
    assert all(0 <= each.start < each.end <= len(text) for each in found)
    assert all(one.end <= other.start for one, other in pairwise(found))
    if found:
        assert [word for each in found for word in words(each.text)] == words(clean(text))


@given(learner_text)
def test_the_fast_path_sees_the_words_that_cleaning_gives(text):
    assert words(for_analyser(text)) == words(clean(text))


def test_a_line_break_hyphen_is_kept_only_in_a_compound():
    assert clean("a well-\nknown environ-\nment") == "a well-known environment"
