import csv
import io
import json
import os
import subprocess
import sys

import openpyxl
import pytest

from indexes.errors import OnpromptError
from onprompt.output import tables
from onprompt.output.tables import check_output, write_csv, write_table

HEADER = ["id", "student", "score", "words", "off_topic", "note"]
ROW = ["007", 'José, "Jo"\nRuiz', -1 / 3, 12, False, None]
FORMULAS = ["=1+1", "+1", "-2+3", "@SUM(A1)", "\tx", " =1", "{=1}", "<r><t>x</t></r>", "http://example.org"]


@pytest.mark.parametrize(("name", "separator"), [("a.CSV", ","), ("a.tsv", "\t")])
def test_delimited_files_open_in_excel(tmp_path, name, separator):
    write_table(tmp_path / "new" / name, HEADER, [ROW])
    text = (tmp_path / "new" / name).read_bytes().decode()
    assert text[0] == "\ufeff"
    assert list(csv.reader(io.StringIO(text[1:]), delimiter=separator)) == [
        HEADER,
        ["007", ROW[1], "-0.333333", "12", "false", ""],
    ]


def test_workbooks_and_json_lines_keep_types(tmp_path):
    write_table(tmp_path / "a.xlsx", HEADER, [ROW])
    write_table(tmp_path / "a.jsonl", HEADER, [ROW])
    expected = ["007", ROW[1], -0.333333, 12, False, None]
    assert list(map(list, openpyxl.load_workbook(tmp_path / "a.xlsx").active.values)) == [HEADER, expected]
    assert json.loads((tmp_path / "a.jsonl").read_bytes()) == dict(zip(HEADER, expected, strict=True))


def test_text_never_becomes_a_formula(tmp_path):
    stream = io.StringIO()
    write_csv(stream, ["=head"], [[text] for text in FORMULAS])
    guarded = ["'=head", *(f"'{text}" for text in FORMULAS[:6]), *FORMULAS[6:]]
    assert stream.getvalue().splitlines() == guarded
    write_table(tmp_path / "a.xlsx", ["=head"], [[text] for text in FORMULAS])
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in ["=head", *FORMULAS]]


def test_numbers_that_are_not_numbers_or_round_to_zero():
    stream = io.StringIO()
    write_csv(stream, ["a", "b"], [[float("nan"), -1e-9]])
    assert stream.getvalue().splitlines()[1] == ",0.000000"


def test_standard_output_is_utf8_without_a_mark_in_any_locale():
    script = "from onprompt.output.tables import write_table; write_table(None, ['a'], [['\\u0141']])"
    output = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert output == "a\r\nŁ\r\n".encode()


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_a_failed_run_leaves_the_earlier_file(tmp_path, suffix):
    def rows():
        yield ["half a character \ud83d and a \x00"]
        raise KeyboardInterrupt

    path = tmp_path / f"a.{suffix}"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        write_table(path, ["a"], rows())
    assert [(found, found.read_text()) for found in tmp_path.iterdir()] == [(path, "earlier")]


def test_excels_limits_are_never_passed_silently(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "XLSX_ROWS", 2)
    write_table(tmp_path / "a.xlsx", ["a"], [["x" * 40_000]])
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").active["A2"].value.endswith("limit for a cell]")
    with pytest.raises(OnpromptError, match="rows at most"):
        write_table(tmp_path / "a.xlsx", ["a"], [[1], [2]])


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("scores.pdf", r"\.csv, \.tsv"),
        ("essays", "is a folder"),
        ("essays/../prompts.csv", "one of the inputs"),
        ("essays/more.csv", "among the essays"),
        ("prompts.csv/scores.csv", "Cannot write"),
    ],
)
def test_a_bad_output_is_refused(tmp_path, name, said):
    (tmp_path / "essays").mkdir()
    (tmp_path / "essays/more.csv").write_text("id,text\n1,Cars.")
    (tmp_path / "prompts.csv").write_text("prompt_id,prompt\np,Ban cars?")
    with pytest.raises(OnpromptError, match=said):
        check_output(tmp_path / name, [tmp_path / "essays", tmp_path / "prompts.csv"])


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_an_earlier_result_among_the_essays_may_be_replaced(tmp_path, suffix):
    path = tmp_path / f"scores.{suffix}"
    check_output(path, [tmp_path])
    assert not any(tmp_path.iterdir())
    write_table(
        path,
        ["essay_id", "prompt_id", "status", "relevance", "off_topic", "matched_terms"],
        [["a", "p", "ok", 0.5, False, ""]],
    )
    check_output(path, [tmp_path])


def test_a_negative_number_stays_a_number(tmp_path):
    write_table(tmp_path / "t.csv", ["mark"], [["-3"], ["-0,5"], ["-3+A1"]])
    assert (tmp_path / "t.csv").read_text("utf-8-sig").split() == ["mark", "-3", '"-0,5"', "'-3+A1"]


@pytest.mark.parametrize(("rows", "limit"), [(20_000, 50_000), (1, 3000)])
def test_a_full_disk_leaves_the_earlier_workbook_whole_and_says_one_line(tmp_path, rows, limit):
    pytest.importorskip("resource")
    (tmp_path / "t.xlsx").write_text("earlier")
    script = f"""if True:
        import pathlib, resource, sys
        from onprompt import OnpromptError
        from onprompt.output.tables import write_table
        resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))
        try:
            write_table(pathlib.Path(sys.argv[1]), ["n"], ([n] for n in range({rows})))
        except OnpromptError as error:
            sys.exit(str(error))"""
    done = subprocess.run(
        [sys.executable, "-B", "-c", script, tmp_path / "t.xlsx"], capture_output=True, text=True
    )
    [line] = done.stderr.splitlines()
    assert "Make room" in line
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
