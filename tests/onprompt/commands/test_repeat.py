import json
import shutil

import pytest


@pytest.fixture(scope="module")
def first_run(cli, sample, sample_index, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    shutil.copytree(sample / "essays" / "city_cars", folder / "essays")
    (folder / "prompt.txt").write_text("Should cars be banned?")
    (folder / "points.txt").write_text("give your view\nsuggest other transport")
    options = (
        "--prompt-file prompt.txt --points-file points.txt --threshold 0.4 --add bus=2 --sentences t.csv"
    )
    done = cli(
        "score", "essays", *options.split(), "-o", "essays/s.xlsx", "--index", sample_index, cwd=folder
    )
    assert done.returncode == 0, done.stderr
    return folder


def test_the_record_holds_what_decided_the_rows_and_no_essay(first_run, sample_essays):
    text = (first_run / "essays/s.xlsx.run.json").read_text()
    record = json.loads(text)
    assert record["tasks"][0]["points"] == ["give your view", "suggest other transport"]
    assert record["thresholds"] == {"lowest": 0.4, "highest": 0.4}
    assert record["statuses"] == {"ok": 4}
    assert len(record["inputs"]) == 6
    assert record["models"]["encoder"]["revision"].startswith("sha256:")
    assert not any(sample_essays[number][60:90] in text for number in (1, 2, 3, 4))


def test_a_repeated_run_gives_the_same_bytes(cli, first_run, tmp_path):
    done = cli("repeat", first_run / "essays/s.xlsx.run.json", "-o", tmp_path)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "s.xlsx").read_bytes() == (first_run / "essays/s.xlsx").read_bytes()
    assert (tmp_path / "t.csv").read_bytes() == (first_run / "t.csv").read_bytes()


def test_each_changed_input_is_named(cli, first_run, tmp_path):
    moved = shutil.copytree(first_run, tmp_path / "moved")
    (moved / "essays/essay_01.txt").rename(moved / "essays/late.txt")
    (moved / "points.txt").write_text("give your view")
    done = cli("repeat", moved / "essays/s.xlsx.run.json", "--folder", moved)
    assert done.returncode == 2
    assert "essays/essay_01.txt is gone; essays/late.txt is new; points.txt has changed" in done.stderr


def test_no_key_reaches_the_record(cli, sample_index, tmp_path):
    (tmp_path / "empty.txt").touch()  # With no essay to judge, the server is never asked.
    judge = ["--judge", "http://me:secret@127.0.0.1:9/v1?key=secret", "--judge-model", "m"]
    arguments = ["empty.txt", "--prompt", "Why ban cars?", "--fast", "-o", "s.csv", "--index", sample_index]
    done = cli("score", *arguments, *judge, cwd=tmp_path, env={"ONPROMPT_JUDGE_KEY": "secret"})
    record = (tmp_path / "s.csv.run.json").read_text()
    assert "sent to http://127.0.0.1:9/v1" in done.stderr
    assert "http://127.0.0.1:9/v1" in record
    assert "secret" not in record + done.stderr
