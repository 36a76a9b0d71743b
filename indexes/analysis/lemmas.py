"""simplemma's English lemmas, less its slips on common words."""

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


def _looked_up(word: str) -> str:
    import simplemma

    lemma = _LEMMA_OF.get(word) or simplemma.lemmatize(word, lang="en").lower()
    return _MENDED.get(lemma, lemma)


def lemma_of(word: str) -> str:
    """A plural goes where its singular goes: "paintings" follows "painting" to "paint"."""
    lemma = _looked_up(word)
    return _looked_up(lemma) if word == f"{lemma}s" else lemma
