"""The two dependency trees, with the order of composition. A click on a word opens it."""

import math
from collections.abc import Sequence

import plotly.graph_objects as go
import streamlit as st

from core.composition.explanation import SIDES
from core.composition.tree import Tree
from core.corpus.dependencies import Dependency
from core.corpus.relations import relation_name
from core.runtime import palette
from pages.widgets.explain import address
from pages.widgets.explain.charts import Spec, figure_of
from pages.widgets.explain.view import Place, View, in_colour
from pages.widgets.figures import show_figure
from pages.widgets.text import chart_text, plain

_WORDS_IN_HALF_A_ROW = 4
_WORDS_AT_FULL_SIZE = 9
_ARC_FOOT = 0.45


def show_trees(view: View) -> None:
    explanation = view.explanation
    is_short = all(len(tree.words) <= _WORDS_IN_HALF_A_ROW for tree in explanation.trees)
    for side, place in enumerate(st.columns(2) if is_short else [st.container(), st.container()]):
        with place.container(border=True, gap=None):
            _show_tree(view, side)
    filled = "is shown below" if view.is_about_a_word else "is compared"
    order = "Numbers give the order of composition. " if explanation.method.direction else ""
    st.caption(f"{order}A filled word {filled}. Click any word for its vector.")


def _show_tree(view: View, side: int) -> None:
    method, tree = view.explanation.method, view.explanation.trees[side]
    st.markdown(
        f"**{in_colour(side, SIDES[side])}** &nbsp; {plain(view.analyses[side].sentence.text)}"
    )
    marked = method.positions(tree)
    if view.is_about_a_word:
        shown = [view.focus, view.counterpart(view.focus)] if view.tab == "steps" else [view.focus]
        marked = [place.position for place in shown if place.side == side]
    figure = _figure(tree, method.order(tree), palette.SIDES[side], marked)
    # A chart forgets its last click when it changes, so it changes with what a click does.
    figure.layout.meta = view.focus.code if view.is_about_a_word else ""
    if clicked := show_figure(figure, f"Tree {SIDES[side]}", clickable=True):
        word = Place(side, clicked[0])
        if word != view.focus or not view.is_about_a_word:
            tab = view.tab if view.is_about_a_word else "word"
            address.go(word=word.code, view=tab, context=None, other=None)


def _figure(
    tree: Tree, numbers: dict[Dependency, int], colour: str, marked: Sequence[int]
) -> go.Figure:
    """Arcs go from head to dependent. A grey one is not used by the variant."""
    levels, positions = _levels(tree.dependencies), list(range(len(tree.words)))
    shades = [colour if link in numbers else palette.GREY for link in levels]
    size = 15 if len(positions) <= _WORDS_AT_FULL_SIZE else 11
    targets = {
        "type": "scatter",
        "x": positions,
        "y": [0] * len(positions),
        "customdata": [[position] for position in positions],
        "mode": "markers",
        "marker": {"size": 44, "symbol": "square", "opacity": 0},
        "hovertemplate": "Show its vector<extra></extra>",
    }
    arrows = {
        "type": "scatter",
        "x": [link.dependent for link in levels],
        "y": [_ARC_FOOT] * len(levels),
        "mode": "markers",
        "marker": {"symbol": "triangle-down", "size": 9, "color": shades},
        "hoverinfo": "skip",
    }
    labels = [_label(link, level, numbers.get(link), size - 3) for link, level in levels.items()]
    boxes = [_box(at, tree.words[at].lemma, colour, at in marked, size) for at in positions]
    height = max(levels.values(), default=0)
    layout = {
        "height": 92 + 40 * height,
        "showlegend": False,
        "shapes": [
            _arc(link, levels[link], shade) for link, shade in zip(levels, shades, strict=True)
        ],
        "annotations": [{"showarrow": False, **note} for note in (*labels, *boxes)],
        "xaxis": {"visible": False, "range": [-0.55, len(positions) - 0.45]},
        "yaxis": {"visible": False, "range": [-0.5, height + 0.7]},
    }
    return figure_of([targets, arrows], layout)


def _arc(link: Dependency, level: int, colour: str) -> Spec:
    # It leaves its head to one side, so as not to cover an arrow that arrives there.
    start, end = link.head + math.copysign(0.06, link.dependent - link.head), link.dependent
    # A cubic curve rises three quarters of the way to its control points.
    pull = _ARC_FOOT + (level + 0.1 - _ARC_FOOT) / 0.75
    path = f"M{start},{_ARC_FOOT} C{start},{pull} {end},{pull} {end},{_ARC_FOOT}"
    return {"type": "path", "path": path, "line": {"color": colour, "width": 1.5}}


def _label(link: Dependency, level: int, number: int | None, size: int) -> Spec:
    text = (f"<b>{number}</b> · " if number else "") + chart_text(relation_name(link.relation))
    middle = (link.head + link.dependent) / 2
    return {"x": middle, "y": level + 0.36, "text": text, "font": {"size": size}}


def _box(position: int, lemma: str, colour: str, is_marked: bool, size: int) -> Spec:
    box = {"x": position, "y": 0, "text": chart_text(lemma), "bordercolor": colour, "borderpad": 5}
    if not is_marked:
        return box | {"font": {"size": size}}
    ink = "white" if colour == palette.BLUE else "black"
    return box | {"bgcolor": colour, "font": {"size": size, "color": ink}}


def _levels(dependencies: Sequence[Dependency]) -> dict[Dependency, int]:
    """Each arc passes above those that lie within it."""
    spans = {link: range(*sorted((link.head, link.dependent))) for link in dependencies}
    levels: dict[Dependency, int] = {}
    for link in sorted(spans, key=lambda link: len(spans[link])):
        below = (level for other, level in levels.items() if spans[other].start in spans[link])
        levels[link] = max(below, default=0) + 1
    return levels
