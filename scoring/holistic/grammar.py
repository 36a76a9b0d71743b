"""Learners' commonest grammatical errors, as far as a parse shows them. Parsers err too: these are signs."""

from collections.abc import Iterator, Sequence

from scoring.holistic.parser import Token

WRONG_FORMS = (
    "subject-verb agreement",
    "no finite verb",
    "verb form after an auxiliary",
    "number after a determiner",
)
FAULTS = (*WRONG_FORMS, "singular noun with no determiner", "comma splice", "no subject", "two subjects")

_AUXILIARIES = ("aux", "auxpass")
_SINGULAR, _PLURAL = ("he", "she", "it", "this"), ("i", "we", "you", "they", "these")
_BEFORE_SINGULAR = ("a", "an", "this", "every", "each", "another")
_BEFORE_PLURAL = ("these", "those", "many", "several", "two", "three")


def _signs(
    token: Token, head: Token, before_head: bool, below: Sequence[str], auxiliaries: Sequence[str]
) -> Iterator[bool]:
    """In the order of `FAULTS`. `below` has its dependants' relations; `auxiliaries` are its head's."""
    word, tag, relation = token.word, token.tag, token.relation
    subject, verb = relation == "nsubj", auxiliaries[0] if auxiliaries else head.tag
    singular = (
        (tag in ("NN", "NNP") or word in _SINGULAR) and "conj" not in below and head.relation != "ccomp"
    )
    yield subject and (
        (singular and verb in ("VB", "VBP")) or ((tag == "NNS" or word in _PLURAL) and verb == "VBZ")
    )
    yield subject and not auxiliaries and head.tag in ("VBG", "VBN")
    takes_infinitive = relation == "aux" and (tag in ("MD", "TO") or word in ("do", "does", "did"))
    yield takes_infinitive and len(auxiliaries) == 1 and head.tag.startswith("VB") and head.tag != "VB"
    wrong_number = {"NNS": _BEFORE_SINGULAR, "NN": _BEFORE_PLURAL}.get(head.tag, ())
    yield relation in ("det", "amod", "nummod") and word in wrong_number
    yield tag == "NN" and relation in ("dobj", "pobj", "nsubj", "attr") and not {"det", "poss"} & set(below)
    yield relation == "ccomp" and before_head
    yield relation == "ROOT" and not {"nsubj", "nsubjpass", "csubj", "expl"} & set(below)
    yield below.count("nsubj") > 1


def count_faults(tokens: Sequence[Token]) -> dict[str, int]:
    below: list[list[str]] = [[] for _ in tokens]
    auxiliaries: list[list[str]] = [[] for _ in tokens]
    for token in tokens:
        if token.relation != "ROOT":
            below[token.head].append(token.relation)
        if token.relation in _AUXILIARIES:
            auxiliaries[token.head].append(token.tag)
    counts = dict.fromkeys(FAULTS, 0)
    for at, token in enumerate(tokens):
        signs = _signs(token, tokens[token.head], at < token.head, below[at], auxiliaries[token.head])
        for fault, found in zip(FAULTS, signs, strict=True):
            counts[fault] += found
    return counts
