"""Home: a short tour."""

import streamlit as st

from pages.widgets import access

access.refuse_raters()
st.title("Parella")
