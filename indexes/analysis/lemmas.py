"""simplemma's English lemmas, less its slips on common words."""

from collections.abc import Callable
from functools import cache

# It would read these as forms of "be", "aid", "medium", "opus" and so on.
_OWN_LEMMA = """ai aids bacteria bare capita cola elder gamer graffiti mars media opera propeller reed slang
spade span stranger united wales weed"""
_LEMMA_OF = {word: word for word in _OWN_LEMMA.split()} | {
    "gone": "go",
    "worse": "bad",
    "mines": "mining",
    "mined": "mining",
    "determining": "determine",
}
# It gives these with a letter too many: "playing" becomes "playe", and "travelled" becomes "travell".
_OVERLONG = """annexe buss cancell crafte crosse deposite develope extoll fixe growe guarde interne
labell lense longe masse mimick mixe modell playe preferr prefixe proclaime signall singe smoothe springe
sweare swinge thanke thinke traffick travell unfolde winge"""
_MENDED = {stem: stem[:-1] for stem in _OVERLONG.split()}


@cache
def plain_lemmatiser() -> Callable[[str], str]:
    """`simplemma.lemmatize` for words of a to z, at a quarter of the cost: only these steps apply to them."""
    from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY, RulesStrategy

    listed, by_rule = DEFAULT_DICTIONARY_FACTORY.get_dictionary("en").get, RulesStrategy().get_lemma
    return lambda word: listed(word) or listed(word.capitalize()) or by_rule(word, "en") or word


def _looked_up(word: str) -> str:
    lemma = _LEMMA_OF.get(word) or plain_lemmatiser()(word).lower()
    return _MENDED.get(lemma, lemma)


def lemma_of(word: str) -> str:
    """A plural goes where its singular goes: "paintings" follows "painting" to "paint"."""
    lemma = _looked_up(word)
    return _looked_up(lemma) if word == f"{lemma}s" else lemma
