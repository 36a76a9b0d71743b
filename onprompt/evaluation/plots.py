"""Three kinds of plot, drawn as SVG. Colours and fonts come from the page's style sheet."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
from numpy.typing import ArrayLike

from onprompt.evaluation.metrics import Estimate, Floats

_WIDTH, _HEIGHT = 500, 250
_MARGIN, _AXIS = 16, 44
_LINE_HEIGHT = 22
# About the mean width of a letter, and the most that a label may have.
_LETTER, _LONGEST_LABEL = 6.8, 36
_BINS = 20


@dataclass(frozen=True)
class Plot:
    caption: str
    svg: str


@dataclass(frozen=True)
class _Scale:
    """From values to pixels. The first and last of `ticks` lie at `start` and `end`."""

    ticks: Sequence[float]
    start: float
    end: float

    @classmethod
    def covering(cls, values: ArrayLike, start: float, end: float) -> "_Scale":
        low, high = float(np.min(values)), float(np.max(values))
        high = high if high - low > 1e-9 else low + 1
        power = 10 ** math.floor(math.log10((high - low) / 5))
        step = next(each * power for each in (1, 2, 5, 10) if (high - low) / (each * power) <= 5.001)
        steps = range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
        return cls([each * step for each in steps], start, end)

    def __call__(self, value: float) -> float:
        return float(np.interp(value, [self.ticks[0], self.ticks[-1]], [self.start, self.end]))


@dataclass
class _Canvas:
    height: float
    root: Element = field(default_factory=lambda: Element("svg", role="img"))

    def add(self, tag: str, style: str, text: str = "", **attributes: float | str) -> Element:
        shown = {name: at if isinstance(at, str) else f"{at:.1f}" for name, at in attributes.items()}
        element = SubElement(self.root, tag, {"class": style} | shown)
        element.text = text
        return element

    def x_axis(self, x: _Scale, top: float, title: str) -> None:
        bottom = self.height - _AXIS
        for tick in x.ticks:
            self.add("line", "grid", x1=x(tick), x2=x(tick), y1=top, y2=bottom)
            self.add("text", "tick middle", f"{tick:g}", x=x(tick), y=bottom + 16)
        self.add("text", "middle", title, x=(x.start + x.end) / 2, y=bottom + 36)

    def y_axis(self, y: _Scale, x: _Scale, title: str) -> None:
        for tick in y.ticks:
            self.add("line", "grid", x1=x.start, x2=x.end, y1=y(tick), y2=y(tick))
            self.add("text", "tick end", f"{tick:g}", x=x.start - 6, y=y(tick) + 4)
        self.add("text", "middle", title, x=-(y.start + y.end) / 2, y=12, transform="rotate(-90)")

    def legend(self, names: Sequence[str]) -> float:
        """Draw it at the top, on as many lines as it takes, and return where the plot may begin."""
        left, top = float(_AXIS), 12.0
        for number, name in enumerate(map(_label, names)):
            if left + (width := 44 + _LETTER * len(name)) > _WIDTH + _MARGIN:
                left, top = _AXIS, top + _LINE_HEIGHT
            self.add("line", f"curve series-{number}", x1=left, x2=left + 22, y1=top - 4, y2=top - 4)
            self.add("text", "", name, x=left + 28, y=top)
            left += width
        return top + _LINE_HEIGHT

    def plot(self, caption: str) -> Plot:
        self.root.attrib |= {"viewBox": f"0 0 {_WIDTH} {self.height:g}", "aria-label": caption}
        return Plot(caption, tostring(self.root, encoding="unicode", method="html"))


def _label(name: str) -> str:
    return name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…"


def _axes(
    names: Sequence[str], xs: ArrayLike, ys: ArrayLike, titles: Sequence[str]
) -> tuple[_Canvas, _Scale, _Scale]:
    canvas = _Canvas(_HEIGHT)
    top = canvas.legend(names)
    canvas.height += top
    x, y = _Scale.covering(xs, _AXIS + 4, _WIDTH - _MARGIN), _Scale.covering(ys, canvas.height - _AXIS, top)
    canvas.x_axis(x, top, titles[0])
    canvas.y_axis(y, x, titles[1])
    return canvas, x, y


def _points(x: _Scale, y: _Scale, xs: Floats, ys: Floats) -> str:
    return " ".join(dict.fromkeys(f"{x(across):.1f},{y(up):.1f}" for across, up in zip(xs, ys, strict=True)))


def ranges(caption: str, axis: str, rows: Sequence[tuple[str, Estimate]], scale: float = 1) -> Plot:
    """A dot for each row's value, on a bar from its low to its high."""
    canvas = _Canvas(len(rows) * _LINE_HEIGHT + 8 + _AXIS)
    values = [at * scale for _, each in rows for at in (each.value, each.low, each.high) if at is not None]
    left = _MARGIN + _LETTER * max(len(_label(name)) for name, _ in rows)
    x = _Scale.covering([*values, 0], left, _WIDTH - _MARGIN)
    canvas.x_axis(x, 0, axis)
    if x.ticks[0] < 0:
        canvas.add("line", "marker", x1=x(0), x2=x(0), y1=0, y2=canvas.height - _AXIS)
    for number, (name, each) in enumerate(rows):
        y = 15 + number * _LINE_HEIGHT
        canvas.add("text", "end", _label(name), x=left - 10, y=y + 4)
        if each.low is not None and each.high is not None:
            canvas.add("line", "range", x1=x(each.low * scale), x2=x(each.high * scale), y1=y, y2=y)
        if each.value is not None:
            canvas.add("circle", "dot", cx=x(each.value * scale), cy=y, r=4)
    return canvas.plot(caption)


def distributions(caption: str, scores: Mapping[str, Floats], threshold: float | None = None) -> Plot:
    """A histogram of relevance for each group, in shares of that group, so that a small one shows too."""
    edges = np.linspace(0, 1, _BINS + 1)
    shares = [100 * np.histogram(each, edges)[0] / each.size for each in scores.values()]
    titles = "Relevance", "Share of the group, %"
    canvas, x, y = _axes(list(scores), edges, np.append(shares, 0), titles)
    for number, heights in enumerate(shares):
        outline = _points(x, y, np.repeat(edges, 2), np.pad(np.repeat(heights, 2), 1))
        canvas.add("polyline", f"curve series-{number}" + " filled" * (len(shares) < 3), points=outline)
    if threshold is not None:
        canvas.add("line", "marker", x1=x(threshold), x2=x(threshold), y1=y.start, y2=y.end)
        canvas.add(
            "text", "middle", f"Threshold {threshold:g}", x=x(np.clip(threshold, 0.13, 0.9)), y=y.end - 5
        )
    return canvas.plot(caption)


def trade_off(
    caption: str,
    scores: Mapping[str, tuple[Floats, Floats]],
    points: Mapping[str, tuple[float, float]] | None = None,
) -> Plot:
    """Misses against false alarms as the threshold rises, from each system's on- and off-topic scores.

    `points` marks rules by their two rates.
    """
    points = points or {}
    widest = max([0.3, *(1.2 * false_alarms for false_alarms, _ in points.values())])
    titles = "False alarms: on-topic essays flagged, %", "Off-topic essays missed, %"
    canvas, x, y = _axes(list(scores), [0, 100 * min(widest, 1)], [0, 100], titles)
    for number, (on, off) in enumerate(scores.values()):
        cuts = np.quantile(on, np.linspace(0, min(x.ticks[-1] / 100, 1), 200), method="lower")
        thresholds = np.unique([cuts, np.nextafter(cuts, np.inf)])
        flagged, caught = (
            100 * np.searchsorted(np.sort(each, None), thresholds) / each.size for each in (on, off)
        )
        # Where many scores tie, the last step leaves the plot.
        shown = np.append(flagged[flagged < x.ticks[-1]], x.ticks[-1])
        missed = np.append(100 - caught[: len(shown) - 1], np.interp(x.ticks[-1], flagged, 100 - caught))
        canvas.add("polyline", f"curve series-{number}", points=_points(x, y, shown, missed))
    for number, (name, (false_alarms, missed_share)) in enumerate(points.items()):
        across, up = x(100 * false_alarms), y(100 * missed_share)
        canvas.add("circle", "dot", cx=across, cy=up, r=4.5)
        canvas.add("text", "halo", name, x=across + 8, y=up + (16 if number % 2 else -6))
    return canvas.plot(caption)
