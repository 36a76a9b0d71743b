"""Users' text, made harmless to a terminal."""

import re

# Control characters but for tab and line ends.
_CODES = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)"
# These turn text round. Names in Arabic or Hebrew are often saved with them.
_DIRECTION_MARKS = "[\u202a-\u202e\u2066-\u2069]"


def shown(text: str, keep_direction: bool = False) -> str:
    r"""An escape code comes out as \x1b."""
    pattern = _CODES if keep_direction else f"{_CODES}|{_DIRECTION_MARKS}"
    return re.sub(pattern, lambda found: found[0].encode("unicode_escape").decode(), text)
