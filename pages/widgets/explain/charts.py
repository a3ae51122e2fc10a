"""The page's figures. Each point carries what a click on it opens."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.composition.tree import Tree
from core.corpus.dependencies import Dependency
from core.corpus.relations import relation_name
from core.runtime import palette
from pages.widgets.text import chart_text

_BAR_PIXELS = 26
_LEGEND = {"orientation": "h", "yanchor": "bottom", "y": 1.0, "xref": "container", "x": 0}

Name = Callable[[int], str]
"""From a column to its context's name, escaped by `italic`."""


def italic(word: str) -> str:
    return f"<i>{chart_text(word)}</i>"


def tree_figure(
    tree: Tree, numbers: dict[Dependency, int], colour: str, marked: Sequence[int]
) -> go.Figure:
    """Arcs from head to dependent, numbered in the order of composition."""
    levels = _levels(tree.dependencies)
    arcs, labels = [], []
    for link, level in levels.items():
        # An arc leaves its head to one side, so that it does not cover an arrow that arrives there.
        start, top = link.head + 0.06 * np.sign(link.dependent - link.head), level + 0.1
        end, pull = link.dependent, top * 1.25
        path = f"M{start},0.42 C{start},{pull} {end},{pull} {end},0.48"
        shade = colour if link in numbers else palette.GREY
        arcs.append({"type": "path", "path": path, "line": {"color": shade, "width": 1.5}})
        number = f"<b>{numbers[link]}</b> · " if link in numbers else ""
        text = number + chart_text(relation_name(link.relation))
        labels.append(
            {"x": (start + end) / 2, "y": 0.75 * pull + 0.36, "text": text, "font": {"size": 12}}
        )
    words = [
        _word_box(position, word.lemma, colour, position in marked)
        for position, word in enumerate(tree.words)
    ]
    positions, height = list(range(len(tree.words))), max(levels.values(), default=0)
    targets = go.Scatter(
        x=positions,
        y=[0] * len(positions),
        customdata=[[position] for position in positions],
        mode="markers",
        marker={"size": 44, "symbol": "square", "opacity": 0},
        hovertemplate="Show its vector<extra></extra>",
    )
    arrows = go.Scatter(
        x=[link.dependent for link in levels],
        y=[0.48] * len(levels),
        mode="markers",
        marker={"symbol": "triangle-down", "size": 9, "color": [a["line"]["color"] for a in arcs]},
        hoverinfo="skip",
    )
    layout = {
        "height": 92 + 40 * height,
        "showlegend": False,
        "shapes": arcs,
        "annotations": [{"showarrow": False, **note} for note in (*labels, *words)],
        "xaxis": {"visible": False, "range": [-0.55, len(positions) - 0.45]},
        "yaxis": {"visible": False, "range": [-0.5, height + 0.7]},
    }
    return go.Figure([targets, arrows], layout)


def contributions_figure(table: pd.DataFrame, name_of: Name, chosen: int | None) -> go.Figure:
    bars = _bars(table, name_of, "contribution", "Contribution", palette.GREEN)
    bars.update(
        marker_opacity=[1.0 if column == chosen else 0.55 for column in table.index],
        texttemplate="%{x:.3f}",
        textposition="outside",
        cliponaxis=False,
    )
    figure = _bar_figure([bars], len(table), "Contribution to the score")
    return figure.update_xaxes(range=[0, table["contribution"].max() * 1.18])


def vector_figure(table: pd.DataFrame, name_of: Name, colour: str, is_composed: bool) -> go.Figure:
    bars = [_bars(table, name_of, "after", "In this sentence", colour)]
    if is_composed:
        bars.append(_bars(table, name_of, "before", "Out of context", palette.GREY))
    return _bar_figure(bars, len(table), "Weight in the vector")


def difference_figure(
    table: pd.DataFrame, name_of: Name, names: Sequence[str], colours: Sequence[str]
) -> go.Figure:
    """The first sense's contexts to the left, and the second's to the right."""
    signed = table.assign(towards=-table["difference"])
    halves = signed[signed["towards"] < 0], signed[signed["towards"] > 0]
    bars = [
        _bars(half, name_of, "towards", name, colour)
        for half, name, colour in zip(halves, names, colours, strict=True)
    ]
    figure = _bar_figure(bars, len(table), "Difference in weight")
    return figure.update_layout(barmode="overlay", showlegend=True)


def _bars(table: pd.DataFrame, name_of: Name, values: str, name: str, colour: str) -> go.Bar:
    return go.Bar(
        x=table[values].tolist(),
        y=[name_of(column) for column in table.index.tolist()],
        customdata=[[column] for column in table.index.tolist()],
        name=chart_text(name),
        orientation="h",
        marker_color=colour,
        hovertemplate="%{x:.3f}. Click for its evidence.<extra></extra>",
    )


def _bar_figure(bars: list[go.Bar], count: int, title: str) -> go.Figure:
    layout = {
        "height": 90 + _BAR_PIXELS * count,
        "legend": _LEGEND,
        "xaxis": {"title": {"text": title}},
        "yaxis": {
            "type": "category",
            "autorange": "reversed",
            "dtick": 1,
            "tickfont": {"size": 13},
        },
    }
    return go.Figure(bars, layout)


def _word_box(position: int, lemma: str, colour: str, is_marked: bool) -> dict[str, Any]:
    box = {"x": position, "y": 0, "text": chart_text(lemma), "bordercolor": colour, "borderpad": 5}
    if not is_marked:
        return box | {"font": {"size": 15}}
    ink = "white" if colour == palette.BLUE else "black"
    return box | {"bgcolor": colour, "font": {"size": 15, "color": ink}}


def _levels(dependencies: Sequence[Dependency]) -> dict[Dependency, int]:
    """Each arc passes above those that lie within it."""
    spans = {link: range(*sorted((link.head, link.dependent))) for link in dependencies}
    levels: dict[Dependency, int] = {}
    for link in sorted(spans, key=lambda link: len(spans[link])):
        below = (level for other, level in levels.items() if spans[other].start in spans[link])
        levels[link] = max(below, default=0) + 1
    return levels
