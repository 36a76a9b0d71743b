import unicodedata

import simplemma
from hypothesis import assume, given
from hypothesis import strategies as st

from indexes.analysis.analyser import LONGEST_WORD, Memo, analyse, words
from indexes.analysis.lemmas import plain_lemmatiser
from indexes.analysis.stopwords import STOP_WORDS

VOCABULARY = "the isn't children's running café naïve office well-known Mars 1999 3rd I we'll mice"
anything = st.text(st.characters(exclude_categories=())) | st.text(st.characters(max_codepoint=0x2FF))
sentences = st.lists(st.sampled_from(VOCABULARY.split()), min_size=1).map(" ".join)
spaces = st.text(" \t\r\n\f\u00a0\u2003\u2028\u3000", min_size=1)


@given(anything | sentences)
def test_terms_are_single_lower_case_tokens_and_never_stop_words(text):
    for term in analyse(text):
        assert term.split() == [term]
        assert term == term.casefold()
        assert 1 < len(term) <= LONGEST_WORD
        assert term not in STOP_WORDS
        assert term.encode().decode() == term


@given(anything | sentences, spaces, anything | sentences)
def test_any_space_separates_two_texts(left, space, right):
    assert analyse(left + space + right) == analyse(left) + analyse(right)
    assert words(left + space + right) == words(left) + words(right)


@given(sentences)
def test_letter_case_does_not_matter(text):
    assert analyse(text.upper()) == analyse(text.title()) == analyse(text)


@given(anything | sentences, st.sampled_from(["NFC", "NFD"]))
def test_composed_and_decomposed_accents_agree(text, form):
    assert analyse(unicodedata.normalize(form, text)) == analyse(text)


@given(sentences)
def test_typography_does_not_matter(text):
    typeset = text.replace("'", "’").replace("ffi", "ﬃ").replace("-", "‑").replace("nn", "n\u00adn")
    assert analyse(f"\ufeff“{typeset}”…") == analyse(text)


@given(sentences, st.sampled_from([*'.,;:!?()[]"/*_—–…', "🙂"]))
def test_punctuation_separates_words(text, mark):
    assert analyse(text.replace(" ", mark)) == analyse(text)


@given(anything | sentences)
def test_surface_words_give_the_same_terms_as_their_text(text):
    assume("ŉ" not in text)  # This deprecated letter decomposes to an apostrophe and an n.
    assert analyse(" ".join(words(text))) == analyse(text)


@given(st.lists(st.integers(0, 9)))
def test_a_memo_is_right_and_bounded(keys):
    memo = Memo(lambda key: key * key, limit=3)
    assert [memo[key] for key in keys] == [key * key for key in keys]
    assert len(memo) <= 3


@given(
    st.sampled_from(["", "cat", "paris", "mice", "re", "un"]),
    st.text("abcdefghijklmnopqrstuvwxyz", max_size=6),
    st.sampled_from(["s", "ed", "ing", "cies", "isms", "ized", "erves", "nt", "ll", "e"]),
)
def test_the_short_cut_gives_simplemmas_lemmas(start, middle, ending):
    for word in filter(None, (start, start + ending, start + middle + ending)):
        assert plain_lemmatiser()(word) == simplemma.lemmatize(word, lang="en")


def test_forms_that_the_lemmatiser_gets_wrong_meet_their_word():
    forms = "playing developed thinking travelled gone singing crosses paintings bacterium operas"
    assert analyse(forms) == analyse("play develop think travel go sing cross painting bacteria opera")
    assert analyse("Will AI, 5G or 3D change Wales by 2040?") == ["ai", "5g", "3d", "change", "wales"]
