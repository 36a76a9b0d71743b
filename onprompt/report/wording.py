"""Messages as a page shows them. Its reader has no command line."""

import re

_OPTION = re.compile(r"(?<!\S)--[a-z]{2,}|`(?:onprompt|make|pip) ")
_SENTENCE_END = re.compile(r"(?<=[.?!]) (?=[A-Z-])")


def without_options(message: str, instead: str = "") -> str:
    """The message less each sentence that names an option or a command, and then with `instead`."""
    sentences = _SENTENCE_END.split(message)
    kept = [each for each in sentences if not _OPTION.search(each)]
    return message if kept == sentences else " ".join([*kept, instead]).strip()
