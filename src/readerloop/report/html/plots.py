"""Vega-Lite specifications, drawn to SVG when the page is made.

A plot is as wide as a phone and grows with its card. Its colours are the style sheet's variables, so it follows dark
mode. Users' text enters as values only, never as a field name or an expression.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import vl_convert
from markupsafe import Markup

from readerloop.report.html.wording import clipped, name

Spec = dict[str, Any]
Points = Sequence[tuple[float, float | None]]
SHAPES = (
    "M-1 0A1 1 0 1 0 1 0A1 1 0 1 0-1 0Z",
    "M-.9-.9H.9V.9H-.9Z",
    "M0-1.2L1.15 .9H-1.15Z",
    "M0-1.3L1.2 0 0 1.3-1.2 0Z",
    "M0 1.2L1.15-.9H-1.15Z",
    "M-.4-1.2H.4V-.4H1.2V.4H.4V1.2H-.4V.4H-1.2V-.4H-.4Z",
    "M1.2 0L-.9 1.15V-1.15Z",
    "M-1.2 0L.9 1.15V-1.15Z",
)
DASHES = ([1, 0], [6, 3], [2, 2], [8, 2, 2, 2], [4, 4], [10, 3], [1, 3], [6, 2, 1, 2])
"""A style is a place in `SHAPES`, in `DASHES` and among the style sheet's colours."""
_WIDTH, _HEIGHT = 340, 220
_MOST_POINTS, _MARKERS = 200, 6
_LONGEST_LABEL = 18
_UNSEEN = re.compile(r'<path class="(?:back|fore)ground"[^<>]*/>')
_CONFIG = {
    "font": "Helvetica, Arial, sans-serif",
    "aria": False,
    "view": {"stroke": None},
    "axis": {
        "domain": False,
        "ticks": False,
        "tickCount": 4,
        "gridColor": "var(--line)",
        "labelColor": "var(--soft)",
        "labelFontSize": 11,
        "labelPadding": 7,
        "titleColor": "var(--soft)",
        "titleFontSize": 11,
        "titleFontWeight": "normal",
        "titlePadding": 7,
    },
}


@dataclass(frozen=True)
class Scale:
    """One axis. It covers `least` to `most`, and any value beyond them."""

    title: str | None
    least: float | None = None
    most: float | None = None
    format: str = "~g"
    labels: Sequence[str] = ()
    """For an axis of names, those of the places 0, 1, 2 and so on."""


def line(points: Points, style: int, *, every_marker: bool = False) -> list[Spec]:
    kept = [*points[: -1 : 1 + len(points) // _MOST_POINTS], *points[-1:]]
    step = 1 if every_marker else max(1, len(kept) // _MARKERS)
    mark = {"type": "line", "stroke": _colour(style), "strokeWidth": 2, "strokeDash": DASHES[style], "order": False}
    return [_layer(mark, kept), markers(kept[style % step :: step], style, 40)]


def markers(points: Points, style: int, size: int = 110) -> Spec:
    mark = {"type": "point", "shape": SHAPES[style], "fill": _colour(style), "stroke": None, "size": size, "opacity": 1}
    return _layer(mark, points)


def rule(start: tuple[float, float], end: tuple[float, float], style: int | None = None, width: float = 1) -> Spec:
    colour = "var(--soft)" if style is None else _colour(style)
    return _layer({"type": "line", "stroke": colour, "strokeWidth": width}, [start, end])


def bands(spans: Sequence[tuple[float, float, float]], kind: str) -> list[Spec]:
    """Wide strokes, each from one x to another at some y."""
    mark = {"type": "line", "stroke": f"var(--{kind})", "strokeWidth": 18}
    return [_layer(mark, [(start, y), (end, y)]) for start, end, y in spans]


def signs(points: Points, sign: str, **placing: object) -> Spec:
    return _layer({"type": "text", "text": sign, "fill": "var(--ink)", "fontSize": 11, **placing}, points)


def draw(layers: Sequence[Spec], x: Scale, y: Scale, height: int = _HEIGHT, width: int = _WIDTH) -> Markup:
    rows = [row for layer in layers for row in layer["data"]["values"]]
    spec = {
        "width": width,
        "height": height,
        "autosize": {"type": "fit", "contains": "padding"},
        "padding": {"left": 6, "right": 8, "top": 8, "bottom": 2},
        "background": None,
        "config": _CONFIG,
        "params": [{"name": "names", "value": [clipped(name(label, _LONGEST_LABEL)) for label in y.labels]}],
        "encoding": {"x": _channel("x", x, rows), "y": _channel("y", y, rows)},
        "layer": layers,
    }
    return Markup(_UNSEEN.sub("", vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])))


def _channel(field: str, scale: Scale, rows: list[Spec]) -> Spec:
    axis: Spec = {"title": scale.title, "format": scale.format, "grid": field == "y"}
    known = [value for value in (scale.least, scale.most, *(row[field] for row in rows)) if value is not None]
    domain = [min(known, default=0), max(known, default=1)]
    if scale.labels:
        axis |= {"values": list(range(len(scale.labels))), "labelExpr": "names[datum.value]", "labelOverlap": False}
        axis["tickCount"] = len(scale.labels) + 1
        domain = [len(scale.labels) - 0.5, -0.5]
    if scale.format == "d":
        axis["tickMinStep"] = 1
    return {
        "field": field,
        "type": "quantitative",
        "axis": axis,
        "scale": {"domain": domain, "nice": False, "zero": False},
    }


def _layer(mark: Spec, points: Points) -> Spec:
    return {"mark": mark, "data": {"values": [{"x": x, "y": y} for x, y in points]}}


def _colour(style: int) -> str:
    return f"var(--s{style})"
