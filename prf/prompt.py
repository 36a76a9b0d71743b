"""What a prompt is about, as against how it tells the writer to answer."""

import re
from collections.abc import Collection, Sequence
from itertools import groupby, pairwise

from indexes.analyser import term_of, words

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


def phrases(prompt: str, terms: Collection[str]) -> list[tuple[str, ...]]:
    """The distinct pairs of `terms` that stand side by side in the prompt, and those that stand alone."""
    found: list[tuple[str, ...]] = []
    for clause in re.split(r"[,.;:?!()]", prompt):
        for wanted, group in groupby(map(term_of, words(clause)), key=terms.__contains__):
            if wanted:
                run = tuple(dict.fromkeys(group))
                found += list(pairwise(run)) or [run]
    return list(dict.fromkeys(found))
