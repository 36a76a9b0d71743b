import io
import zipfile

import openpyxl
import pytest
import xlwt

from onprompt.reading import read_essays
from tests.onprompt.reading.builders import CARS, OPEN_DOCUMENT, SOUP, zipped

IDS = [
    (123, "0000000", "0000123"),
    (45, '"S"000', "S045"),
    (1234, "000-000", "001-234"),
    (7, "General", "7"),
    (1.1, "0.00", "1.10"),
    (2, "0.0", "2.0"),
    (3.456, "0.0", "3.456"),
]


def xlsx():
    """The table starts at B3."""
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active["B3"], book.active["C3"] = "id", "text"
    for row, (number, code, _) in enumerate(IDS, 4):
        book.active.cell(row, 2, number).number_format = code
        book.active.cell(row, 3, CARS)
    book.save(stream)
    return stream.getvalue()


def repacked(*changes, rename=str):
    with zipfile.ZipFile(io.BytesIO(xlsx())) as archive:
        parts = {rename(name): archive.read(name).decode() for name in archive.namelist()}
    for old, new in changes:
        assert any(old in part for part in parts.values())
        parts = {name: part.replace(old, new) for name, part in parts.items()}
    return zipped(parts)


def xls():
    book, stream = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Essays")
    sheet.write(2, 1, "id")
    sheet.write(2, 2, "text")
    for row, (number, code, _) in enumerate(IDS, 3):
        sheet.write(row, 1, number, xlwt.easyxf(num_format_str=code))
        sheet.write(row, 2, CARS)
    book.save(stream)
    return stream.getvalue()


def cell(text, value=None, more=""):
    kind = '"string"' if value is None else f'"float" office:value="{value}"'
    return f"<table:table-cell office:value-type={kind} {more}><text:p>{text}</text:p></table:table-cell>"


def ods(rows=None):
    filled = [cell("id") + cell("text"), *(cell(shown, number) + cell(CARS) for number, _, shown in IDS)]
    rest = '<table:table-cell table:number-columns-repeated="16000"/>'
    blank = '<table:table-row table:number-rows-repeated="{}">' + rest + "</table:table-row>"
    table = "".join(
        f"<table:table-row><table:table-cell/>{cells}{rest}</table:table-row>" for cells in filled
    )
    rows = rows or blank.format(2) + table + blank.format(1_000_000)
    sheet = f'<table:table table:name="Essays">{rows}</table:table>'
    body = f"<office:body><office:spreadsheet>{sheet}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {OPEN_DOCUMENT}>{body}</office:document-content>",
        }
    )


STRICT = [
    ("schemas.openxmlformats.org/spreadsheetml/2006/main", "purl.oclc.org/ooxml/spreadsheetml/main"),
    (
        "schemas.openxmlformats.org/officeDocument/2006/relationships",
        "purl.oclc.org/ooxml/officeDocument/relationships",
    ),
]
WORKBOOKS = {
    "plain.xlsx": xlsx,
    "strict.xlsx": lambda: repacked(*STRICT),
    "empty fill.xlsx": lambda: repacked(("<fill><patternFill/></fill>", "<fill/>")),
    "wrong extent.xlsx": lambda: repacked(('ref="B3:C10"', 'ref="A1"')),
    "backslashes.xlsx": lambda: repacked(rename=lambda name: name.replace("/", "\\")),
    "capitals.xlsx": lambda: repacked(
        rename=lambda name: name.replace("sheet1", "Sheet1").replace("styles", "Styles")
    ),
    "far blank cell.xlsx": lambda: repacked(
        ("</sheetData>", '<row r="999999"><c r="XFD999999" s="1"/></row></sheetData>')
    ),
    "old.xls": xls,
    "renamed.xls": xlsx,
    "open.ods": ods,
}


@pytest.mark.parametrize("name", WORKBOOKS)
def test_any_workbook_is_read_with_its_ids_as_shown(tmp_path, name):
    (tmp_path / name).write_bytes(WORKBOOKS[name]())
    found = [(e.row, e.essay_id, e.text) for e in read_essays([tmp_path / name])]
    assert found == [(row, shown, CARS) for row, (_, _, shown) in enumerate(IDS, 4)]


def test_a_web_page_called_xls_names_its_cause(read):
    assert "save it as xlsx" in read("export.xls", f"<table><tr><td>text<tr><td>{SOUP}</table>").message


def test_tab_separated_text_called_xls(read):
    assert read("export.xls", f"id\ttext\n1\t{SOUP}").text == SOUP


@pytest.mark.parametrize("name", ["plain.xlsx", "old.xls", "open.ods"])
def test_a_cut_off_workbook_is_corrupt(read, name):
    assert read(name, WORKBOOKS[name]()[:700]).status == "corrupt"


def test_a_sheet_that_would_not_fit_in_memory_is_refused(read):
    far = '<row r="99999"><c r="ZZ99999"><v>1</v></c></row></sheetData>'
    assert read("far.xlsx", repacked(("</sheetData>", far))).status == "too_large"
    for text, columns in (("a", 50), (CARS * 20, 1)):
        cells = cell(text, more=f'table:number-columns-repeated="{columns}"')
        rows = f'<table:table-row table:number-rows-repeated="1000000">{cells}</table:table-row>'
        assert read("repeated.ods", ods(rows)).status == "too_large"


@pytest.mark.parametrize(("shown", "number", "expected"), [("1,10", 1.1, "1.10"), ("1,000", 1000, "1000")])
def test_a_comma_in_a_shown_number(read, shown, number, expected):
    rows = [cell("id") + cell("text"), cell(shown, number) + cell(CARS)]
    assert (
        read("a.ods", ods("".join(f"<table:table-row>{row}</table:table-row>" for row in rows))).essay_id
        == expected
    )
