"""Pages with their styles and scripts inside them, and a policy that lets nothing else load or run."""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from onprompt.report.views import View

ASSETS = Path(__file__).parent / "assets"
STYLES = ("base.css", "essay.css", "report.css", "print.css")
SCRIPTS = ("dom.js", "essay.js", "table.js", "prompt.js", "report.js")


def _allowed(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def render(template: Path, styles: Sequence[Path], scripts: Sequence[Path], **context: object) -> str:
    """Fill a template that extends page.html. The shared styles and scripts come before those given."""
    style, script = (
        "\n".join(path.read_text(encoding="utf-8") for path in [*(ASSETS / name for name in shared), *own])
        for shared, own in ((STYLES, styles), (SCRIPTS, scripts))
    )
    policy = f"default-src 'none'; base-uri 'none'; img-src data:; style-src {_allowed(style)}; "
    policy += f"script-src {_allowed(script)}"
    environment = Environment(
        loader=FileSystemLoader([template.parent, ASSETS]), autoescape=True, undefined=StrictUndefined
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment.get_template(template.name).render(context, style=style, script=script, policy=policy)


def report_page(report: View) -> str:
    return render(ASSETS / "report.html", [], [ASSETS / "start.js"], report=report)
