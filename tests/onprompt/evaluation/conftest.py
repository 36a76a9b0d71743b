from pathlib import Path

import pandas as pd
import pytest

GENRES = Path(__file__).parents[3] / "benchmarks" / "genres"


@pytest.fixture(scope="session")
def genre_prompts():
    return pd.read_csv(GENRES / "prompts.csv")


@pytest.fixture(scope="session")
def genre_essays():
    """Five model-written essays on each of 30 prompts."""
    return pd.read_csv(GENRES / "essays.csv")[["essay_id", "prompt_id", "text"]]


@pytest.fixture(scope="session")
def labelled(genre_essays):
    """Every fifth essay is moved to another prompt, and labelled off topic."""
    frame = genre_essays.assign(stray=genre_essays.index % 5 == 0)
    frame.loc[frame.stray, "prompt_id"] = frame.prompt_id[(frame.index[frame.stray] + 35) % 150].to_numpy()
    return frame
