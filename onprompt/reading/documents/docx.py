"""Word documents, as they read with all tracked changes accepted.

python-docx leaves out insertions, content controls, text boxes and notes, so the XML is walked directly.
"""

import posixpath
import zipfile
from email import message_from_bytes

from onprompt.reading.archives import read_member
from onprompt.reading.checks import UNSUPPORTED, FileProblem, pictures_only
from onprompt.reading.documents.office import Element, Flow, attribute, hidden_styles, local_name, parse_part
from onprompt.reading.documents.webpage import webpage_text

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " "}
# Deleted and moved text, settings (which hold tab stops), and pronunciation guides.
_UNSEEN = frozenset({"del", "moveFrom", "pPr", "rPr", "sdtPr", "rt"})


def _setting(element: Element, path: str, name: str = "val") -> str:
    found = element.find(path)
    return "" if found is None else attribute(found, name)


def _switch(element: Element, path: str) -> bool | None:
    """None if the element leaves the matter to its style."""
    found = element.find(path)
    return None if found is None else attribute(found, "val") not in ("0", "false", "off")


class _Document:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.main = next(part for _, kind, part in self._relations("") if kind == "officeDocument")
        related = self._relations(self.main)
        self._parts = {identifier: part for identifier, _, part in related}
        self._notes = {
            (f"{local_name(note)}Reference", attribute(note, "id")): note
            for _, kind, part in related
            if kind in ("footnotes", "endnotes") and part in archive.namelist()
            for note in parse_part(archive, part)
        }
        self._hidden = hidden_styles(
            {
                attribute(style, "styleId"): (
                    _setting(style, "{*}basedOn"),
                    _switch(style, "{*}rPr/{*}vanish"),
                )
                for _, kind, part in related
                if kind == "styles" and part in archive.namelist()
                for style in parse_part(archive, part).iterfind("{*}style")
            }
        )

    def _relations(self, part: str) -> list[tuple[str, str, str]]:
        """The id, kind and name of each part that one refers to."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        if listing not in self._archive.namelist():
            return [] if part else [("", "officeDocument", "word/document.xml")]
        return [
            (
                relation.get("Id", ""),
                relation.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, relation.get("Target", ""))).lstrip("/"),
            )
            for relation in parse_part(self._archive, listing)
        ]

    def text_of(self, element: Element) -> str:
        flow = Flow()
        for child in element:
            self._visit(child, flow)
        return flow.text()

    def _visit(self, element: Element, flow: Flow) -> None:
        name = local_name(element)
        if name == "t":
            flow.parts.append(element.text or "")
        elif name in _CHARACTERS:
            flow.parts.append(_CHARACTERS[name])
        elif name == "txbxContent":
            flow.boxes.append(self.text_of(element))
        elif name in ("footnoteReference", "endnoteReference"):
            if (note := self._notes.pop((name, attribute(element, "id")), None)) is not None:
                flow.notes.append(self.text_of(note))
        elif name == "altChunk":
            flow.parts += [self._chunk_text(self._parts.pop(attribute(element, "id"))), "\n"]
        elif not self._is_unseen(element, name):
            # Alternatives are one thing drawn for newer and older versions of Word.
            for child in element[:1] if name == "AlternateContent" else element:
                self._visit(child, flow)
            if name == "p" and not _runs_on(element):
                flow.end_paragraph()

    def _is_unseen(self, element: Element, name: str) -> bool:
        if name == "sdt":  # A form's "Click here to enter text".
            return bool(_switch(element, "{*}sdtPr/{*}showingPlcHdr"))
        if name != "r":
            return name in _UNSEEN
        direct = _switch(element, "{*}rPr/{*}vanish")
        if direct is not None or not self._hidden:
            return bool(direct)
        styles = [
            _setting(element, "{*}rPr/{*}rStyle"),
            _setting(next(element.iterancestors("{*}p"), element), "{*}pPr/{*}pStyle"),
            _setting(next(element.iterancestors("{*}tbl"), element), "{*}tblPr/{*}tblStyle"),
        ]
        # In Word, a hidden style inside a hidden style shows its text.
        return sum(style in self._hidden for style in styles) % 2 == 1

    def _chunk_text(self, part: str) -> str:
        """Web editors export their HTML inside an otherwise empty document."""
        data = read_member(self._archive, part)
        if part.endswith((".mht", ".mhtml")):
            pages = (
                page for page in message_from_bytes(data).walk() if page.get_content_type() == "text/html"
            )
            payload = next(pages).get_payload(decode=True)
            data = payload if isinstance(payload, bytes) else b""
        elif not part.endswith((".htm", ".html", ".xhtml", ".txt")):
            raise FileProblem(UNSUPPORTED, "The document embeds another. Open it in Word and save it again.")
        return webpage_text(data) or ""


def _runs_on(paragraph: Element) -> bool:
    """Whether its end was deleted, or it is a drop cap: the first letter of the next paragraph."""
    is_drop_cap = _setting(paragraph, "{*}pPr/{*}framePr", "dropCap") in ("drop", "margin")
    return is_drop_cap or paragraph.find("{*}pPr/{*}rPr/{*}del") is not None


def docx_text(archive: zipfile.ZipFile) -> str:
    document = _Document(archive)
    root = parse_part(archive, document.main)
    text = document.text_of(root).strip()
    if not text and next(root.iter("{*}drawing", "{*}pict"), None) is not None:
        raise pictures_only()
    return text
