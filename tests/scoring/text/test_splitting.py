import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexes.analysis.analyser import words
from scoring.text.cleaning import clean, clean_with_offsets, for_analyser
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
    "\x92",
    "\x97",
    "\x01",
    "\r\n",
    "etc.",
    "No.",
    "{name}",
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


@pytest.mark.parametrize(
    "expected",
    [
        ["Bring pens, paper etc. to the hall.", "See pp. 12 and Fig. 3 on the No. 9 tram."],
        ["We sell tea, cake etc.", "People like it.", "I said no.", "They left."],
        ["She got a C.", "Then she wrote to J. R. Lee.", "It was 5 p.m.", "We met on Jan. 4 again."],
        ["BRING PENS, PAPER ETC. TO THE HALL.", "SEE P. 4."],
    ],
)
def test_abbreviations(expected):
    assert sentences(" ".join(expected)) == expected


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\n\n"])
@pytest.mark.parametrize(
    "expected",
    [
        ["Ann Lee", "Class 7A", "Our town", "It is small.", "It has:", "a park", "two shops", "I like it."],
        ["Dear Sam,", "Come in May.", "Best wishes,", "Ann"],
        ["To TEACHER_NAME and staff", "Phones help us."],
        ["Why the middle of our town should be closed to cars", "Cars are loud, and " * 5 + "they smell."],
    ],
)
def test_names_headings_and_list_items_stand_apart(expected, line_end):
    assert sentences(line_end.join(expected)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "I think that\n\ncars are loud.",
        "However,\ncars are loud.",
        "Most people living around here really dislike\nLondon traffic, and say so to anybody at all.",
    ],
)
def test_a_line_break_in_mid_sentence_is_no_heading(text):
    assert sentences(text) == [text]


@pytest.mark.parametrize(
    ("title", "gap", "body"),
    [
        ("Traffic pollution in city centres", "\n", "Traffic makes our streets dirty and loud."),
        ("Why cars should be banned from the centre of our city, for good", "\n\n", "London is loud."),
        ("Should cars and vans be banned from the centre of our city at the weekend", "\n", "Yes. " * 40),
    ],
)
def test_a_long_title_stands_apart(title, gap, body):
    assert sentences(title + gap + body)[0] == title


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


def test_windows_punctuation_read_as_latin_1_is_punctuation():
    text = "It\x92s \x93loud\x94\x97cars\x01smell"
    assert clean(text) == 'It\'s "loud"-cars smell'
    assert words(for_analyser(text)) == ["it's", "loud", "cars", "smell"]


@given(st.text(st.characters(max_codepoint=0x148) | st.sampled_from("ab \n-’‚\u200b\ufeff\ud800")))
def test_the_fast_path_agrees_on_any_latin_or_control_character(text):
    assert words(for_analyser(text)) == words(clean(text))


@given(learner_text)
def test_cleaning_twice_changes_no_word(text):
    assert words(clean(clean(text))) == words(clean(text))


@given(learner_text)
def test_a_sentences_offsets_hold_its_words(text):
    for each in split_sentences(text):
        assert words(clean(text[each.start : each.end])) == words(each.text)


@given(learner_text)
def test_offsets_keep_their_order_both_ways(text):
    cleaned = clean_with_offsets(text)
    back = [cleaned.original_offset(at) for at in range(len(cleaned.text) + 1)]
    forth = [cleaned.clean_offset(at) for at in range(len(text) + 1)]
    assert (back, forth) == (sorted(back), sorted(forth))
    assert (back[-1], forth[-1]) == (len(text), len(cleaned.text))
