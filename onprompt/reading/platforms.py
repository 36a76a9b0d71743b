"""What Canvas and Moodle say in the names of downloaded submissions."""

import re
from dataclasses import dataclass

# With anonymous marking, the name is missing or is "anon".
_CANVAS = re.compile(
    r"(?:(?P<student>[^\s_]+(?:_[^\s\d_]+)*?)_)??(?:late_)?(?:anon_)?[1-9]\d*_"
    r"(?:(?P<kind>text|link)\.html?|[1-9]\d{2,}_.+)",
    re.IGNORECASE,
)
_MOODLE = re.compile(r"(?P<student>.+?)_\d+_assignsubmission_(?:file|onlinetext)(?:_.*)?")


@dataclass(frozen=True)
class Submission:
    """`folders` are those above the submission, nearest last. `kind` is Canvas's "text" or "link", or ""."""

    student: str
    folders: tuple[str, ...]
    kind: str = ""


def submission(name: str) -> Submission:
    """What a file's relative path tells about it."""
    parts = name.split("/")
    for place, part in enumerate(parts):
        if found := _MOODLE.fullmatch(part):
            return Submission(found["student"], tuple(parts[:place]))
        is_file = place == len(parts) - 1 or part.lower().endswith(".zip")
        if is_file and (found := _CANVAS.fullmatch(part)):
            return Submission(found["student"] or "", tuple(parts[:place]), (found["kind"] or "").lower())
    return Submission("", tuple(parts[:-1]))
