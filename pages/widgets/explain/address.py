"""The page's whole state is in its address, so that a view can be shared. Widgets only show it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NoReturn

import streamlit as st

from core.composition.space import Space
from core.corpus.relations import Context, Word

Change = str | Sequence[str] | None
"""A parameter's new value. An empty one leaves the address."""

OF_THE_PAIR = dict.fromkeys(("word", "context", "other", "off", "out"))
"""What points into one pair, and is dropped with it."""
WHAT_IF = dict.fromkeys(("theta", "n", "cut", "off", "out"))


def get(name: str, default: str = "") -> str:
    return st.query_params.get(name) or default


def number(name: str, default: float, low: float, high: float) -> float:
    """An address may hold anything. What is out of range is taken as absent."""
    try:
        value = float(get(name))
    except ValueError:
        return default
    return value if low <= value <= high else default


def put(**changes: Change) -> None:
    state = {name: st.query_params.get_all(name) for name in st.query_params}
    st.query_params.from_dict({name: value for name, value in (state | changes).items() if value})


def go(**changes: Change) -> NoReturn:
    """For a click that comes to light only after part of the page has been drawn."""
    put(**changes)
    st.rerun()


def bind(
    name: str,
    value: object,
    changes: Callable[[Any], dict[str, Change]] | None = None,
) -> dict[str, Any]:
    """Arguments that make a widget show `value`, and write what the user picks to the address.

    It goes to the parameter `name`, unless `changes` turns it into others.
    """
    key = f"explain-{name}"
    st.session_state[key] = value

    def write() -> None:
        picked = st.session_state[key]
        put(**(changes(picked) if changes else {name: "" if picked is None else str(picked)}))

    return {"key": key, "on_change": write}


# Words and contexts go by name, so that a link outlives a rebuilding of its space.


def context_names(space: Space, columns: Iterable[int]) -> list[str]:
    contexts = map(space.context, columns)
    return [
        f"{relation}.{'head' if word_is_head else 'dependent'}.{word.tag}.{word.lemma}"
        for relation, word_is_head, word in contexts
    ]


def contexts(space: Space, name: str) -> list[int]:
    parts = (value.split(".", 3) for value in st.query_params.get_all(name))
    named = (Context(p[0], p[1] == "head", Word(p[3], p[2])) for p in parts if len(p) == 4)
    return [column for column in dict.fromkeys(map(space.column, named)) if column is not None]


def word_names(space: Space, rows: Iterable[int]) -> list[str]:
    return [f"{space.words.tags[row]}.{space.words.lemmas[row]}" for row in rows]


def words(space: Space, name: str) -> list[int]:
    parts = (value.partition(".") for value in st.query_params.get_all(name))
    named = (Word(lemma, tag) for tag, _, lemma in parts)
    return [row for row in dict.fromkeys(map(space.words.find, named)) if row is not None]
