"""The built-in expanders.

Each is a function `(index, plain, settings) -> Expansion`, which is given the prompt as an `Expansion` with
no terms yet. They are named here, not imported, so that `--help` loads none of them.
"""

VECTOR_METHODS = ("ds", "ri", "cbow", "skip")
EXPANDERS = {
    "robust": "prf.robust:expand_robust",
    "prf": "prf.feedback:expand_prf",
    **dict.fromkeys(VECTOR_METHODS, "prf.neighbours:expand_by_vectors"),
}
METHODS = tuple(EXPANDERS)
