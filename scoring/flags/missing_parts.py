"""The judge found no answer to some part of the task."""

from scoring.flags.flag import Evidence, Found
from scoring.task.checklist import Checklist


def reason(checklist: Checklist) -> str:
    """The flag's message, or "" if no part is missing."""
    if not checklist.missing:
        return ""
    named = "; ".join(f'"{part}"' for part in checklist.missing)
    return f"Missing parts: no answer was found to {named}."


def find(evidence: Evidence) -> Found:
    return ((row, message) for row, each in enumerate(evidence.checklists) if (message := reason(each)))
