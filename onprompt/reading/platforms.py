"""What Canvas and Moodle say in the names of downloaded submissions."""

import re
from dataclasses import dataclass

_CANVAS = re.compile(
    r"(?P<student>[^\s\d_]+(?:_[^\s\d_]+)*?)(?:_late)?_\d+_(?:(?P<kind>text|link)\.html?|(?P<file>\d{3,})_.+)",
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
            return Submission(found["student"], tuple(parts[:place]), (found["kind"] or "").lower())
    return Submission("", tuple(parts[:-1]))
