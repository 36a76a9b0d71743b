"""PDF, through PDFium, the engine in Chrome."""

import ctypes
import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from onprompt.reading import checks
from onprompt.reading.checks import FileProblem
from onprompt.reading.documents.page_furniture import Line, body_lines

# PDFium may be used by one thread at a time.
_LOCK = threading.Lock()
# PDFium joins a line that ends in a hyphen to the next, and puts this in the hyphen's place.
_LINE_HYPHEN = "\x02"
_LINE = re.compile(rf"[^\s{_LINE_HYPHEN}][^\r\n{_LINE_HYPHEN}]*{_LINE_HYPHEN}?")
_BULLET = re.compile(r"^[•◦▪▫●○■□‣⁃\uf000-\uf0ff][\s\u200b]*")
_GLUED_DIGITS = re.compile(r"(?<=[^\s\d])\d{1,3}\b")
_UNDECODED = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
# A scanning app stamps a few words of real text on its pictures.
_STAMP_WORDS = 12


def pdf_text(data: bytes) -> tuple[str, str]:
    """The text, and a remark if some pages are pictures."""
    with _LOCK:
        try:
            with closing(pdfium.PdfDocument(data)) as document:
                pages, pictures = _pages(document)
        except pdfium.PdfiumError as error:
            is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
            raise (checks.locked() if is_locked else checks.damaged("a PDF")) from error
    if pictures and pictures >= sum(map(bool, pages)):
        raise checks.pictures_only()
    text = "\n".join(filter(None, (_BULLET.sub("", line) for line in body_lines(pages))))
    if len(_UNDECODED.findall(text)) > len(text) / 5:
        fix = "Export it again from the original, or run text recognition (OCR) on it."
        raise FileProblem(checks.SCANNED, f"The PDF's fonts do not say which letters they draw. {fix}")
    remark = f"Pages that are pictures were not read: {pictures} of {len(pages)}." if pictures else ""
    return _UNDECODED.sub("", text), remark


def _pages(document: pdfium.PdfDocument) -> tuple[list[list[Line]], int]:
    """Each page's lines, and the number of pages that are pictures."""
    if len(document) > checks.MAX_PAGES:
        raise FileProblem(
            checks.TOO_LONG, f"The PDF is over the limit of {checks.MAX_PAGES:,} pages. Split it."
        )
    pages, pictures, characters = [], 0, 0
    for number in range(len(document)):
        with closing(document[number]) as page:
            # What was typed into a form's boxes becomes part of the page, in memory only.
            raw.FPDFPage_Flatten(page, raw.FLAT_PRINT)
        with closing(document[number]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            if characters > checks.MAX_CHARACTERS:
                raise checks.too_many_characters()
            lines = list(_lines(page, text))
            is_picture = _is_picture(page, sum(len(line.text.split()) for line in lines))
        pages.append([] if is_picture else lines)
        pictures += is_picture
    return pages, pictures


def _is_picture(page: pdfium.PdfPage, words: int) -> bool:
    if words > _STAMP_WORDS:
        return False
    covered, strokes = 0.0, 0
    for item in page.get_objects():
        strokes += item.type == raw.FPDF_PAGEOBJ_PATH
        if item.type == raw.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = item.get_bounds()
            covered += (right - left) * (top - bottom)
    # Handwriting on a tablet is saved as strokes.
    return bool(
        covered > 0.5 * page.get_width() * page.get_height() or (not words and (covered or strokes > 50))
    )


def _lines(page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> Iterator[Line]:
    _, foot, _, head = page.get_bbox()
    height = head - foot or 1.0
    # Character by character, because only then is a place in the string also PDFium's index.
    codes = (raw.FPDFText_GetUnicode(text, index) for index in range(text.count_chars()))
    characters = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)

    def unless_raised(digits: re.Match[str]) -> str:
        is_note_mark = _size(text, digits.start()) < 0.9 * _size(text, digits.start() - 1)
        return " " * len(digits[0]) if is_note_mark else digits[0]

    x, y = ctypes.c_double(), ctypes.c_double()
    for found in _LINE.finditer(_GLUED_DIGITS.sub(unless_raised, characters)):
        raw.FPDFText_GetCharOrigin(text, found.start(), x, y)
        line = found[0].replace(_LINE_HYPHEN, "-")
        words = line.encode("utf-16", "surrogatepass").decode("utf-16", "replace").split()
        level, size = (y.value - foot) / height, _size(text, found.start()) / height
        yield Line(" ".join(words), level, size, _is_artifact(text, found.start()))


def _is_artifact(text: pdfium.PdfTextPage, index: int) -> bool:
    item = raw.FPDFText_GetTextObject(text, index)
    for place in range(raw.FPDFPageObj_CountMarks(item)):
        name, length = (ctypes.c_ushort * 16)(), ctypes.c_ulong()
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(item, place), name, ctypes.sizeof(name), length)
        if bytes(name).decode("utf-16-le", "replace").rstrip("\0") == "Artifact":
            return True
    return False


def _size(text: pdfium.PdfTextPage, index: int) -> float:
    """The size in points at which a character is drawn."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text, index, matrix)
    return float(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
