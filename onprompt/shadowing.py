"""Our other packages have everyday names, which a file beside a user's script can hide."""

from importlib.util import find_spec
from pathlib import Path


def check_not_shadowed() -> None:
    """A folder without an __init__.py, such as one that holds indexes, hides nothing."""
    for name in ("indexes", "prf", "scoring"):
        spec, ours = find_spec(name), Path(__file__).parent.parent / name / "__init__.py"
        if spec and spec.origin and ours.exists() and not ours.samefile(spec.origin):
            found = Path(spec.origin)
            hider = found.parent if spec.submodule_search_locations else found
            raise ImportError(
                f"{hider} hides onprompt's own package {name!r}. Rename it, for example to my_{hider.name}."
            )
