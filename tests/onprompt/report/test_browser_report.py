import re

import pypdfium2
import pytest

from indexes.store.index import open_index
from onprompt.essay import Essay
from onprompt.inputs import tasks_from
from onprompt.reading import read_essays
from onprompt.report import write_report
from onprompt.scorer import Scorer
from onprompt.settings import Settings
from scoring.task.task import Task

MARKUP = "</script><img src=x onerror=alert(1)><i>&amp;"


@pytest.fixture(scope="module")
def fast(sample_index):
    return Scorer.of(open_index(sample_index), Settings(fast=True))


@pytest.fixture(scope="module")
def sample_report(sample_index, encoder, sample, sample_prompts, tmp_path_factory):
    """The address of the sample's report, and its results by id."""
    scorer, path = Scorer.of(open_index(sample_index)), tmp_path_factory.mktemp("report") / "report.html"
    essays = read_essays([sample / "essays"], prompt_ids=sample_prompts)
    results = scorer.results(essays, tasks_from(None, sample_prompts), detail=True)
    write_report(path, results, scorer)
    return path.as_uri(), {result.row.essay_id: result for result in results}


@pytest.fixture
def report_of(fast, open_page, tmp_path):
    def show(essays, prompt, **options):
        write_report(tmp_path / "report.html", fast.results(essays, Task(prompt), detail=True), fast)
        return open_page((tmp_path / "report.html").as_uri(), **options)

    return show


def names(scope):
    return scope.locator(".essays td.name button").all_inner_texts()


def test_tables_sort_and_filter_and_the_essays_to_review_come_with_reasons(open_page, sample_report):
    url, results = sample_report
    section = open_page(url, offline=True).locator(".prompt").first
    rows = [result.row for result in results.values() if result.row.prompt_id == "city_cars"]
    assert names(section) == [row.essay_id for row in sorted(rows, key=lambda row: row.relevance)]
    for sign in (1, -1):
        section.get_by_role("button", name="Words").click()
        assert names(section) == [row.essay_id for row in sorted(rows, key=lambda row: sign * row.words)]

    doubtful = [row for row in rows if row.off_topic or row.flags]
    assert 0 < len(doubtful) < len(rows)
    assert set(section.locator(".review li p").all_inner_texts()) == {row.message for row in doubtful}
    section.get_by_label("Show").select_option("To review")
    assert set(names(section)) == {row.essay_id for row in doubtful}
    section.get_by_label("Show").select_option("All essays")
    section.get_by_label("Find").fill("ESSAY_02")
    assert names(section) == ["city_cars/essay_02.txt"]


def test_each_essay_shows_its_whole_text_with_drift_and_missed_parts(open_page, sample_report):
    url, results = sample_report
    page = open_page(url)
    assert any(result.feedback.drifting_passages for result in results.values())
    assert any(result.feedback.unaddressed_parts for result in results.values())
    for name, result in results.items():
        page.locator(".essays").get_by_text(name).dispatch_event("click")
        assert page.locator("dialog .text").text_content() == result.text
        drifting = [each.text for each in result.feedback.sentences if each.drifts]
        assert page.locator("dialog .text .drifts").all_text_contents() == drifting
        missed = page.locator("dialog aside ul:not(.chips) li").all_text_contents()
        assert missed == list(result.feedback.unaddressed_parts)
        page.keyboard.press("Escape")


def test_the_keyboard_reaches_every_control_and_steps_through_essays(open_page, sample_report):
    page = open_page(sample_report[0])
    controls = page.locator("button:visible, a:visible, input:visible, select:visible")
    page.evaluate("window.reached = new Set(); addEventListener('focusin', (e) => reached.add(e.target))")
    for _ in range(controls.count()):
        page.keyboard.press("Tab")
    assert controls.evaluate_all("(all) => all.length > 30 && all.every((each) => reached.has(each))")

    first, second, *_ = names(page)
    page.locator(".essays td.name button").first.press("Enter")
    page.keyboard.press("ArrowRight")
    assert page.locator("dialog h2").inner_text() == second
    page.keyboard.press("Escape")
    assert page.locator(":focus").inner_text() == first


def test_each_shade_has_a_signal_besides_its_colour(open_page, sample_report):
    page = open_page(sample_report[0])
    page.locator(".essays td.name button").first.click()
    lines = page.locator(".legend > span").evaluate_all(
        "(all) => all.map((e) => getComputedStyle(e).textDecoration)"
    )
    assert len({re.sub(r"rgba?\(.*\)|[\d.]+px", "", line) for line in lines}) == len(lines) == 4


def test_users_text_stays_text(report_of):
    essays = [
        Essay(MARKUP, f"Cars {MARKUP} pollute.", prompt_id=MARKUP, student=MARKUP),
        Essay(MARKUP, "", status="corrupt", message=MARKUP),
    ]
    page = report_of(essays, f"Should cars be banned? {MARKUP}")
    page.locator(".essays td.name button").click()
    for place in (".prompt h2", "blockquote", ".unscored", "td.name", "dialog h2", "dialog .text"):
        assert MARKUP in page.locator(place).text_content()
    assert page.locator("img, i").count() == 0


def test_a_long_table_is_built_in_parts_on_screen_and_whole_on_paper(report_of):
    essays = [Essay(f"e{n}.txt", f"Cars pollute {n} cities.") for n in range(130)]
    page = report_of(essays, "Should cars be banned?")
    assert len(names(page)) == 25
    page.get_by_role("button", name="Show more").click()
    assert len(names(page)) == len(set(names(page))) == 125
    printed = "".join(sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf()))
    # PDFium takes a sheet of narrow columns for vertical text, and breaks its lines anywhere.
    printed = "".join(printed.split())
    # Each is too short, so it is in the list to review as well as in the table.
    assert sorted(re.findall(r"e\d+\.txt", printed)) == sorted(2 * [essay.essay_id for essay in essays])
    assert not re.search("Show(more|all)", printed)


def test_nothing_overflows_a_phones_screen(report_of):
    essays = [Essay("a_long_name_" * 12, "Cars " + "o" * 200), Essay("unread_" * 20, "", status="empty")]
    page = report_of(essays, "Should cars be banned?", viewport={"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    page.locator(".essays td.name button").click()
    assert page.locator(".reader-body").evaluate("(body) => body.scrollWidth <= body.clientWidth")


def test_a_preview_without_scripts_still_lists_the_scores(open_page, sample_report):
    url, results = sample_report
    cells = open_page(url, java_script_enabled=False).locator("td:nth-child(2)").all_inner_texts()
    assert cells == [f"{result.row.relevance:.2f}" for result in results.values()]
