"""What every page has around it."""

from pathlib import Path

import streamlit as st

ICON = str(Path(__file__).with_name("icon.svg"))

# Streamlit leaves a sixth of the screen empty above the title, where the answer belongs.
_STYLE = "<style>[data-testid='stMainBlockContainer']{padding-top:4rem;max-width:84rem}</style>"


def show_frame(rating_only: bool) -> None:
    st.set_page_config(page_icon=ICON, layout="centered" if rating_only else "wide")
    if not rating_only:
        st.logo(ICON)
        st.html(_STYLE)
