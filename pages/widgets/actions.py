"""Buttons that change what is stored.

None uses `on_click`, which would run before the page has checked the role.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.widgets.text import plain


def act(label: str, change: Callable[..., object], *arguments: str, **look: Any) -> None:
    if st.button(label, **look):
        change(*arguments)
        st.rerun()


def offer_removal(name: str, consequence: str, remove: Callable[[str], None]) -> None:
    with st.popover(f"Remove {plain(name)}", key=f"remove-{name}"):
        st.write(consequence)
        act("Remove it", remove, name, type="primary")
