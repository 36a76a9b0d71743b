"""Small files of each format, made from their parts."""

import csv
import io
import zipfile

import openpyxl

CARS = (
    "Our town has too many cars, and the air near my school smells of "
    "petrol from early morning until the shops close."
)
BUSES = (
    "If the buses came every ten minutes and cost very little, most of my "
    "neighbours would be glad to stop driving to work."
)
SOUP = (
    "On cold days my grandfather cooks a thick soup of beans and carrots, "
    "and all of us eat it together with dark bread."
)
WORD = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" xmlns:r="urn:r"'
)
OPEN_DOCUMENT = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "draw", "svg", "style", "table")
)


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def docx(body, **related):
    """`related` gives each kind of related part its file name and content."""
    links = "".join(
        f'<R Id="{kind}" Type="x/{kind}" Target="{name}"/>' for kind, (name, _) in related.items()
    )
    return zipped(
        {
            "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>",
        }
        | {f"word/{name}": content for name, content in related.values()}
    )


def run(text, settings=""):
    return f"<w:r><w:rPr>{settings}</w:rPr><w:t>{text}</w:t></w:r>"


def odt(body, manifest="", automatic="", named=""):
    own = f"<office:automatic-styles>{automatic}</office:automatic-styles>"
    content = f"<office:document {OPEN_DOCUMENT}>{own}<office:body>{body}</office:body></office:document>"
    styles = f"<office:document {OPEN_DOCUMENT}><office:styles>{named}</office:styles></office:document>"
    return zipped(
        {
            "content.xml": content,
            "styles.xml": styles,
            "META-INF/manifest.xml": f"<manifest>{manifest}</manifest>",
        }
    )


def line(text, level, size=12):
    return f"BT /F {size} Tf 72 {level} Td ({text}) Tj ET\n"


def lines(*texts):
    return "".join(line(text, 708 - 14 * place) for place, text in enumerate(texts))


PICTURE = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"


def pdf(*pages, trailer="", catalog="", on_page="", in_font="", more=()):
    """`more` are further objects, numbered from 5 in a PDF of one page."""
    font = f"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica{in_font}>>>>>>"
    kids = " ".join(f"{3 + 2 * place} 0 R" for place in range(len(pages)))
    objects = [f"<</Type/Catalog/Pages 2 0 R{catalog}>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for page in pages:
        contents = f"/Contents {len(objects) + 2} 0 R{on_page}"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources{font}{contents}>>")
        objects.append(f"<</Length {len(page)}>>stream\n{page}\nendstream")
    objects += more
    source, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(source):010} 00000 n \n"
        source += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(source)}\n%%EOF"
    return (source + table + end).encode()


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def as_csv(*rows, separator=","):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(rows)
    return stream.getvalue()
