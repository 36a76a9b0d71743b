import numpy as np
import pytest
from lxml import html

from indexes.errors import OnpromptError
from onprompt import calibrate, evaluate
from onprompt.evaluation.metrics import Estimate
from onprompt.evaluation.plots import distributions, ranges, trade_off

MARKUP = "</svg><script>x()</script>"


def test_every_page_has_its_plots_offline_and_users_text_stays_text(
    labelled, genre_prompts, sample_index, open_page, tmp_path
):
    frame = labelled.assign(group=np.where(labelled.stray, MARKUP, "others"), score=labelled.index % 4)
    options = {
        "prompts": genre_prompts,
        "index": sample_index,
        "fast": True,
        "report": tmp_path / "page.html",
    }
    runs = [
        (2, lambda: calibrate(frame, label_column="stray", **options)),
        (6, lambda: evaluate("off-topic", frame[:30], **options)),
        (5, lambda: evaluate("adherence", frame[:30], **options)),
        (2, lambda: evaluate("sentences", frame[:30], **options)),
        (8, lambda: evaluate("fairness", frame, group_column="group", **options)),
    ]
    for plots, run in runs:
        table = run()
        page = html.parse(options["report"]).getroot()
        assert len(page.xpath("//figure/svg")) == plots
        assert page.xpath("//tbody/tr/th")[0].text in table.iloc[0].tolist()
        assert not page.xpath("//script | //*[@src] | //*[@*='nan']")
    shown = open_page(options["report"].as_uri(), viewport={"width": 400, "height": 800})
    assert shown.get_by_role("rowheader", name=MARKUP).is_visible()
    assert shown.locator("svg text", has_text=MARKUP).first.is_visible()
    assert shown.evaluate("document.documentElement.scrollWidth") <= 400


def test_a_page_never_replaces_an_input(tmp_path):
    (essay := tmp_path / "essay.html").write_text("<p>Cars are loud.</p>")
    for essays in (tmp_path, [essay]):
        with pytest.raises(OnpromptError, match="Choose another name"):
            evaluate("fairness", essays, "Cars", report=essay)


def test_a_dot_lies_at_its_value_on_the_axis():
    svg = html.fromstring(ranges("", "", [("a", Estimate(0.2, 0.1, 0.5)), ("b", Estimate(None))], 100).svg)
    ticks = {each.text: each.get("x") for each in svg.find_class("tick")}
    [dot], [bar] = svg.find_class("dot"), svg.find_class("range")
    assert [bar.get("x1"), dot.get("cx"), bar.get("x2")] == [ticks["10"], ticks["20"], ticks["50"]]


@pytest.mark.parametrize(("on", "off"), [([0.0], [0.0]), ([1.0] * 9, [0.0]), ([0.2, 0.2, 0.9], [0.1, 1.0])])
def test_plots_of_tied_or_few_scores_stay_inside_their_frames(on, off):
    on, off = np.array(on), np.array(off)
    for plot in (
        distributions("", {"on": on, "off": off}, 0),
        trade_off("", {"a": (on, off)}, {"b": (1, 0)}),
    ):
        svg = html.fromstring(plot.svg)
        points = np.array([each.split(",") for each in svg.find("polyline").get("points").split()], float)
        assert len(points) > 1
        assert ((points >= 0) & (points <= np.array(svg.get("viewbox").split()[2:], float))).all()
