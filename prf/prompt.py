"""What a prompt is about, as against how it tells the writer to answer."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from indexes.analysis.analyser import term_of, words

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


def topic_terms(terms: Sequence[str]) -> list[str]:
    """A prompt's terms without the instruction words, unless it has no others."""
    return [term for term in terms if term not in INSTRUCTION_WORDS] or list(terms)


def adjacent_pairs(prompt: str, terms: Collection[str]) -> list[tuple[str, str]]:
    """The distinct pairs of `terms` that no other word or punctuation mark separates in the prompt."""
    pairs = (
        pair for clause in re.split(r"[,.;:?!()]", prompt) for pair in pairwise(map(term_of, words(clause)))
    )
    return [(one, two) for one, two in dict.fromkeys(pairs) if one != two and one in terms and two in terms]
