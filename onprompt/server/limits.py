"""How much one server takes on."""

from dataclasses import dataclass

MB = 1_000_000

PROMPT_CHARACTERS = 10_000
DRAFT_CHARACTERS = 30_000
API_ESSAYS = 200
UPLOAD_ESSAYS = 5_000
UPLOAD_CHARACTERS = 20_000_000
SILENT_SECONDS = 30.0


@dataclass(frozen=True)
class Lane:
    """A kind of request: the bytes that its body may have, and how many may be under way at once."""

    size: int
    at_once: int


JSON = Lane(2 * MB, 32)
UPLOADS = Lane(200 * MB, 2)
UPLOAD_PATH = "/page/report"
