"""What every expander is asked for, and what it gives back. Both are plain, immutable data."""

from dataclasses import asdict, dataclass

from indexes.errors import OnpromptError

VECTOR_METHODS = ("ds", "ri", "cbow", "skip")
METHODS = ("robust", "prf", *VECTOR_METHODS)


@dataclass(frozen=True)
class ExpansionSettings:
    """How to expand. `terms` is the paper's |e| and `docs` its |F|; None takes the method's own |F|."""

    method: str = "robust"
    terms: int = 200
    docs: int | None = None
    omega: float = 0.8
    add: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise OnpromptError(f"There is no method {self.method!r}. Choose one of: {', '.join(METHODS)}.")
        if self.terms < 0:
            raise OnpromptError(f"--terms is {self.terms}. Give 0 or more.")
        if self.docs is not None and self.docs < 1:
            raise OnpromptError(f"--docs is {self.docs}. Give 1 or more.")
        if not 0 < self.omega < 1:
            raise OnpromptError(f"--omega is {self.omega}. Give a value between 0 and 1, such as 0.8.")


@dataclass(frozen=True)
class Term:
    """An expansion term. Its weight counts as its frequency in the expanded prompt."""

    term: str
    weight: float
    in_prompt: bool


@dataclass(frozen=True)
class Document:
    """A feedback article, and its share of the weight."""

    title: str
    weight: float
    url: str = ""


@dataclass(frozen=True)
class Expansion:
    """An expanded prompt. `prompt_terms` are in order, with repeats; the others are heaviest first."""

    prompt: str
    method: str
    prompt_terms: tuple[str, ...]
    terms: tuple[Term, ...]
    documents: tuple[Document, ...] = ()

    def as_json(self) -> dict[str, object]:
        """What `expand --json` prints."""
        return {
            "prompt_terms": list(self.prompt_terms),
            "terms": [asdict(term) for term in self.terms],
            "documents": [asdict(document) for document in self.documents],
        }
