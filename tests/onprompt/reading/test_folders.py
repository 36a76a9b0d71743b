import os

import pytest

from indexes.errors import OnpromptError
from onprompt.output.tables import write_table
from onprompt.reading import checks, read_essays
from tests.onprompt.reading.builders import fill, zipped


def test_ids_are_relative_paths_in_natural_order(handed_in):
    names = ["a/essay.txt", "b/deep/essay.TXT", "essay2.txt", "Essay10.txt", "Zoë"]
    essays = handed_in({name: f"By {name}" for name in reversed(names)})
    assert [(e.essay_id, e.text) for e in essays] == [(name, f"By {name}") for name in names]


def test_litter_is_skipped(handed_in):
    litter = [".DS_Store", "__MACOSX/a.txt", "._a.txt", "Thumbs.db", "desktop.ini", "~$a.docx", ".git/HEAD"]
    essays = handed_in(dict.fromkeys([*litter, "a_files/logo.png", "scores.csv.run.json", "a.html"], "Cars."))
    assert [e.essay_id for e in essays] == ["a.html"]


def test_canvas(handed_in):
    page = "<title>Cars: Bo Chen</title><body><h1>Cars: Bo Chen</h1><div><h1>My title</h1><p>Two.</p></div>"
    essays = handed_in(
        {
            "anon_77_text.html": page,
            "chenbo_LATE_4102_text.html": page,
            "leeann_4101_90210_My_essay-1.txt": "One.",
            "o'neilpat_late_4104_90211_5_123_x.txt": "Three.",
            "rayzoe_4103_link.html": "<a href='x'>Click here</a>",
            "scan_2024_03_15.txt": "Four.",
        }
    )
    assert [(e.student, e.status, e.text) for e in essays] == [
        ("", "ok", "My title\nTwo."),
        ("chenbo", "ok", "My title\nTwo."),
        ("leeann", "ok", "One."),
        ("o'neilpat", "ok", "Three."),
        ("rayzoe", "link_only", ""),
        ("", "ok", "Four."),
    ]


def test_moodle(handed_in):
    essays = handed_in(
        {
            "Ann Lee_12_assignsubmission_file_/essay.txt": "One.",
            "Bo Chen_13_assignsubmission_onlinetext/onlinetext.html": "<p>Two.</p>",
            "José Ruiz_14_assignsubmission_file_essay.txt": "Three.",
        },
        prompt_ids={"cars"},
    )
    found = [(e.student, e.text, e.prompt_id) for e in essays]
    assert found == [("Ann Lee", "One.", ""), ("Bo Chen", "Two.", ""), ("José Ruiz", "Three.", "")]


def test_a_subfolder_names_the_prompt(handed_in):
    files = {
        "Cars/9b/a.txt": "a",
        "cars.zip": zipped({"b.txt": "b"}),
        "loose.txt": "c",
        "meals/more.csv": "text\nd",
        "year/unknown/e.txt": "e",
    }
    found = {e.text: e.prompt_id for e in handed_in(files, prompt_ids=["cars", "meals"])}
    assert found == {"a": "cars", "b": "cars", "c": "", "d": "meals", "e": "unknown"}
    assert {e.prompt_id for e in handed_in(files)} == {""}


def test_bad_files_become_rows_and_the_rest_are_read(handed_in, tmp_path):
    essays = handed_in(
        {
            "a.zip": "no zip",
            "b.pages": "x",
            "c.txt": "",
            "grades.csv": "name,mark\nAnn,5",
            "more.csv": "text\nCars.",
            "z.zip": zipped({"in/y.txt": "Cars."}),
        }
    )
    assert [(e.essay_id, e.status) for e in essays] == [
        ("a.zip", "corrupt"),
        ("b.pages", "unsupported"),
        ("c.txt", "empty"),
        ("grades.csv", "bad_table"),
        ("more.csv row 2", "ok"),
        ("z.zip/in/y.txt", "ok"),
    ]
    assert not any(str(tmp_path) in e.message for e in essays)


def test_equal_names_under_several_paths_stay_apart(tmp_path):
    fill(tmp_path, {"9a/essay.txt": "a", "9b/essay.txt": "b", "9c/other.txt": "c"})

    def ids(*names):
        return [essay.essay_id for essay in read_essays([tmp_path / name for name in names])]

    assert ids("9a", "9b") == ids("9a/essay.txt", "9b/essay.txt") == ["9a/essay.txt", "9b/essay.txt"]
    assert ids("9a", "9c", "9a") == ["essay.txt", "other.txt"]


def test_the_prompt_and_earlier_results_are_not_essays(tmp_path):
    report = '<head><meta name="generator" content="onprompt"></head><p>Scores</p>'
    fill(tmp_path, {"essay.txt": "Cars.", "prompt.txt": "Ban cars?", "report.html": report})
    scores = ["essay_id", "student", "prompt_id", "status", "relevance", "off_topic", "matched_terms", "text"]
    sentences = ["essay_id", "prompt_id", "sentence_no", "start", "end", "sentence", "relevance"]
    for suffix in ("csv", "tsv", "xlsx", "jsonl"):
        write_table(tmp_path / f"scores.{suffix}", scores, [["x"] * 8])
        write_table(tmp_path / f"sentences.{suffix}", sentences, [["x"] * 7])
    for paths in ([tmp_path], sorted(tmp_path.iterdir())):
        assert [e.essay_id for e in read_essays(paths, skip=[tmp_path / "prompt.txt"])] == ["essay.txt"]
    with pytest.raises(OnpromptError, match="own results"):
        read_essays([tmp_path / "scores.csv"])


def test_a_missing_path_or_empty_folder_is_an_error(tmp_path):
    with pytest.raises(OnpromptError, match="No essays were found"):
        read_essays([tmp_path])
    with pytest.raises(OnpromptError, match=r"gone\.txt does not exist"):
        read_essays([fill(tmp_path, {"a.txt": "a"}), tmp_path / "gone.txt"])


def test_links_that_loop_or_dangle(tmp_path):
    try:
        (tmp_path / "again").symlink_to(tmp_path, target_is_directory=True)
    except OSError:
        pytest.skip("this user may not make links")
    (tmp_path / "lost.txt").symlink_to(tmp_path / "gone.txt")
    essays = read_essays([fill(tmp_path, {"a.txt": "a"})])
    assert [(e.essay_id, e.status) for e in essays] == [("a.txt", "ok"), ("lost.txt", "unreadable")]


def test_a_zips_own_paths_are_never_written_to(tmp_path):
    fill(tmp_path, {"in/all.zip": zipped({"../up.txt": "a", "/root.txt": "b", "c\\d.txt": "c"})})
    assert [e.essay_id for e in read_essays([tmp_path / "in/all.zip"])] == ["c/d.txt", "root.txt", "up.txt"]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["all.zip", "in"]


def test_locked_and_damaged_members(tmp_path):
    data = bytearray(zipped({"a.txt": "locked", "b.txt": "damaged", "c.txt": "fine"}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    data[data.index(b"b.txt") + 6] ^= 0xFF
    essays = read_essays([fill(tmp_path, {"all.zip": bytes(data)})])
    assert [e.status for e in essays] == ["encrypted", "corrupt", "ok"]


def test_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(checks, "MAX_ARCHIVE_EXPANSION", 10_000)
    nested = zipped({"a.txt": "a"})
    for _ in range(3):
        nested = zipped({"in.zip": nested})
    twice = zipped({name: zipped({"a.txt": "a" * 6_000}) for name in ("1.zip", "2.zip")})
    fill(tmp_path, {"big.txt": "", "deep.zip": nested, "twice.zip": twice})
    os.truncate(tmp_path / "big.txt", checks.MAX_FILE_BYTES + 1)
    assert [(e.essay_id, e.status) for e in read_essays([tmp_path])] == [
        ("big.txt", "too_large"),
        ("deep.zip/in.zip/in.zip/in.zip", "too_large"),
        ("twice.zip/1.zip/a.txt", "ok"),
        ("twice.zip/2.zip", "too_large"),
    ]
