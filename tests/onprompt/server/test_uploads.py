import csv
import io
import json
import tempfile

import pytest

from indexes.store.index import open_index
from onprompt.inputs import read_inputs
from onprompt.reading import Columns
from onprompt.run import Outputs, score_to_files
from onprompt.scorer import Scorer
from onprompt.server import limits
from onprompt.settings import Settings

PROMPT = "Should cars be banned from city centres?"
TEXT = "Cars pollute the city."


@pytest.fixture(scope="module")
def client(start_server, server_scorer):
    return start_server(server_scorer(fast=True))


@pytest.fixture(autouse=True)
def _nothing_is_left_on_disk(tmp_path_factory, monkeypatch):
    above = tmp_path_factory.mktemp("above")
    (above / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(above / "temporary"))
    yield
    assert list(above.rglob("*")) == [above / "temporary"]


def upload(client, files, prompt=PROMPT, table=None):
    parts = [("prompt", (None, prompt)), *(("essays", file) for file in files)]
    return client.post("/page/report", files=[*parts, *[("prompts", table)] * bool(table)])


def events(response):
    return [json.loads(line) for line in response.text.splitlines()]


def rows(response):
    return list(csv.DictReader(io.StringIO(events(response)[-1]["csv"].removeprefix("\ufeff"))))


def test_the_csv_is_the_command_lines_byte_for_byte(client, sample, sample_index, zip_of, tmp_path):
    files = {str(path.relative_to(sample)): path.read_bytes() for path in sample.glob("essays/*/*.txt")}
    files |= {"city_cars/copy.txt": files["essays/city_cars/essay_01.txt"], "=photo.jpg": "JFIF"}
    (tmp_path / "class.zip").write_bytes(zip_of(files))
    essays, prompts = read_inputs([tmp_path / "class.zip"], None, sample / "prompts.csv", Columns())
    scorer = Scorer.of(open_index(sample_index), Settings(fast=True))
    score_to_files(scorer, essays, prompts, Outputs(tmp_path / "scores.csv", report=tmp_path / "report.html"))

    table = ("prompts.csv", (sample / "prompts.csv").read_bytes())
    *progress, last = events(upload(client, [("class.zip", zip_of(files))], "", table))
    assert last["csv"].encode() == (tmp_path / "scores.csv").read_bytes()
    assert last["html"].encode() == (tmp_path / "report.html").read_bytes()
    assert progress == [{"done": 0, "total": 14}, {"done": 14, "total": 14}]


def test_a_table_may_bring_its_own_prompts(client):
    table = f"essay_id,text,prompt\n007,{TEXT},{PROMPT}\n"
    [row] = rows(upload(client, [("essays.csv", table)], prompt=""))
    assert (row["essay_id"], row["status"]) == ("007", "ok")


def test_the_prompt_table_inside_a_folder_is_no_essay(client):
    table = f"prompt_id,prompt\ncars,{PROMPT}\n"
    files = [("class/cars/a.txt", TEXT), ("class/prompts.csv", table), ("class/.DS_Store", "x")]
    [row] = rows(upload(client, files, "", ("prompts.csv", table)))
    assert (row["essay_id"], row["prompt_id"]) == ("cars/a.txt", "cars")


def test_a_files_name_is_only_a_label(client, tmp_path):
    (tmp_path / "own.txt").write_text("A file of the server's own machine.")
    names = ["a.txt", "a.txt", "../../b.txt", "..", "nul.txt", "é" * 300 + ".txt", str(tmp_path / "own.txt")]
    found = rows(upload(client, [(name, TEXT) for name in names]))
    assert [row["words"] for row in found] == ["4"] * len(names)
    assert {"a.txt", "a (2).txt", "b.txt"} < {row["essay_id"] for row in found}
    assert (tmp_path / "own.txt").read_text() == "A file of the server's own machine."


@pytest.mark.parametrize(
    ("files", "prompt", "reason"),
    [
        ([], PROMPT, "no essays yet"),
        ([("a.txt", TEXT)], " ", "Paste the task"),
        ([("a.txt", TEXT)], "What is it?", "only stop words"),
        ([("a.txt", TEXT)], "car " * limits.PROMPT_CHARACTERS, "over the limit"),
        ([(".DS_Store", "x"), ("Thumbs.db", "x")], PROMPT, "No essays were found in the upload"),
        ([("marks.csv", "who,what\nann,cars\n")], PROMPT, "call the columns"),
        ([("a", TEXT), ("a/b.txt", TEXT)], PROMPT, "could not be taken in"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_an_upload_that_cannot_be_scored_says_why(client, files, prompt, reason):
    response = upload(client, files, prompt)
    assert response.status_code == 422
    assert reason in response.json()["detail"]


@pytest.mark.parametrize(("limit", "value"), [("UPLOAD_ESSAYS", 2), ("UPLOAD_CHARACTERS", 2 * len(TEXT))])
def test_a_zip_is_limited_by_what_it_holds(client, zip_of, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    zips = [zip_of({f"{n}.txt": TEXT for n in range(size)}) for size in (2, 3)]
    assert [upload(client, [("class.zip", each)]).status_code for each in zips] == [200, 413]
