"""Expansions kept with the index, so that a prompt seen before does not start Java."""

import hashlib
import json
from contextlib import suppress
from dataclasses import astuple

from indexes.store.atomic import replace_file
from indexes.store.index import Index
from prf.expand import expand_prompt
from prf.expansion import VECTOR_METHODS, Document, Expansion, ExpansionSettings, Term

# Raise this whenever an expander's output changes: earlier entries are then passed over.
EXPANDER_VERSION = 1


def cached_expansion(index: Index, prompt: str, settings: ExpansionSettings) -> Expansion:
    """`expand_prompt`, remembered. An entry that cannot be read or written is worked out afresh."""
    key: list[object] = [EXPANDER_VERSION, prompt, astuple(settings)]
    if settings.method in VECTOR_METHODS:
        from indexes.vectors import vectors_id

        key.append(vectors_id(index, settings.method))
    path = index.store("expansions") / f"{hashlib.sha256(json.dumps(key).encode()).hexdigest()}.json"
    with suppress(OSError, ValueError, TypeError):
        prompt_terms, terms, documents = json.loads(path.read_bytes())
        return Expansion(
            prompt,
            settings.method,
            tuple(prompt_terms),
            tuple(Term(*term) for term in terms),
            tuple(Document(*document) for document in documents),
        )
    expansion = expand_prompt(index, prompt, settings)
    with suppress(OSError), replace_file(path) as temporary:
        temporary.write_text(json.dumps(astuple(expansion)[2:]), encoding="utf-8")
    return expansion
