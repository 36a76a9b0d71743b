"""Findings as one HTML file. It has no script, and loads nothing."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from indexes.errors import OnpromptError
from indexes.store.atomic import replace_file
from onprompt import __version__
from onprompt.evaluation.findings import Findings

_ASSETS = Path(__file__).parent / "assets"


def write_page(path: Path, findings: Findings, inputs: Sequence[Path] = ()) -> None:
    """Write the page whole, or not at all."""
    environment = Environment(loader=FileSystemLoader(_ASSETS), autoescape=True, undefined=StrictUndefined)
    page = environment.get_template("findings.html").render(
        findings=findings, inputs=inputs, version=__version__
    )
    try:
        with replace_file(path) as temporary:
            temporary.write_bytes(page.encode("utf-8", "replace"))
    except OSError as error:
        raise OnpromptError(f"Cannot write {path} ({error.strerror}). Choose another place.") from error
