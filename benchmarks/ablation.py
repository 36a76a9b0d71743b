"""What each part of `relevance` adds, and whether its constants hold on a set that did not choose them."""

from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

from benchmarks.page import publish, table
from benchmarks.sets import GENRES, REAL, contestants, essay_set, stored_vectors
from onprompt.evaluation.metrics import equal_error_rate, own_and_others
from onprompt.evaluation.systems import FAST
from scoring.encoder.onnx import load_encoder
from scoring.model import ScoringModel
from scoring.relevance.recipe import Recipe
from scoring.text.matrices import Floats

SETS = (*REAL, GENRES)
SHIPPED = Recipe()
WITHOUT = {
    "Wikipedia expansion": Recipe(expansion=0),
    "tf-idf altogether": Recipe(lexical=0),
    "calibration": Recipe(calibrate=False),
    "calibration from the prompt's side": Recipe(prompt_side=0),
    "the discount on genre": Recipe(discount_genre=False),
    "the soft maximum (a mean instead)": Recipe(temperature=10),
    "extra weight on the opening": Recipe(opening=False),
    "moving prompts towards responses": Recipe(towards_responses=0),
    "the discount for off-topic stretches": Recipe(knee=np.inf),
    "spelling correction": Recipe(correct_spelling=False),
    "ignoring copied words": Recipe(ignore_copying=False),
}
GRID = {"lexical": (0.15, 0.3, 0.6), "temperature": (0.1, 0.15), "prompt_side": (0.0, 0.3)}


@cache
def error_rates(recipe: Recipe, fast: bool) -> Floats:
    model = ScoringModel.load(contestants().index, None if fast else load_encoder(), recipe)
    rates = []
    for essays in map(essay_set, SETS):
        expansions = [contestants().scorers[FAST].expand(prompt) for prompt in essays.texts.prompts]
        with model.space() as space:
            z_scores = space.all_z_scores(essays.texts.split, expansions)
        rates.append(100 * equal_error_rate(*own_and_others(z_scores, essays.own)))
    return np.array(rates)


def _ablation(fast: bool) -> str:
    def row(name: str, recipe: Recipe) -> list[str]:
        rates = error_rates(recipe, fast)
        change = np.mean((rates / error_rates(SHIPPED, fast))[: len(REAL)]) - 1
        return [name, *(f"{rate:.1f}" for rate in rates), f"{change:+.0%}"]

    encoder_only = {"lexical", "temperature", "towards_responses", "knee"}
    rows = [
        row(f"without {name}", recipe)
        for name, recipe in WITHOUT.items()
        if not (fast and any(getattr(recipe, field) != getattr(SHIPPED, field) for field in encoder_only))
    ]
    return table(
        ["`--fast`" if fast else "Default", *SETS, "Mean change"], [row("as shipped", SHIPPED), *rows]
    )


def _leave_one_out() -> str:
    recipes = [replace(SHIPPED, **dict(zip(GRID, values, strict=True))) for values in product(*GRID.values())]  # type: ignore[arg-type]
    rates, shipped = np.array([error_rates(recipe, False) for recipe in recipes]), error_rates(SHIPPED, False)
    rows = []
    for left_out, name in enumerate(SETS):
        others = [at for at in range(len(REAL)) if at != left_out]
        best = int(np.argmin(np.log(rates[:, others]).mean(axis=1)))
        chosen = [getattr(recipes[best], field) for field in GRID]
        rows.append([name, *chosen, f"{rates[best, left_out]:.1f}", f"{shipped[left_out]:.1f}"])
    return table(["Left out", *GRID, "Its error rate", "As shipped"], rows)


def main() -> None:
    with stored_vectors():
        publish(
            "ablation",
            f"""## What each part adds

`make bench ONLY=ablation`. Equal error rate in % with one part taken out. The mean change is over the four
real sets. Some parts gain nothing here and are kept for other ends: the expansion gives the reasons and the
suggestions, moving prompts helps single sentences, and [Flags](#flags) shows what copying and off-topic
stretches would otherwise get away with.

{_ablation(fast=False)}

{_ablation(fast=True)}

The three main constants, chosen from a grid of {np.prod([len(each) for each in GRID.values()])} on the other
real sets and tried on the one left out. The design itself was arrived at with all five sets in view, so this
tests the constants only.

{_leave_one_out()}
""",
        )


if __name__ == "__main__":
    main()
