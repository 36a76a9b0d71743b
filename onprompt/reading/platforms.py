"""What Canvas, Moodle, Blackboard and Brightspace say in the names of downloaded submissions."""

import re
from dataclasses import dataclass

from indexes.analysis.analyser import is_common_word

TYPED = "text"
LINK = "link"
RECEIPT = "receipt"
INDEX = "index"

# Canvas writes the student's name in lower case and without spaces, or with anonymous marking a code.
_CANVAS = re.compile(
    r"(?:(?P<student>[^\s_A-Z]+(?:_[^\s\d_A-Z]+)*?)_)??(?P<late>(?:LATE|late)_)?"
    r"(?:anon_(?P<code>[A-Za-z0-9]{5}|\d+)|(?P<id>[1-9]\d*))_"
    r"(?:(?P<kind>text|link)\.html?|(?P<file>[1-9]\d{2,})_.+)"
)
# It keeps a number between underscores out of a quiz's student, so such a name is an assignment's.
_CANVAS_QUIZ = re.compile(r"(?!.*_\d+_\d+_question_)(?P<student>[-\w]*?)(?P<id>[1-9]\d*)_question_\d+_\d+_.+")
# In a group assignment, Moodle's "Default group" has no id.
_MOODLE = re.compile(r"(?P<student>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?:file|onlinetext)(?:_.*)?")
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<student>.+?) ?- [^-]*?\d{4}.*?\d[_:.h]?\d\d(?:\s?[AaPp]\.?[Mm]\.?)?(?: - .+)?"
)
# The word before the time is "attempt" in the language of the course.
_BLACKBOARD = re.compile(
    r"(?P<attempt>.+_(?P<id>[^_]+)_(?P<word>[^\W\d_]+)_\d{4}(?:-\d\d){5})(?:(?P<receipt>\.txt)|_.+)"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_DAY = re.compile(r"20\d\d[01]\d[0-3]\d")


@dataclass(frozen=True)
class Submission:
    """`folders` are those above the submission, nearest last. `kind` is one of the four above, or "".

    `attempt` is what the names of one Blackboard attempt's receipt and files start with.
    """

    folders: tuple[str, ...]
    student: str = ""
    platform_id: str = ""
    kind: str = ""
    attempt: str = ""


def _is_canvas(found: re.Match[str]) -> bool:
    """Names such as essay_1_2026_ann.txt have Canvas's shape, but a word, a small number or a date in it."""
    if found["late"] or found["code"]:
        return True
    user, file, words = found["id"], found["file"] or "", (found["student"] or "").split("_")
    has_date = _YEAR.fullmatch(file) or _DAY.fullmatch(user) or (_YEAR.fullmatch(user) and len(file) < 5)
    has_long_ids = len(user) > 3 and len(file) > 4
    has_word = (len(words) == 1 or not has_long_ids) and bool(words[0]) and is_common_word(words[0])
    return not (has_date or has_word or (len(user) < 3 and len(file) < 4))


class Downloads:
    """Reads files' names in order, since a platform's own files are known by those beside them."""

    def __init__(self) -> None:
        self._brightspace: set[tuple[str, ...]] = set()
        # Blackboard's receipts give the student and the user name of each attempt.
        self.attempts: dict[str, tuple[str, str]] = {}

    def submission(self, name: str) -> Submission:
        """What a file's relative path tells about it."""
        parts = name.split("/")
        for place, part in enumerate(parts):
            folders = tuple(parts[:place])
            if found := _MOODLE.fullmatch(part):
                return Submission(folders, found["student"], found["id"] or "")
            if found := _BRIGHTSPACE.fullmatch(part):
                self._brightspace.add(folders)
                return Submission(folders, found["student"], found["id"])
            is_file = place == len(parts) - 1 or part.lower().endswith(".zip")
            if is_file and (known := self._blackboard(part, folders) or _canvas(part, folders)):
                return known
        is_index = parts[-1] == "index.html" and folders in self._brightspace
        return Submission(folders, kind=INDEX if is_index else "")

    def _blackboard(self, name: str, folders: tuple[str, ...]) -> Submission | None:
        found = _BLACKBOARD.fullmatch(name)
        if found and found["receipt"]:
            return Submission(folders, kind=RECEIPT, attempt=found["attempt"])
        if found and (found["word"] == "attempt" or found["attempt"] in self.attempts):
            return Submission(folders, *self.attempts.get(found["attempt"], (found["id"], found["id"])))
        return None


def _canvas(name: str, folders: tuple[str, ...]) -> Submission | None:
    if (found := _CANVAS_QUIZ.fullmatch(name)) and len(found["id"]) > 1:
        return Submission(folders, found["student"].replace("_", " ").strip(), found["id"])
    if (found := _CANVAS.fullmatch(name)) and _is_canvas(found):
        return Submission(folders, found["student"] or "", found["id"] or found["code"], found["kind"] or "")
    return None
