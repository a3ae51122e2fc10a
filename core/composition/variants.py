"""Every variant of the dependency model by name, and its scores for many pairs."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from ..corpus.relations import Word
from ..runtime.arrays import Floats
from ..runtime.errors import InputError
from ..runtime.progress import Progress, silent
from ..sentences.tree import Tree
from ..spaces.space import Space
from .baselines import BASELINES
from .best import BEST, SMOOTHED
from .incremental import Composer, CompositionSettings
from .paper import HEAD, TABLE_2, TARGETS
from .similarity import Method, TreePair

METHODS: dict[str, Method] = {
    m.name: m for m in (*TABLE_2, HEAD, BEST, SMOOTHED, *BASELINES, *TARGETS)
}
DEFAULT = "l2r-verb"

_LEFT_TO_RIGHT = {
    "r2l-verb": "l2r-verb",
    "r2l-subj": "l2r-obj",
    "r2l-sentence": "l2r-sentence",
    "r2l-target": "target",
}
MIRRORS = _LEFT_TO_RIGHT | {mirror: name for name, mirror in _LEFT_TO_RIGHT.items()}
"""Each composed variant's counterpart in the other direction."""

_WORDS_AT_ONCE = 12_000
"""Words composed together share their classes' sums, but their vectors are all in memory."""


def find_method(name: str) -> Method:
    """Return the variant of this name."""
    if name not in METHODS:
        raise InputError(f"There is no variant “{name}”.", f"Use one of {', '.join(METHODS)}.")
    return METHODS[name]


def offered(pairs: Sequence[TreePair], *, with_target: bool = False) -> list[Method]:
    """Return every variant, but not `l2r-head` where that would only repeat `l2r-verb`."""
    lacks_verbs = any(tree.root is not None and tree.verb is None for p in pairs for tree in p)
    with_target = with_target or any(tree.target is not None for p in pairs for tree in p)
    needless = [*(() if lacks_verbs else [HEAD]), *(() if with_target else TARGETS)]
    return [method for method in METHODS.values() if method not in needless]


def score_pairs(
    space: Space,
    pairs: Sequence[TreePair],
    methods: Sequence[Method],
    settings: CompositionSettings | None = None,
    progress: Progress = silent,
) -> dict[str, Floats]:
    """Return each method's scores; NaN where it does not apply, or no context is left."""
    scores = {method.name: np.full(len(pairs), np.nan) for method in methods}
    for batch in _batches(pairs):
        progress(batch[0] / len(pairs), f"Composing pair {batch[0] + 1:,} of {len(pairs):,}")
        # Directions share no composed sense, so each takes over the memory of the last.
        for _, alike in groupby(methods, key=lambda method: method.direction):
            composer = Composer(space, settings or CompositionSettings())
            for method in alike:
                if rows := [row for row in batch if method.applies(pairs[row])]:
                    chosen = [pairs[row] for row in rows]
                    scores[method.name][rows] = method.scores(composer, chosen)
    return scores


def unknown_words(space: Space, trees: Iterable[Tree]) -> list[Word]:
    """Return the words with no vector, in order of appearance."""
    words = dict.fromkeys(word for tree in trees for word in tree.words)
    return [word for word in words if space.row(word) is None]


def _batches(pairs: Sequence[TreePair]) -> list[list[int]]:
    batches: dict[int, list[int]] = {}
    words = 0
    for row, (a, b) in enumerate(pairs):
        batches.setdefault(words // _WORDS_AT_ONCE, []).append(row)
        words += len(a.words) + len(b.words)
    return list(batches.values())
