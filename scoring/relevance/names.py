"""The people whom a prompt names but is not about. Using or leaving out their names says nothing of topic."""

import re
from dataclasses import replace

from indexes.analysis.analyser import analyse
from prf.expansion import Expansion

_TITLE = r"(?:Mrs?|Ms|Miss|Dr|Prof|Professor)\b\.? "
_NAME = rf"(?:{_TITLE})?[A-Z][a-z]+(?: (?:[A-Z]\. )?[A-Z][a-z]+){{0,2}}\b"
_CORRESPONDENCE = re.compile(
    r"\b(?:letter|e-?mail|message|note|postcard|reply|write (?:back )?to)\b", re.IGNORECASE
)
_PERSON = r"(?:pen-?)?(?:friend|pal)|classmate|colleague|cousin|brother|sister|aunt|uncle|neighbou?r|teacher"
_ADDRESS = r"(?:letter|mail|message|note|postcard|reply|[Ww]rite|back) (?:to|from)|called|named|Dear|Hi|Hello"
_CORRESPONDENT = re.compile(rf"(?:\b(?:{_PERSON}|{_ADDRESS}),? |(?={_TITLE}))({_NAME})")
_QUOTED_AUTHOR = re.compile(
    rf"""({_NAME}),? (?:(?:once|has) )?(?:wrote|said|stated|noted|writes|says)[,:]? ["']"""
)
# Exams call the reader this only to explain why the letter is in English.
_ENGLISH_SPEAKING = re.compile(r" English[- ]speaking(?= (?:pen|friend|pal))", re.IGNORECASE)


def without_names(expansion: Expansion) -> Expansion:
    """The expansion of the same prompt without its correspondents, and the authors whom it quotes."""
    prompt = _ENGLISH_SPEAKING.sub("", expansion.prompt)
    names = _QUOTED_AUTHOR.findall(prompt)
    if _CORRESPONDENCE.search(prompt):
        names += _CORRESPONDENT.findall(prompt)
    if found := {word for name in names for word in re.findall(r"[A-Z][a-z]+", name) if analyse(word)}:
        prompt = re.sub(rf" ?\b(?:{'|'.join(sorted(found))})\b(?:'s)?", "", prompt).strip()
    if prompt == expansion.prompt:
        return expansion
    gone = set(analyse(expansion.prompt)).difference(analyse(prompt))
    if not (rest := tuple(term for term in expansion.prompt_terms if term not in gone)):
        return expansion
    terms = tuple(each for each in expansion.terms if each.term not in gone)
    return replace(expansion, prompt=prompt, prompt_terms=rest, terms=terms)
