"""Scores and flags by the writers' groups and by length, as `evaluate fairness` gives them."""

import logging
from pathlib import Path
from typing import Any

import pandas as pd

import onprompt
from benchmarks.page import INDEX, SHARED, WORK, publish, table
from benchmarks.sets import stored_vectors
from onprompt.evaluation.fairness import FEWEST_ESSAYS
from onprompt.evaluation.metrics import Estimate

COLUMNS = ("gender", "grade", "race_ethnicity", "ses")
FIGURES = {"relevance": "relevance", "off_topic": "`off_topic`", "review": "review"}
HEADER = ("Group", "Essays", "Mean relevance", "Gap on the same prompts", "Off topic %", "Sent to review %")


def _shown(row: Any, figure: str) -> str:
    estimate = Estimate(*(getattr(row, figure + end) for end in ("", "_low", "_high")))
    if pd.isna(estimate.value):
        return "too few shared prompts"
    return estimate.show(percent=not figure.startswith("relevance"))


def _finding(groups: pd.DataFrame, figure: str) -> str:
    """The groups whose gap in this figure has an interval that excludes 0."""
    clear = groups[groups[f"{figure}_gap_low"] * groups[f"{figure}_gap_high"] > 0]
    gaps = [
        f"{name} ({gap:+.3f})" if figure == "relevance" else f"{name} ({100 * gap:+.1f} points)"
        for name, gap in zip(clear.label, clear[f"{figure}_gap"], strict=True)
    ]
    return f"- Clear gaps in {FIGURES[figure]}: {'; '.join(gaps) or 'none'}."


def _misfiled(folder: Path) -> str:
    """Grade 8 alone, by whether its title is also an older grade's."""
    essays = pd.read_csv(folder / "essays.csv", dtype=str).merge(
        pd.read_csv(folder / "writers.csv", dtype=str)
    )
    young = essays[essays.grade == "8"]
    shared = young.prompt_id.isin(essays.prompt_id[essays.grade != "8"])
    groups = onprompt.evaluate(
        "fairness",
        young.assign(title=shared.map({True: "shared", False: "own"})),
        prompts=folder / "prompts.csv",
        group_column="title",
        index=INDEX,
    ).set_index("group")
    return (
        f"- Grade 8's gaps rest on the {shared.sum()} essays that share a title with older grades, of which "
        f"{groups.off_topic['shared']:.0%} are `off_topic`, against {groups.off_topic['own']:.1%} of its "
        "others.\n  The corpus seems to misfile them: in a model-labelled sample of 15, all answer another "
        "prompt. They count in every row."
    )


def main() -> None:
    logging.getLogger("onprompt").setLevel(logging.ERROR)
    folder = SHARED / "essays" / "ellipse_titles"
    with stored_vectors():
        every = onprompt.evaluate(
            "fairness",
            folder / "essays.csv",
            prompts=folder / "prompts.csv",
            metadata=folder / "writers.csv",
            group_column=COLUMNS,
            index=INDEX,
            report=WORK / "fairness.html",
        )
        misfiled = _misfiled(folder)
    groups = every[every.essays >= FEWEST_ESSAYS]
    forms = {"grade": "Grade {}", "length in words": "{} words"}
    groups = groups.assign(label=[forms.get(row.by, "{}").format(row.group) for row in groups.itertuples()])
    rows = [
        [row.label, f"{row.essays:,}", f"{row.relevance:.3f}"]
        + [_shown(row, figure) for figure in ("relevance_gap", "off_topic", "review")]
        for row in groups.itertuples()
    ]
    findings = "\n".join([*(_finding(groups, figure) for figure in FIGURES), misfiled])
    publish(
        "fairness",
        f"""## Fairness

`make bench ONLY=fairness`: `evaluate fairness` on the {every.attrs["essays"]:,} essays of ellipse_titles. \
{len(every) - len(groups)} groups under {FEWEST_ESSAYS} essays are not shown.
A gap is to the other essays on the same prompts, and is clear if its interval excludes 0, as one in twenty \
does by chance.
No essay is labelled for relevance, so a gap may lie in the writing or in the scoring.

{findings}

{table(HEADER, rows)}
""",
    )


if __name__ == "__main__":
    main()
