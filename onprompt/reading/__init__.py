"""Essays and prompts, read from the files that people really have. See docs/files.md."""

from onprompt.reading.checks import essay_from_text
from onprompt.reading.essays import read_essays
from onprompt.reading.prompts import read_prompt_file, read_prompts
from onprompt.reading.tables.columns import Columns

__all__ = ["Columns", "essay_from_text", "read_essays", "read_prompt_file", "read_prompts"]
