"""A threshold chosen on half of beetle's prompts, and tried on the other half."""

import logging
from typing import NamedTuple

import pandas as pd

import onprompt
from benchmarks.page import INDEX, SHARED, publish, table
from benchmarks.sets import stored_vectors
from onprompt.evaluation.metrics import Estimate
from onprompt.evaluation.rates import rate
from onprompt.evaluation.threshold import hold_out
from scoring.verdict import off_topic

# Many of beetle's prompts share their wording. Halving by wording keeps those together, which is harder.
TRIALS = (("prompt_id", 0.02), ("prompt_id", 0.05), ("prompt_id", 0.1), ("wording", 0.05))
HEADER = ("Halved by", "Tolerated %", "Threshold", "False alarms %", "Missed %", "Random halvings that hold")


class Trial(NamedTuple):
    """`worst` is the wording with the most false alarms in the other half, and `its_share` their share."""

    cells: list[str]
    false_alarms: Estimate
    worst: str
    its_share: float


def _trial(essays: pd.DataFrame, prompts: pd.DataFrame, by: str, tolerated: float) -> Trial:
    """`essays` are scored, and `prompts` in the order of their file."""
    numbers = essays.prompt_id.map(pd.Series(prompts[by].factorize()[0], prompts.prompt_id)).to_numpy()
    unseen, relevance, stray = numbers % 2 == 1, essays.relevance.to_numpy(float), essays.stray.to_numpy(bool)
    seen = essays.loc[~unseen, ["essay_id", "prompt_id", "text", "stray"]]
    tasks = dict(zip(prompts.prompt_id, prompts.wording, strict=True))
    chosen = onprompt.calibrate(
        seen, prompts=tasks, label_column="stray", false_alarms=tolerated, index=INDEX
    )
    flagged, on, off = off_topic(relevance, chosen.threshold[0]), unseen & ~stray, unseen & stray
    wrong, missed = rate(flagged[on], numbers[on]), rate(~flagged[off], numbers[off])
    halvings = hold_out(relevance, stray, numbers, tolerated)
    assert halvings
    shares = essays.prompt_id[flagged & on].map(tasks).value_counts(normalize=True)
    cells = [
        by.replace("_", " "),
        f"{100 * tolerated:g}",
        f"{chosen.threshold[0]:g}",
        *(each.show(percent=True) for each in (wrong, missed)),
        f"{halvings.held:.0%} of {halvings.splits}",
    ]
    return Trial(cells, wrong, *next(iter(shares.items()), ("", 0)))


def _finding(trials: list[Trial]) -> str:
    failed = [
        f"By {trial.cells[0]}, it exceeds {tolerated:.0%}: {trial.its_share:.0%} of the false alarms are on "
        f'"{trial.worst}"'
        for trial, (_, tolerated) in zip(trials, TRIALS, strict=True)
        if (trial.false_alarms.value or 0) > tolerated
    ]
    return "\n".join([f"The threshold holds in {len(trials) - len(failed)} of these {len(trials)}.", *failed])


def main() -> None:
    logging.getLogger("onprompt").setLevel(logging.ERROR)
    folder = SHARED / "essays" / "beetle"
    prompts = pd.read_csv(folder / "prompts.csv")[["prompt_id", "prompt"]]
    essays = pd.read_csv(folder / "essays.csv", keep_default_na=False).rename(columns={"off_topic": "stray"})
    with stored_vectors():
        rows = onprompt.score(essays, prompts=prompts, index=INDEX, require_encoder=True)
        scored = essays.assign(relevance=rows.relevance)[rows.status == "ok"]
        trials = [_trial(scored, prompts.rename(columns={"prompt": "wording"}), *each) for each in TRIALS]
    publish(
        "calibration",
        f"""## A calibrated threshold

`make bench ONLY=calibration`. `calibrate` sees every second of beetle's {len(prompts)} prompts, or of their \
{prompts.prompt.nunique()} wordings,
and the errors are those on the others. People labelled {scored.stray.sum():,} of the {len(scored):,} short \
answers off topic;
{len(essays) - len(scored):,} more get no score, as when the prompt is only "Why?". {_finding(trials)}

{table(HEADER, [trial.cells for trial in trials])}
""",
    )


if __name__ == "__main__":
    main()
