"""Which grammar the page shows, and which view of it. Both are in the address."""

from pathlib import Path

import streamlit as st

from core.cxg import registry
from pages.widgets import access

VIEWS = {
    "browse": "Browse",
    "sentence": "In a sentence",
    "searches": "Frequency against association",
    "counts": "Counts per text",
    "learn": "Learn a grammar",
}
_TITLES = {"en-wiki": "English (en-wiki)", "gl-parlamint": "Galician (gl-parlamint)"}


def pick_grammar() -> str:
    """A visitor gets a bundled grammar, whatever the address says. The owner may type a path."""
    owner = access.is_owner()
    names = registry.available_grammars(own=owner)
    name = st.query_params.get("grammar") or names[0]
    if name not in names and owner:
        names.append(name)
    refused = name not in names
    st.session_state["grammar"] = name = names[0] if refused else name
    st.selectbox(
        "Grammar",
        names,
        format_func=lambda name: _TITLES.get(name) or Path(name).name,
        key="grammar",
        on_change=lambda: open_grammar(st.session_state["grammar"] or names[0]),
        accept_new_options=owner,
        help="Choose one, or type the path of a grammar's file." if owner else None,
        width=260,
    )
    if refused:
        st.toast("Only the owner can open that grammar.")
    return name


def open_grammar(name: str) -> None:
    st.query_params["grammar"] = name
    for stale in ("construction", "find", "text"):
        st.query_params.pop(stale, None)


def pick_view() -> str:
    asked = st.query_params.get("view", "")
    st.session_state["view"] = view = asked if asked in VIEWS else "browse"
    st.segmented_control(
        "View",
        list(VIEWS),
        format_func=VIEWS.__getitem__,
        key="view",
        on_change=lambda: st.query_params.update(view=st.session_state["view"] or view),
        label_visibility="collapsed",
    )
    return view


def addressed_text(label: str, parameter: str, default: str, limit: int, hint: str = "") -> str:
    """A text box whose value is in the address."""
    key = f"constructions-{parameter}"
    st.session_state[key] = st.query_params.get(parameter, default)[:limit]
    return st.text_input(
        label,
        key=key,
        placeholder=hint,
        on_change=lambda: st.query_params.update({parameter: st.session_state[key]}),
    )
