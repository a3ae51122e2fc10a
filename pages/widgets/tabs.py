"""Tabs of which only the open one is computed and drawn."""

from collections.abc import Callable, Mapping

import streamlit as st

from pages.widgets.text import user_errors


def show_tabs(
    sections: Mapping[str, Callable[[], None]], key: str, default: str | None = None
) -> None:
    tabs = st.tabs(list(sections), default=default, key=key, on_change="rerun")
    for tab, show in zip(tabs, sections.values(), strict=True):
        if tab.open:
            with tab, user_errors():
                show()
