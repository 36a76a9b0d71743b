"""What a user does in a browser."""

import csv

import pypdfium2
import pytest

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "</script><img src=x onerror=alert(1)><i>&amp;"
PHONE = {"width": 360, "height": 640}


def press(scope, name):
    scope.get_by_role("button", name=name, exact=isinstance(name, str)).press("Enter")


def download(page, name):
    with page.expect_download() as started:
        press(page, name)
    return started.value


def csv_rows(page):
    """The downloaded CSV, by essay."""
    with download(page, "Download CSV").path().open(encoding="utf-8-sig", newline="") as file:
        return {row["essay_id"]: row for row in csv.DictReader(file)}


def names(page):
    return page.locator(".essays td.name button").all_inner_texts()


def open_essay(page, name):
    press(page.locator(".essays"), name)
    return page.locator("dialog")


def printed(page, button=None):
    """The text of each sheet of paper, without spaces: PDFium breaks lines anywhere in narrow columns."""
    if button:
        page.evaluate("() => { window.print = () => {}; }")
        press(page, button)
    return [
        "".join(each.get_textpage().get_text_range().split()) for each in pypdfium2.PdfDocument(page.pdf())
    ]


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")
