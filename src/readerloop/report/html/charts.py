"""The charts that a result has data for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from markupsafe import Markup
from pydantic import ValidationError

from readerloop.report.html import chart_data as data
from readerloop.report.html import plots
from readerloop.report.html.plots import Scale
from readerloop.report.html.run import Run
from readerloop.report.html.wording import figure, left_out, name

_Shape = TypeVar("_Shape", bound=data.Shape)
MOST_SERIES, MOST_PANELS, MOST_READERS, MOST_ITEMS = len(plots.SHAPES), 8, 3, 24
_CHAPTER, _SHARE = Scale("chapter", format="d"), Scale(None, 0, 1, ".0%")


@dataclass(frozen=True)
class Chart:
    title: str
    svg: Markup
    summary: str
    """What it shows, for those who cannot see it."""
    legend: dict[str, int] = field(default_factory=dict)
    caption: str = ""


@dataclass(frozen=True)
class ReaderCharts:
    reader: data.Reader
    panels: list[Chart]
    comments: list[data.Comment]
    cut: str


class Charts:
    def __init__(self, run: Run) -> None:
        self._run = run
        self.cuts: list[str] = []
        """What was not drawn, and why."""
        curves = self._read("retention", data.Retention)
        diagrams = self._read("reliability", data.Reliability)
        subjects = dict.fromkeys([*(each.subject for each in curves), *(each.subject for each in diagrams)])
        ranked = [*(run.subjects if run.headline else ()), *subjects]
        ranked = sorted(dict.fromkeys(ranked), key=lambda subject: bool(run.role(subject)))
        self.styles = {subject: style for style, subject in enumerate(ranked[:MOST_SERIES])}
        if subjects:
            self.cuts.append(left_out(len(ranked), MOST_SERIES, "subject"))
        self.trade_off = self._trade_off()
        self.retention = self._retention([each for each in curves if each.subject in self.styles])
        self.reliability = list(self._reliability([each for each in diagrams if each.subject in self.styles]))
        readers = self._read("reader", data.Reader)
        readers.sort(key=lambda reader: self.styles.get(reader.subject, MOST_SERIES))
        self.readers = list(map(_reader, readers[:MOST_READERS]))
        self.readers_cut = left_out(len(readers), MOST_READERS, "method")
        likeness = self._few(self._read("distributions", data.Distribution), MOST_PANELS, "distribution")
        self.distributions = list(map(_distribution, likeness))
        paths = self._few(self._read("emotion", data.EmotionPath), MOST_PANELS, "emotion path")
        self.emotions = [_emotion(path) for path in paths if path.points or path.waypoints or path.resolution]

    def _read(self, key: str, shape: type[_Shape]) -> list[_Shape]:
        entries = (self._run.setting("charts", dict) or {}).get(key, [])
        kept = []
        for entry in entries if isinstance(entries, list) else [entries]:
            try:
                kept.append(shape.model_validate(entry))
            except ValidationError:
                self.cuts.append(f"Some {key} data is malformed, and is not drawn.")
        return kept

    def _few(self, items: list[_Shape], most: int, noun: str) -> list[_Shape]:
        self.cuts.append(left_out(len(items), most, noun))
        return items[:most]

    def _trade_off(self) -> Chart | None:
        run, layers, legend, said, tops = self._run, [], {}, [], [0.1]
        for subject, style in self.styles.items() if run.command == "bench" else ():
            row, x = run.figure(subject, "ncfu"), run.value(subject, "story_consistency")
            if row is None or row.value is None or x is None:
                continue
            low, high = (row.value if end is None else end for end in (row.low, row.high))
            if max(map(abs, (x, row.value, low, high))) <= data.LARGEST:
                layers += [plots.rule((x, low), (x, high), style, 2), plots.markers([(x, row.value)], style)]
                legend[subject] = style
                tops.append(high)
                said.append(f"{name(subject)}: NCFU {figure(row.value)}, consistency {figure(x)}")
        if not layers:
            return None
        absent = [name(subject) for subject in self.styles if subject not in legend and not run.role(subject)]
        caption = "Up and to the right is better." + (f" Not measured: {', '.join(absent)}." if absent else "")
        svg = plots.draw(layers, Scale("story consistency", 0.8, 1.01), Scale("NCFU", 0, 1.2 * max(tops)))
        return Chart("Uplift against story consistency", svg, "; ".join(said), legend, caption)

    def _retention(self, curves: list[data.Retention]) -> Chart | None:
        by_subject = {curve.subject: curve for curve in curves}
        if not by_subject:
            return None
        layers, said = [], []
        legend = {subject: style for subject, style in self.styles.items() if subject in by_subject}
        for subject, style in reversed(legend.items()):
            curve = by_subject[subject]
            chapters = curve.chapters or range(1, len(curve.values) + 1)
            layers += plots.line(list(zip(chapters, curve.values, strict=True)), style)
            said.append(f"{name(subject)} ends at {_percent(curve.values[-1])}")
        caption = f"The share of readers who read each chapter.{_within(curves[0].scenario)}"
        return Chart("Retention", plots.draw(layers, _CHAPTER, _SHARE), "; ".join(said), legend, caption)

    def _reliability(self, diagrams: list[data.Reliability]) -> Iterator[Chart]:
        outcomes = list(dict.fromkeys(each.outcome for each in diagrams))
        self.cuts.append(left_out(len(outcomes), MOST_PANELS, "reliability diagram"))
        for outcome in outcomes[:MOST_PANELS]:
            own = {each.subject: each for each in diagrams if each.outcome == outcome}
            legend = {subject: style for subject, style in self.styles.items() if subject in own}
            layers = [plots.rule((0, 0), (1, 1))]
            for subject, style in reversed(legend.items()):
                bins = own[subject].bins[:MOST_ITEMS]
                most = max(1, *(each.n for each in bins))
                layers.append(plots.line([(each.predicted, each.observed) for each in bins], style)[0])
                layers += [
                    plots.markers([(each.predicted, each.observed)], style, 12 + 130 * max(each.n, 0) // most)
                    for each in bins
                ]
            svg = plots.draw(layers, Scale("predicted", 0, 1, ".0%"), Scale("observed", 0, 1, ".0%"))
            scenario = next(iter(own.values())).scenario
            caption = f"Calibrated predictions lie on the diagonal. Larger marks hold more cases.{_within(scenario)}"
            yield Chart(f"Reliability: {name(outcome)}", svg, "Observed against predicted shares", legend, caption)


def _reader(reader: data.Reader) -> ReaderCharts:
    comments, panels = reader.comments[:MOST_ITEMS], []
    for axis, states in list(reader.axes.items())[:MOST_PANELS]:
        hidden, believed = (list(enumerate(values, 1)) for values in (states.hidden, states.believed))
        spoke = plots.signs([(comment.chapter, 0) for comment in comments], "▴", fontSize=14)
        layers = [*plots.line(hidden, 1), *plots.line(believed, 0), spoke]
        summary = f"At the end: hidden {_decimal(states.hidden[-1])}, believed {_decimal(states.believed[-1])}"
        panels.append(Chart(axis, plots.draw(layers, _CHAPTER, Scale(None, 0, 1), 150, 260), summary))
    cuts = left_out(len(reader.axes), MOST_PANELS, "taste"), left_out(len(reader.comments), MOST_ITEMS, "comment")
    return ReaderCharts(reader, panels, comments, " ".join(filter(None, cuts)))


def _distribution(each: data.Distribution) -> Chart:
    legend, both = {"real": 0, "simulated": 1}, (each.real, each.simulated)
    if each.name == "retention":
        layers = [layer for style, values in enumerate(both) for layer in plots.line(list(enumerate(values, 1)), style)]
        summary = f"Real ends at {_percent(each.real[-1])}, simulated at {_percent(each.simulated[-1])}"
        return Chart(each.name, plots.draw(layers, _CHAPTER, _SHARE), summary, legend)
    labels, layers = each.labels[:MOST_ITEMS], []
    for style, values in enumerate(both):
        ends = [(value, at + 0.36 * style - 0.18) for at, value in enumerate(values[:MOST_ITEMS]) if value is not None]
        layers += [*(plots.rule((0, y), (x, y), style, 2) for x, y in ends), plots.markers(ends, style, 45)]
    svg = plots.draw(layers, Scale("share", 0, 0.01, ".1~%"), Scale(None, labels=labels), _height(labels))
    rows = zip(labels, *both, strict=False)
    summary = "; ".join(f"{label}: real {_percent(real)}, simulated {_percent(made)}" for label, real, made in rows)
    return Chart(each.name, svg, summary, legend, left_out(len(each.labels), MOST_ITEMS, "label"))


def _emotion(path: data.EmotionPath) -> Chart:
    points = sorted(path.points, key=lambda point: point.position)[:MOST_ITEMS]
    asked = [*path.waypoints[:MOST_ITEMS], *([path.resolution] if path.resolution else [])]
    emotions = list(dict.fromkeys(each.emotion for each in sorted([*points, *asked], key=lambda each: each.position)))
    layers = []
    for wanted in asked:
        reach, row = 0.04 if wanted is path.resolution else path.reach, emotions.index(wanted.emotion)
        start, end = max(0, wanted.position - reach), min(1, wanted.position + reach)
        layers += plots.bands([(start, end, row)], "hit" if wanted.hit else "missed")
        layers.append(plots.signs([(end, row)], "hit" if wanted.hit else "missed", align="right", dy=17))
    layers += plots.line([(each.position, emotions.index(each.emotion)) for each in points], 0, every_marker=True)
    x, y = Scale("position in the story", 0, 1), Scale(None, labels=emotions)
    missed = [f"{name(each.emotion)} at {each.position:g}" for each in asked if not each.hit]
    caption = f"Missed: {', '.join(missed)}." if missed else "All are hit." if asked else "The brief asks for none."
    cuts = left_out(len(path.points), MOST_ITEMS, "point"), left_out(len(path.waypoints), MOST_ITEMS, "waypoint")
    summary = " then ".join(name(point.emotion) for point in points) or "The plan has no emotion path"
    svg = plots.draw(layers, x, y, 60 + 38 * len(emotions))
    return Chart(path.subject, svg, summary, caption=" ".join(filter(None, [caption, *cuts])))


def _height(labels: Sequence[str]) -> int:
    return max(220, 50 + 22 * len(labels))


def _within(scenario: str) -> str:
    return f" Scenario: {name(scenario)}." if scenario else ""


def _percent(share: float | None) -> str:
    return "unknown" if share is None else f"{share:.1%}"


def _decimal(value: float | None) -> str:
    return "unknown" if value is None else figure(value, 2)
