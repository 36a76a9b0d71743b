"""Things about an essay that a person should look at. A flag is one file here, and one line in `FLAGS`."""

from scoring.flags import (
    copies_source,
    memorised,
    missing_parts,
    non_answer,
    not_english,
    partly_off_topic,
    repetition,
    restates_prompt,
    too_short,
)
from scoring.flags.flag import Evidence, Finding, Flag

# In the order in which they are reported. Those that compare essays are in scoring/verdict.py.
FLAGS = (
    Flag("too_short", too_short.find),
    Flag("restates_prompt", restates_prompt.find),
    Flag("repetition", repetition.find),
    Flag("not_english", not_english.find),
    Flag("partly_off_topic", partly_off_topic.find),
    Flag("non_answer", non_answer.find),
    Flag("memorised", memorised.find),
    Flag("copies_source", copies_source.find),
    Flag("missing_parts", missing_parts.find),
)


def find_flags(evidence: Evidence) -> list[tuple[Finding, ...]]:
    """Each essay's flags."""
    found: list[tuple[Finding, ...]] = [()] * len(evidence.batch.texts)
    for flag in FLAGS:
        for row, message in flag.find(evidence):
            found[row] += (Finding(flag.name, message),)
    return found
