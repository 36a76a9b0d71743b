import math
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexes.analysis.analyser import analyse
from prf.expand import PromptError, expand_prompt
from prf.expansion import ExpansionSettings
from prf.prompt import adjacent_pairs, as_written, hyphenated_pairs, query_terms

WORDS = st.sampled_from(
    ["cars", "City", "self", "driving", "space", "the", "Write", "essay", "40", "minutes", "café", "isn't"]
)
GAPS = st.sampled_from([" ", " ", "-", "‑", ". ", ", ", "\n", "?", " (", "_", "’", "\u200b", " 🚀 "])
PROMPTS = st.lists(st.tuples(WORDS | st.text(max_size=4), GAPS).map("".join), max_size=15).map("".join)


@pytest.mark.parametrize(
    ("prompt", "terms"),
    [
        ("Are zoos cruel? Write at least 250 words in the space provided.", ["zoo", "cruel"]),
        ("Write about space.", ["space"]),
        ("Describe space travel. Give reasons.", ["space", "travel"]),
        ("Write an essay.", ["write", "essay"]),
    ],
)
def test_the_query_leaves_out_instructions_and_rubric_but_never_everything(prompt, terms):
    assert query_terms(prompt) == terms


def test_a_hyphenated_word_keeps_its_halves_to_itself():
    prompt = "Self-driving cars, city centres"
    assert adjacent_pairs(prompt, analyse(prompt)) == [("self", "drive"), ("city", "centre")]
    assert hyphenated_pairs(prompt, analyse(prompt)) == [("self", "drive")]


@given(PROMPTS)
def test_the_query_is_part_of_the_prompt_and_empty_only_if_that_is(prompt):
    query, terms = query_terms(prompt), analyse(prompt)
    assert Counter(query) <= Counter(terms)
    assert bool(query) == bool(terms)


@given(PROMPTS)
def test_pairs_are_neighbours_in_the_prompt_and_can_be_quoted(prompt):
    terms = analyse(prompt)
    for pair in adjacent_pairs(prompt, terms) + hyphenated_pairs(prompt, terms):
        assert pair in set(pairwise(terms))
        assert tuple(analyse(as_written(prompt, pair))) == pair


@given(PROMPTS, st.sampled_from(["robust", "prf"]), st.integers(0, 30), st.integers(1, 8))
def test_any_prompt_gives_a_sound_expansion_or_a_message(index, prompt, method, terms, docs):
    try:
        expansion = expand_prompt(index, prompt, ExpansionSettings(method, terms, docs))
    except PromptError:
        assert (index.terms.ids(analyse(prompt)) < 0).all()
        return
    weights = [each.weight for each in expansion.terms]
    assert len({each.term for each in expansion.terms}) == len(weights) <= terms
    assert weights == sorted(weights, reverse=True)
    assert all(0 < weight <= 1 for weight in weights)
    assert all(each.in_prompt == (each.term in expansion.prompt_terms) for each in expansion.terms)
    assert len(expansion.documents) <= docs
    assert not expansion.documents or math.isclose(sum(each.weight for each in expansion.documents), 1)
    assert bool(expansion.note) == (expansion.topic_found is False)
