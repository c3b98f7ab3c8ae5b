"""Charts as Vega-Lite specifications, drawn to SVG when the page is made.

A plot is as wide as a phone and grows with its card. Its colours are the style sheet's variables, so it follows dark
mode. Users' text enters as values only, never as a field name or an expression.
"""

import re
from typing import Any

import vl_convert
from markupsafe import Markup

from readerloop.core.text import printable
from readerloop.report.charts import Chart, ChartScale, Mark, Points
from readerloop.report.figures import name

Spec = dict[str, Any]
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


def draw(chart: Chart) -> Markup:
    layers = [layer for mark in chart.marks for layer in _layers(mark)]
    rows = [row for layer in layers for row in layer["data"]["values"]]
    spec = {
        "width": chart.width,
        "height": chart.height,
        "autosize": {"type": "fit", "contains": "padding"},
        "padding": {"left": 6, "right": 8, "top": 8, "bottom": 2},
        "background": None,
        "config": _CONFIG,
        "params": [{"name": "names", "value": [printable(name(label, _LONGEST_LABEL)) for label in chart.y.labels]}],
        "encoding": {"x": _channel("x", chart.x, rows), "y": _channel("y", chart.y, rows)},
        "layer": layers,
    }
    return Markup(_UNSEEN.sub("", vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])))


def _layers(mark: Mark) -> list[Spec]:
    style, points = mark.style or 0, mark.points
    match mark.kind:
        case "curve" | "path" | "line":
            kept = [*points[: -1 : 1 + len(points) // _MOST_POINTS], *points[-1:]]
            step = 1 if mark.kind == "path" else max(1, len(kept) // _MARKERS)
            line = _line(kept, _colour(style), 2, strokeDash=DASHES[style], order=False)
            return [line] if mark.kind == "line" else [line, _dots(kept[style % step :: step], style, 40)]
        case "dots":
            return [_dots(points, style, mark.size)]
        case "rule":
            return [_line(points, "var(--soft)", 1) if mark.style is None else _line(points, _colour(style), 2)]
        case "hit" | "missed":
            return [_line(points, f"var(--{mark.kind})", 18), _signs(points[-1:], mark.kind, align="right", dy=17)]
        case "ticks":
            return [_signs(points, "▴", fontSize=14)]


def _line(points: Points, colour: str, width: int, **more: object) -> Spec:
    return _layer({"type": "line", "stroke": colour, "strokeWidth": width, **more}, points)


def _dots(points: Points, style: int, size: int) -> Spec:
    mark = {"type": "point", "shape": SHAPES[style], "fill": _colour(style), "stroke": None, "size": size, "opacity": 1}
    return _layer(mark, points)


def _signs(points: Points, sign: str, **placing: object) -> Spec:
    return _layer({"type": "text", "text": sign, "fill": "var(--ink)", "fontSize": 11, **placing}, points)


def _channel(field: str, scale: ChartScale, rows: list[Spec]) -> Spec:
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
