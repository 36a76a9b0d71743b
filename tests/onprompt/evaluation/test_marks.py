import pandas as pd
import pytest

from onprompt.arguments import read_arguments
from onprompt.evaluation.marks import read_marked
from onprompt.reading import Columns


@pytest.mark.parametrize(
    ("header", "named", "for_adherence", "for_holistic"),
    [
        (["Score"], None, "Score", "Score"),
        (["holistic", "grammar"], None, "holistic", "holistic"),
        (["Mark"], None, "Mark", "Mark"),
        (["holistic", "mark", "score"], None, "score", "holistic"),
        (["score", "grammar"], "grammar", "grammar", "grammar"),
    ],
)
def test_the_column_is_the_named_one_or_else_a_usual_one(
    header, named, for_adherence, for_holistic, tmp_path
):
    frame = pd.DataFrame({"text": ["Cars are loud."]} | {name: at for at, name in enumerate(header)})
    frame.to_csv(tmp_path / "essays.csv", index=False)
    for essays in (frame, tmp_path / "essays.csv", tmp_path):
        for holistic, column in ((False, for_adherence), (True, for_holistic)):
            marked, _ = read_marked(
                lambda keep, essays=essays: read_arguments(essays, "Cars", None, Columns(keep=keep)),
                named,
                holistic,
            )
            assert marked.marks.tolist() == [header.index(column)]
