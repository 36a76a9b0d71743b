"""What a prompt is about, as against how it tells the writer to answer."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise

from indexes.analysis.analyser import analyse, term_of, words

# Lemmas that exam prompts use to give instructions, whatever their topic.
_ACTIONS = """address agree analyse analyze answer argue begin cite compare consider contrast convince
describe disagree discuss edit end evaluate explain give identify illustrate imagine include inform justify
mention outline persuade provide read respond revise say state suggest summarise summarize support take tell
think use write"""
_PRODUCTS = """argument argumentative article author body composition conclusion detail email essay evidence
example excerpt explanation explanatory expository extract introduction letter multiparagraph narrative note
paragraph passage persuasive question reason report response sentence source statement story summary task text
title topic word"""
_MANNER = """appropriate approximately believe carefully claim clear clearly counterclaim extent follow format
grammar idea information issue manner opinion point position postal punctuation relevant specific spell
spelling style sure view"""
INSTRUCTION_WORDS = frozenset(f"{_ACTIONS} {_PRODUCTS} {_MANNER}".split())
# Lemmas of an exam's rubric that can also be a topic: "the space provided" is rubric, and "space travel" not.
_RUBRIC = """aim allow avoid base check complete experience find form hour knowledge least length line manage
mark minute multiple need overly page plan rely remember set sheet space spend time"""
_INSTRUCTION_OR_RUBRIC = INSTRUCTION_WORDS | frozenset(_RUBRIC.split())
_SENTENCE_END = re.compile(r"[.;?!\n]")
_CLAUSE_END = re.compile(r"[,.;:?!()]")
_COMPOUND = re.compile(r"\b\w+(?:[-‐‑]\w+)+")


def topic_terms(terms: Sequence[str]) -> list[str]:
    """A prompt's terms without the instruction words, unless it has no others."""
    return [term for term in terms if term not in INSTRUCTION_WORDS] or list(terms)


def _is_rubric(terms: Collection[str]) -> bool:
    return _INSTRUCTION_OR_RUBRIC.issuperset(terms) and not INSTRUCTION_WORDS.isdisjoint(terms)


def query_terms(prompt: str) -> list[str]:
    """`topic_terms`, less those of sentences such as "Spend 40 minutes on this task", if any remain."""
    sentences = [analyse(sentence) for sentence in _SENTENCE_END.split(prompt)]
    kept = [term for terms in sentences if not _is_rubric(terms) for term in terms]
    return topic_terms(kept or [term for terms in sentences for term in terms])


def _distinct(pairs: Iterable[tuple[str, str]], terms: Collection[str]) -> list[tuple[str, str]]:
    return [(one, two) for one, two in dict.fromkeys(pairs) if one != two and one in terms and two in terms]


def _pairs(text: str) -> Iterator[tuple[str, str]]:
    return pairwise(map(term_of, words(text)))


def hyphenated_pairs(prompt: str, terms: Collection[str]) -> list[tuple[str, str]]:
    """The distinct pairs of `terms` that a hyphen joins in the prompt."""
    return _distinct((pair for compound in _COMPOUND.findall(prompt) for pair in _pairs(compound)), terms)


def adjacent_pairs(prompt: str, terms: Collection[str]) -> list[tuple[str, str]]:
    """The distinct pairs of `terms` that no other word or punctuation mark separates in the prompt.

    A hyphenated word keeps its halves to itself: "self-driving cars" is not about driving cars.
    """
    clauses = _CLAUSE_END.split(_COMPOUND.sub(r",\g<0>,", prompt))
    return _distinct((pair for clause in clauses for pair in _pairs(clause)), terms)


def as_written(prompt: str, terms: Sequence[str]) -> str:
    """The prompt's first run of words that has these terms, in lower case; failing that, the terms."""
    written = words(prompt)
    lemmas, size = [term_of(word) for word in written], len(terms)
    runs = (written[at : at + size] for at in range(len(written)) if lemmas[at : at + size] == list(terms))
    return " ".join(next(runs, terms))
