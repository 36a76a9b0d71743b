import csv
import threading

import pytest

from onprompt.reading import essay_from_text
from onprompt.server.access import Access
from scoring.model import ScoringModel
from scoring.task.task import Task

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "<img src=x onerror=alert(1)>"
PROMPT = "Should cars be banned from city centres?"
ESSAY = {"name": "a.txt", "mimeType": "text/plain", "buffer": b"Cars pollute the city."}


@pytest.fixture(scope="module")
def scorer(server_scorer):
    return server_scorer()


@pytest.fixture(scope="module")
def url(start_server, scorer):
    return start_server(scorer, on_sample=True).base_url


def press(page, name):
    page.get_by_role("button", name=name, exact=True).press("Enter")


def choose(page, name, files):
    with page.expect_file_chooser() as chooser:
        press(page, name)
    chooser.value.set_files(files)


def download(page, name):
    with page.expect_download() as started:
        press(page, name)
    return started.value


def names(page):
    return page.locator(".essays td.name button").all_inner_texts()


def test_a_teacher_uploads_a_zip_sorts_reads_and_downloads(
    open_page, url, scorer, car_essays, zip_of, tmp_path
):
    files = {f"{MARKUP}.txt": f"Traffic {MARKUP} is noisy.", **car_essays}
    rows = [
        each.row for each in scorer.results([essay_from_text(*each) for each in files.items()], Task(PROMPT))
    ]
    page = open_page(url)
    page.get_by_label("Paste the prompt").fill(PROMPT)
    choose(
        page,
        "Choose files",
        {"name": f"{MARKUP}.zip", "mimeType": "application/zip", "buffer": zip_of(files)},
    )
    expect(page.locator("#chosen")).to_contain_text(f"1 file: {MARKUP}.zip")
    press(page, "Check the essays")
    expect(page.get_by_role("heading", name="Relevance report")).to_be_focused()
    expect(page.get_by_text("This is the bundled sample")).to_be_visible()

    press(page, "Relevance")
    assert names(page) == [row.essay_id for row in sorted(rows, key=lambda row: -row.relevance)]
    page.locator(".essays").get_by_text("essay_01.txt").click()
    assert page.locator("dialog .text").text_content() == car_essays["essay_01.txt"]
    assert page.locator("dialog .text mark").count() > 0
    press(page, "Close")
    assert page.locator("img").count() == 0

    with download(page, "Download CSV").path().open(encoding="utf-8-sig", newline="") as file:
        saved = {row["essay_id"]: float(row["relevance"]) for row in csv.DictReader(file)}
    assert saved == {row.essay_id: row.relevance for row in rows}
    download(page, "Save report").save_as(tmp_path / "report.html")
    assert set(names(open_page((tmp_path / "report.html").as_uri(), offline=True))) == set(files)

    press(page, "Check other essays")
    expect(page.get_by_label("Paste the prompt")).to_have_value(PROMPT)
    expect(page.locator("#chosen")).to_be_empty()


def test_a_dropped_folder_is_scored_against_a_table_of_prompts(open_page, url, sample, sample_prompts):
    page = open_page(url)
    page.get_by_text("More than one prompt?").press("Enter")
    choose(page, "Choose a table of prompts", sample / "prompts.csv")
    data = {"items": [], "files": [str(sample / "essays")], "dragOperationsMask": 1}
    browser = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 400, "data": data})
    expect(page.locator("#chosen")).to_contain_text("12 files")
    press(page, "Check the essays")
    expect(page.locator(".prompt h2")).to_have_text(list(sample_prompts))


def test_a_teacher_sees_a_refusal_then_progress_and_can_cancel(open_page, url, scorer, monkeypatch):
    go_on = threading.Event()
    assess = ScoringModel.assess
    monkeypatch.setattr(ScoringModel, "assess", lambda *given: go_on.wait(60) and assess(*given))
    page = open_page(url)
    choose(page, "Choose files", ESSAY)
    press(page, "Check the essays")
    expect(page.get_by_role("alert")).to_contain_text("Paste the task")
    page.get_by_label("Paste the prompt").fill(PROMPT)
    press(page, "Check the essays")
    expect(page.locator("#status")).to_have_text("0 of 1 essay scored")
    press(page, "Cancel")
    expect(page.get_by_role("progressbar")).to_be_hidden()
    expect(page.locator("#problem")).to_be_empty()
    go_on.set()


def test_a_writer_sees_shading_and_suggestions_on_each_pause(open_page, url, scorer, car_essays):
    page = open_page(url.join("/write"))
    expect(page.get_by_text("This is the bundled sample")).to_be_visible()
    page.get_by_label("The prompt", exact=True).fill(PROMPT)
    suggestions, draft = page.locator("#advice .chips li"), page.get_by_label("Your writing")
    word = suggestions.first.inner_text()

    draft.press_sequentially(f"The {word} matters. {MARKUP}")
    expect(page.locator("#advice .text")).to_have_text(f"The {word} matters. {MARKUP}")
    expect(page.locator("#verdict")).to_contain_text("too early for a score")
    assert word not in suggestions.all_inner_texts()
    assert page.locator("img").count() == 0

    [result] = scorer.results([essay_from_text("", car_essays["essay_01.txt"])], Task(PROMPT), detail=True)
    draft.fill(result.text)
    draft.press("Tab")
    expect(page.locator("#verdict .score")).to_have_text(f"{result.row.relevance:.2f}")
    expect(page.get_by_label("Sentence scores")).to_be_focused()
    assert suggestions.all_inner_texts() == list(result.feedback.unused_terms)
    shown = page.locator(".sentence").evaluate_all("(all) => all.map((each) => Number(each.dataset.score))")
    assert shown == pytest.approx([each.relevance for each in result.feedback.sentences], abs=0.006)

    link = page.get_by_role("link", name="with this prompt").evaluate("(link) => link.href")
    page.get_by_label("The prompt", exact=True).fill("What is it?")
    expect(page.get_by_role("alert")).to_contain_text("only stop words")
    expect(page.locator("#advice")).to_be_empty()
    expect(open_page(link).get_by_label("The prompt", exact=True)).to_have_value(PROMPT)


def test_a_browser_gives_the_token_as_its_password(open_page, start_server, scorer):
    token = "a-token-for-tests-only"
    url = start_server(scorer, Access.of("127.0.0.1", [], token)).base_url
    page = open_page(url.join("/write#prompt=cars"), http_credentials={"username": "", "password": token})
    expect(page.get_by_text("Topic words you could use")).to_be_visible()
