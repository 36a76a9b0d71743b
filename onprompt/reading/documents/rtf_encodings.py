"""The encodings that an RTF file declares, for itself and for each of its fonts."""

import codecs
import re
from dataclasses import dataclass

# The numbers of \fcharset, from the RTF specification. The Mac's Asian ones extend those of Windows.
_CHARSETS = {
    0: "cp1252", 77: "mac_roman", 78: "cp932", 79: "cp949", 80: "gbk", 81: "cp950", 83: "cp1255",
    84: "mac_arabic", 85: "mac_greek", 86: "mac_turkish", 87: "cp874", 88: "mac_latin2", 89: "mac_cyrillic",
    128: "cp932", 129: "cp949", 130: "johab", 134: "gbk", 136: "cp950", 161: "cp1253", 162: "cp1254",
    163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251", 222: "cp874", 238: "cp1250",
    254: "cp437", 255: "cp850",
}  # fmt: skip
_PLATFORMS = {"ansi": "cp1252", "mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
_OTHER_PAGES = {"10000": "mac_roman", "10007": "mac_cyrillic", "10029": "mac_latin2", "65001": "utf-8"}
_FONT = re.compile(r"\\f(\d+)[^;{}]{0,200}?\\(fcharset|cpg)(\d+)")
_HEAD_CHARACTERS = 400


@dataclass(frozen=True)
class Encodings:
    usual: str
    default_font: str
    by_font: dict[str, str]

    def of(self, font: str) -> str:
        return self.by_font.get(font or self.default_font, self.usual)


def _code_page(number: str) -> str:
    try:
        return codecs.lookup(_OTHER_PAGES.get(number, f"cp{number}")).name
    except LookupError:
        return ""


def declared_encodings(source: str) -> Encodings:
    words = dict(re.findall(r"\\([a-z]+)(\d*)", source[:_HEAD_CHARACTERS]))
    platform = next((name for word, name in _PLATFORMS.items() if word in words), "cp1252")
    fonts = {
        font: _code_page(number) if word == "cpg" else _CHARSETS.get(int(number), "")
        for font, word, number in _FONT.findall(source)
    }
    usual = _code_page(words.get("ansicpg", "")) or platform
    return Encodings(usual, words.get("deff", ""), {font: name for font, name in fonts.items() if name})
