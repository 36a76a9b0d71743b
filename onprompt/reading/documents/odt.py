"""OpenDocument text, as it reads with all tracked changes accepted."""

import zipfile

from onprompt.reading.archives import read_member
from onprompt.reading.checks import locked, pictures_only
from onprompt.reading.documents.office import Element, Flow, attribute, hidden_styles, local_name, parse_part

_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_UNSEEN = frozenset(
    """tracked-changes annotation note-citation number forms ruby-text hidden-text script binary-data
    table-of-content-source bibliography-source""".split()  # noqa: SIM905
)


def _text_of(element: Element, hidden: set[str]) -> str:
    flow = Flow()
    for child in element:
        _visit(child, flow, hidden)
    return flow.text()


def _visit(element: Element, flow: Flow, hidden: set[str]) -> None:
    name = local_name(element)
    is_picture_label = name in ("title", "desc") and "svg" in str(element.tag)
    is_hidden = (
        attribute(element, "style-name") in hidden
        or attribute(element, "display") == "none"
        or any(attribute(field, "is-hidden") == "true" for field in element.iterfind("{*}hidden-paragraph"))
    )
    if name in _UNSEEN or is_picture_label or is_hidden:
        return
    if name in _CHARACTERS:
        flow.parts.append(_CHARACTERS[name])
    elif name == "note-body":
        flow.notes.append(_text_of(element, hidden))
    elif name in ("frame", "custom-shape"):
        flow.boxes.append(_text_of(element, hidden))
    else:
        # A line end in the XML is only a space.
        flow.parts.append((element.text or "").replace("\n", " "))
        for child in element:
            _visit(child, flow, hidden)
            flow.parts.append((child.tail or "").replace("\n", " "))
        if name in ("p", "h"):
            flow.end_paragraph()


def _hides(style: Element) -> bool | None:
    """None if the style leaves the matter to its parent."""
    displays = filter(None, (attribute(setting, "display") for setting in style))
    return next((display in ("none", "false") for display in displays), None)


def odt_text(archive: zipfile.ZipFile) -> str:
    manifest = "META-INF/manifest.xml"
    if manifest in archive.namelist() and b"encryption-data" in read_member(archive, manifest):
        raise locked()
    root = parse_part(archive, "content.xml")
    shared = [parse_part(archive, "styles.xml")] if "styles.xml" in archive.namelist() else []
    styles = [style for part in shared for style in part.iterfind("{*}styles/{*}style")]
    hidden = hidden_styles(
        {
            attribute(style, "name"): (attribute(style, "parent-style-name"), _hides(style))
            for style in (*styles, *root.iterfind("{*}automatic-styles/{*}style"))
        }
    )
    body = next(root.iter("{*}body"))
    text = _text_of(body, hidden).strip()
    if not text and next(body.iter("{*}image"), None) is not None:
        raise pictures_only()
    return text
