"""Which pairs belong together, and so are resampled, and held out, together."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..datasets.records import Pair, Sentence
from ..datasets.tables import headers
from ..datasets.tables.numbers import is_missing
from ..datasets.targets import target_lemmas
from ..runtime.arrays import Integers
from ..stats.resampling import FEWEST_GROUPS, effective_groups


@dataclass(frozen=True, eq=False)
class Groups:
    unit: str
    """What a group is: `target word`, `item`, `verb`, `shared sentence` or `pair`."""
    names: tuple[str, ...]
    """For each pair, the name of its group."""

    @cached_property
    def numbers(self) -> Integers:
        return np.unique(self.names, return_inverse=True)[1]

    @property
    def count(self) -> int:
        return len(set(self.names))

    @property
    def effective(self) -> float:
        return effective_groups(self.numbers)


def natural_groups(pairs: Sequence[Pair]) -> Groups:
    """Return groups that share no verb or sentence, or groups by one side if those are too few."""
    by_side = one_sided_groups(pairs)
    links = [(position, name) for position, pair in enumerate(pairs) for name in _ties(pair)]
    rows, names = zip(*links, strict=True)
    columns = pd.factorize(pd.Series(names))[0] + len(pairs)
    size = int(columns.max()) + 1
    graph = coo_array((np.ones(len(rows)), (rows, columns)), (size, size))
    numbers = connected_components(graph, directed=False)[1][: len(pairs)]
    if len(set(numbers)) == len(pairs):
        return _single_pairs(pairs)
    if effective_groups(numbers) < FEWEST_GROUPS:
        return by_side
    # Each is named after its first pair's, so that groups that were whole already keep their order.
    first = dict(zip(numbers[::-1].tolist(), by_side.names[::-1], strict=True))
    unit = _unit([pair.a for pair in pairs]) if by_side.unit == "pair" else by_side.unit
    return Groups(unit, tuple(first[number] for number in numbers.tolist()))


def overlap(pairs: Sequence[Pair], groups: Groups) -> str:
    """Return how many pairs share a verb or a sentence with another group, in words; else ""."""
    holders, ties = defaultdict(set), list(map(_ties, pairs))
    for own, group in zip(ties, groups.names, strict=True):
        for tie in own:
            holders[tie].add(group)
    shared = Counter(
        kind for own in ties for kind in {tie.split()[0] for tie in own if len(holders[tie]) > 1}
    )
    counts = " and ".join(
        f"{shared[kind]:,} share a {kind}"
        for kind in ("target", "verb", "sentence")
        if shared[kind]
    )
    return f"of {len(pairs):,} pairs, {counts} with a pair in another group" if counts else ""


def one_sided_groups(pairs: Sequence[Pair]) -> Groups:
    """Return groups by item, target, verb or else sentence, on the side that has fewer of them."""
    sides = [[pair.a for pair in pairs]]
    if not any(pair.is_single for pair in pairs):
        sides.append([pair.b for pair in pairs])
    side = min(sides, key=lambda sentences: len({_name(sentence) for sentence in sentences}))
    items = list(map(_item, pairs))
    names = tuple(item or _name(sentence) for item, sentence in zip(items, side, strict=True))
    if len(set(names)) == len(names):
        return _single_pairs(pairs)
    return Groups("item" if any(items) else _unit(side), names)


def resampling_groups(pairs: Sequence[Pair]) -> tuple[Groups, tuple[str, ...]]:
    """Return the natural groups, or single pairs where those are too few; and a notice if so."""
    groups = natural_groups(pairs)
    if groups.effective >= FEWEST_GROUPS:
        shared = overlap(pairs, groups)
        return groups, (
            f"These pairs are too interlinked to fall into separate groups: {shared}. The "
            "intervals may be too narrow.",
        ) * bool(shared)
    if len(pairs) < FEWEST_GROUPS:
        return _single_pairs(pairs), (f"{len(pairs)} pairs are too few for intervals or tests.",)
    return _single_pairs(pairs), (
        f"Too few {groups.unit}s account for most pairs, so single pairs were resampled. The "
        f"intervals and tests hold for these {groups.unit}s only, and not for others.",
    )


def _unit(side: Sequence[Sentence]) -> str:
    if 2 * sum(bool(sentence.target) for sentence in side) > len(side):
        return "target word"
    with_verb = sum(sentence.lemma("V") is not None for sentence in side)
    return "verb" if 2 * with_verb > len(side) else "shared sentence"


def _ties(pair: Pair) -> set[str]:
    """Return what makes a pair depend on another that has it too."""
    sides = [pair.a] if pair.is_single else [pair.a, pair.b]
    # A design's own items and targets come first: its verbs are then mostly a frame, as "liked".
    words = (
        ({f"item {item}"} if (item := _item(pair)) else set())
        or {f"target {lemma}" for side in sides for lemma in target_lemmas(side)}
        or {f"verb {verb.lower()}" for side in sides if (verb := side.lemma("V"))}
    )
    return words | {f"sentence {side.text.lower()}" for side in sides}


def _item(pair: Pair) -> str:
    """Return the item of which a single sentence is one condition."""
    item = pair.conditions.get(_item_column(tuple(pair.conditions)), "") if pair.is_single else ""
    return "" if is_missing(item) else item


@lru_cache(maxsize=64)
def _item_column(names: tuple[str, ...]) -> str:
    return next(iter(headers.item_ids(names)), "")


def _name(sentence: Sentence) -> str:
    target = min(sorted(target_lemmas(sentence)), key=len, default="")
    return (target or sentence.lemma("V") or sentence.text).lower()


def _single_pairs(pairs: Sequence[Pair]) -> Groups:
    return Groups("pair", tuple(pair.id for pair in pairs))
