"""The text of one document, whatever its format."""

from onprompt.reading.encoding import decode
from onprompt.reading.files import File


def document_text(file: File, kind: str = "") -> str | None:
    return decode(file.read())
