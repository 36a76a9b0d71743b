"""The public objects that version 1.0 pickled. Protocol 0 is text, which shows where each class was."""

import pickle  # noqa: TID251 (onprompt stores none, but its users may)

from onprompt import Columns, Expansion, Feedback


def pickled(module, name, **fields):
    state = pickle.dumps(fields, 0).removesuffix(b".")
    return b"ccopy_reg\n_reconstructor\n(c%s\n%s\nc__builtin__\nobject\nNtR%sb." % (module, name, state)


def test_feedback_and_its_sentences():
    fields = {"start": 0, "end": 4, "text": "Soup", "relevance": 0.1, "drifts": True}
    sentence = pickle.loads(pickled(b"scoring.feedback", b"ScoredSentence", **fields))
    old = pickled(
        b"scoring.feedback", b"Feedback", sentences=(sentence,), unused_terms=(), unaddressed_parts=()
    )
    assert pickle.loads(old) == Feedback((sentence,), (), ())
    assert pickle.loads(old).drifting_passages == [(0, 4)]


def test_an_expansion():
    fields = {"prompt": "Cars", "method": "prf", "prompt_terms": ("car",), "terms": (), "documents": ()}
    assert pickle.loads(pickled(b"prf.expansion", b"Expansion", **fields)) == Expansion(**fields)


def test_columns():
    assert pickle.loads(pickled(b"onprompt.reading.columns", b"Columns", id="no")) == Columns(id="no")
