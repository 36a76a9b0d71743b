"""The examples of docs/evaluation.md, as they are printed. test_comparisons runs the recipe for ICLE."""

import re
import sys
from pathlib import Path

import pandas as pd
import pytest

from onprompt.commands import main

MANUAL = (Path(__file__).parents[3] / "docs" / "evaluation.md").read_text("utf-8")
# Something that each example must print, by the words that name it.
PRINTS = {
    "calibrate": "Score with --threshold 0.",
    "score": "scores.csv",
    "evaluate fairness": "gender",
    "evaluate off-topic": "Equal error rate",
    "evaluate adherence": "Mean Spearman",
    "evaluate sentences": "Mean reciprocal rank",
}


@pytest.fixture(autouse=True)
def _a_users_folder(labelled, genre_prompts, sample_index, encoder, tmp_path, monkeypatch):
    """Short essays on few prompts, since the examples run every encoder."""
    essays = labelled[:100].assign(
        prompt_id=genre_prompts.prompt_id[labelled.index[:100] // 25].to_numpy(),
        text=labelled.text.str[:60],
        gender=["F", "M"] * 50,
        score=[1, 2, 3, 4] * 25,
    )
    essays.rename(columns={"stray": "off_topic"}).to_csv(tmp_path / "essays.csv", index=False)
    genre_prompts.to_csv(tmp_path / "prompts.csv", index=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ONPROMPT_INDEX", str(sample_index))


@pytest.mark.parametrize("command", re.findall(r"^    (onprompt .*)", MANUAL, re.MULTILINE))
def test_a_command_prints_its_figures_and_writes_its_files(command, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", command.split())
    with pytest.raises(SystemExit) as stop:
        main()
    printed = "".join(capsys.readouterr())
    assert stop.value.code == 0, printed
    assert PRINTS[command.removeprefix("onprompt ").partition(" essays.csv")[0]] in printed
    assert all(Path(name).stat().st_size for name in re.findall(r"(?:--report|-o) (\S+)", command))


def test_the_python_example_adds_its_expander_and_prints_a_threshold(capsys):
    [example] = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    exec(example, names := {})
    assert isinstance(names["table"], pd.DataFrame)
    assert {"synonyms p+e", "robust p+e"} < {*names["table"].system}
    assert 0 < float(capsys.readouterr().out.split()[-1]) < 1
