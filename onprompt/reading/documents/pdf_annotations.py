"""What was typed on top of a PDF's pages: answers in a form's fields, and free text boxes."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from onprompt.reading.checks import MAX_CHARACTERS, too_many_characters

_HIDDEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_MARKING = (raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_WATERMARK)


@dataclass
class Typed:
    """A page's answers and boxes, each from the top down."""

    answers: list[str] = field(default_factory=list)
    boxes: list[str] = field(default_factory=list)


def _string(fill: Callable[[Any, int], int]) -> str:
    """PDFium says how many bytes a string needs, and then writes it."""
    size = fill(None, 0)
    if size > 2 * MAX_CHARACTERS:
        raise too_many_characters()
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    fill(buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0").strip()


def _position(annotation: Any) -> tuple[float, float]:
    box = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, box)
    return -max(box.top, box.bottom), box.left


def take_typed(document: pdfium.PdfDocument, page: pdfium.PdfPage, seen: set[tuple[str, str]]) -> Typed:
    """Take the typed text off a page, in memory only. `seen` has the fields read so far, as one may recur.

    A field's value is read, and not its drawing, which may be missing, stale, cut short or not for printing.
    """
    found = []
    for index in reversed(range(raw.FPDFPage_GetAnnotCount(page))):
        annotation, text = raw.FPDFPage_GetAnnot(page, index), ""
        kind, form = raw.FPDFAnnot_GetSubtype(annotation), document.formenv
        if kind == raw.FPDF_ANNOT_FREETEXT:
            text = _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
        elif kind == raw.FPDF_ANNOT_WIDGET and form:
            if raw.FPDFAnnot_GetFormFieldType(form, annotation) == raw.FPDF_FORMFIELD_TEXTFIELD:
                text = _string(partial(raw.FPDFAnnot_GetFormFieldValue, form, annotation))
        elif (
            kind == raw.FPDF_ANNOT_WIDGET
            and _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"FT")) == "Tx"
        ):
            # Programs that merge or split PDFs keep the fields but lose the form's list of them.
            text = _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"V"))
        name = _string(partial(raw.FPDFAnnot_GetFormFieldName, form, annotation)) if form and text else ""
        if text and not raw.FPDFAnnot_GetFlags(annotation) & _HIDDEN and not (name and (name, text) in seen):
            found.append((_position(annotation), kind, text))
            seen.add((name, text))
        if text or kind in _MARKING:
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
        raw.FPDFPage_CloseAnnot(annotation)
    typed = Typed()
    for _, kind, text in sorted(found):
        (typed.boxes if kind == raw.FPDF_ANNOT_FREETEXT else typed.answers).append(text)
    return typed
