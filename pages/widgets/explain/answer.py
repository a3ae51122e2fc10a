"""The answer: the score, what makes it up or holds it down, and the two trees."""

import math

import streamlit as st

from core.composition import reasons
from core.composition.best import CHOSEN_ON
from core.composition.explanation import SIDES, score_of
from core.composition.incremental import Composer, Settings
from core.evaluation.models.bert import MBERT
from core.evaluation.models.bert_profile import find_profile
from core.runtime import palette
from pages.widgets.explain import address, charts, what_if
from pages.widgets.explain.view import Place, View, emphasised, in_colour
from pages.widgets.figures import show_figure
from pages.widgets.text import plain, show_notices

_WORDS_IN_HALF_A_ROW = 5


def show_answer(view: View) -> None:
    explanation = view.explanation
    _figures(view)
    st.markdown(reasons.summary(explanation, emphasised))
    if explanation.factors and explanation.is_scored:
        chosen = " It was chosen on this set." if view.choice.source in CHOSEN_ON else ""
        st.markdown(plain(reasons.recipe(explanation.factors)) + chosen)
    if any(analysis.by == "nothing" for analysis in view.analyses):
        st.info(
            "This is open text, and no parser is installed for its language, so its words are "
            "only added up. For a tree, write its main words under “Lemmas and pattern”."
        )
    if found := reasons.reasons(explanation):
        listed = "\n".join(f"- {plain(reason)}" for reason in found)
        if not explanation.is_scored:
            st.warning(f"**Why there is no score**\n{listed}")
        else:
            is_low = explanation.score < reasons.LOW
            st.info(f"**{'Why the score is low' if is_low else 'Left out'}**\n{listed}")
    _trees(view)
    show_notices(filter(None, [view.space.origin.note]))


def _figures(view: View) -> None:
    explanation, dataset = view.explanation, view.choice.dataset
    is_changed = explanation.composer.settings != Settings()
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        change = None
        if is_changed:
            usual = score_of(
                Composer(view.space, Settings()), explanation.method, explanation.trees
            )
            if not math.isnan(explanation.score - usual):
                change = f"{explanation.score - usual:+.3f} from {usual:.3f}"
        label = "Score, with your changes" if is_changed else "Score"
        st.metric(label, _figure(explanation.score), change, delta_color="off", width="content")
        st.metric(
            "Out of context",
            _figure(explanation.baseline),
            help="The cosine of the two head words before any composition.",
            width="content",
        )
        if (profile := find_profile(MBERT, view.pair)) and profile.paper:
            word = "verb" if "verb" in profile.paper else "sentence"
            st.metric(
                f"mBERT, {word}",
                _figure(profile.paper[word]),
                help=plain(" ".join(["BERT's cosines run higher than these.", *profile.notices])),
                width="content",
            )
        rating = dataset.mean_ratings()[dataset.pairs.index(view.choice.pair)]
        if not math.isnan(rating):
            label = "Model-labelled rating" if dataset.model_labelled else "Mean rating"
            scale = f" of {dataset.scale[1]:g}" if dataset.scale else ""
            st.metric(label, f"{rating:.1f}{scale}", width="content")
        st.space("stretch")
        with st.container(width="content"):
            what_if.show_what_if(explanation)
            if is_changed:
                st.button("Undo changes", on_click=address.put, kwargs=address.WHAT_IF)


def _figure(value: float) -> str:
    return "none" if math.isnan(value) else f"{value:.3f}"


def _trees(view: View) -> None:
    explanation = view.explanation
    is_short = all(len(tree.words) <= _WORDS_IN_HALF_A_ROW for tree in explanation.trees)
    places = st.columns(2) if is_short else [st.container(), st.container()]
    is_about_a_word = view.tab in ("steps", "word", "difference")
    for side, (tree, place) in enumerate(zip(explanation.trees, places, strict=True)):
        marked = explanation.method.positions(tree)
        if is_about_a_word:
            marked = [view.focus.position] if view.focus.side == side else []
        figure = charts.tree_figure(
            tree, explanation.method.order(tree), palette.SIDES[side], marked
        )
        # A chart forgets its last click when it changes, so it changes with what a click does.
        figure.update_layout(meta=[view.tab, view.focus.code] if is_about_a_word else None)
        with place.container(border=True, gap=None):
            text = plain(view.analyses[side].sentence.text)
            st.markdown(f"**{in_colour(side, SIDES[side])}** &nbsp; {text}")
            clicked = show_figure(figure, f"Tree {SIDES[side]}", clickable=True)
        if clicked and (Place(side, clicked[0]) != view.focus or not is_about_a_word):
            tab = view.tab if is_about_a_word else "word"
            address.go(word=Place(side, clicked[0]).code, view=tab, context=None, other=None)
    filled = "is the one shown below" if is_about_a_word else "is compared"
    order = "Numbers give the order of composition. " if explanation.method.direction else ""
    st.caption(f"{order}A filled word {filled}. Click any word for its vector.")
