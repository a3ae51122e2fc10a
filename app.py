"""Parella's navigation and roles. Run it with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from pages.server import rating, start
from pages.server.sign_in import SignIn
from pages.widgets import access, links, text
from pages.widgets.access import Role

PAGES = (
    ("home", "Home", {Role.VISITOR, Role.OWNER}),
    ("rate", "Rate", {Role.VISITOR, Role.OWNER, Role.RATER}),
    ("studies", "Studies", {Role.VISITOR, Role.OWNER}),
    ("agreement", "Agreement", {Role.VISITOR, Role.OWNER}),
    ("compare", "Compare", {Role.VISITOR, Role.OWNER}),
    ("explain", "Explain", {Role.VISITOR, Role.OWNER}),
    ("constructions", "Constructions", {Role.VISITOR, Role.OWNER}),
    ("spaces", "Spaces", {Role.VISITOR, Role.OWNER}),
)


def main() -> None:
    role = access.role()
    st.set_page_config(page_title="Parella", layout="centered" if role is Role.RATER else "wide")
    pages = [
        st.Page(links.path(name), title=title, url_path=name)
        for name, title, roles in PAGES
        if role in roles and links.path(name).exists()
    ]
    st.navigation(pages, position="hidden" if role is Role.RATER else "top").run()


app = st.App(
    main,
    lifespan=start.lifespan,
    routes=rating.ROUTES,
    middleware=[Middleware(SignIn)],
    on_script_error=text.show_failure,
)
