"""Incremental contextualisation (section 3.2.2): the equations, applied along a tree.

`Composer.senses` only notes which word acts on which. `Composer.vectors` then computes the
senses that are asked for, each once, and all those of one depth together.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from ..corpus.relations import Word
from ..runtime.errors import InputError
from ..sentences.tree import Direction, Tree
from ..spaces.space import Space
from .equations import (
    contextualize,
    is_empty,
    keep,
    paradigmatic_class,
    rows_of,
    selectional_preference,
    spread,
    strongest,
    unit,
    without,
)
from .trace import CompositionStep, ParadigmaticClass, Trace


@dataclass(frozen=True)
class CompositionSettings:
    """The defaults are the paper's, with the cut that the authors' programs make."""

    theta: float = 0.0
    """θ: a class holds the words whose association is above it."""
    contexts_per_word: int | None = None
    """N, where it is to be lower than the space's own."""
    cut: int = 200
    """How many contexts a composed vector keeps after each step; 0 for all."""
    without_contexts: frozenset[int] = frozenset()
    """Columns taken out of the vectors of the sentence's words."""
    without_members: frozenset[int] = frozenset()
    """Rows taken out of every class."""

    def __post_init__(self) -> None:
        if not (math.isfinite(self.theta) and self.theta >= 0):
            raise InputError(f"θ is {self.theta}.", "Give a number that is 0 or more.")
        if self.contexts_per_word is not None and self.contexts_per_word < 1:
            raise InputError(f"N is {self.contexts_per_word}.", "Keep at least 1 context per word.")
        if self.cut < 0:
            raise InputError(f"The cut is {self.cut}.", "Give a number of contexts, or 0 for none.")


class Preference(NamedTuple):
    """What `source` asks of the word at the other end of a dependency."""

    source: "Sense"
    relation: str
    of_head: bool


@dataclass(eq=False, slots=True)  # A frozen one takes several times as long to create.
class Sense:
    """A word out of context, or the sense `before` after one more preference has acted on it."""

    word: Word
    before: "Sense | None" = None
    preference: Preference | None = None
    depth: int = 0
    backs_off: bool = False
    """Whether the step is skipped if it would leave no context."""


class Composer:
    """Composes trees in one space, and remembers the senses that they share."""

    def __init__(self, space: Space, settings: CompositionSettings) -> None:
        self.space = space
        self.settings = settings
        self._first_sense, self._linked = cache(Sense), cache(_linked)
        self._composed: dict[tuple[Tree, Direction], list[Sense]] = {}
        self._blocks = [csr_array((0, len(space.contexts)))]
        self._rows: dict[Sense, tuple[int, int]] = {}
        """Each computed sense's block, and its row there."""

    def out_of_context(self, tree: Tree) -> list[Sense]:
        return list(map(self._first_sense, tree.words))

    def senses(self, tree: Tree, direction: Direction) -> list[Sense]:
        """Return each word's sense once every dependency has been applied, in one direction."""
        if senses := self._composed.get((tree, direction)):
            return senses
        senses, backs_off = self.out_of_context(tree), tree.is_open
        for head, relation, dependent in tree.in_order(direction):
            link = senses[head], relation, senses[dependent], backs_off
            senses[head], senses[dependent] = self._linked(*link)
        self._composed[tree, direction] = senses
        return senses

    def vectors(self, senses: Sequence[Sense]) -> csr_array:
        """Return a row of length 1 for each sense, or an empty row where no context is left."""
        for depth, group in groupby(self._missing(senses), key=lambda sense: sense.depth):
            new = list(group)
            vectors = self._contextualize(new) if depth else self._look_up(new)
            self._rows.update((sense, (len(self._blocks), row)) for row, sense in enumerate(new))
            self._blocks.append(vectors)
        blocks, rows = np.array([self._rows[sense] for sense in senses], int).reshape(-1, 2).T
        parts = [self._blocks[block][rows[blocks == block]] for block in np.unique(blocks)]
        if len(parts) < 2:
            return parts[0] if parts else self._blocks[0]
        return vstack(parts, format="csr")[np.argsort(np.argsort(blocks, kind="stable"))]

    def classes(self, preferences: Sequence[Preference]) -> csr_array:
        """Return the paradigmatic class behind each preference, over the space's words."""
        sources = [preference.source for preference in preferences]
        linked = self.vectors(sources)
        if self.settings.theta:
            linked = linked.multiply(self._static_of(sources) > self.settings.theta)
        slot = cache(self._slot)
        slots = np.array([slot(relation, of_head) for _, relation, of_head in preferences])
        classes = paradigmatic_class(self.space, linked, slots)
        return without(classes, self.settings.without_members)

    def trace(self, tree: Tree, direction: Direction, position: int) -> Trace:
        """Return the steps that one word goes through, numbered as the tree's dependencies are."""
        ordered = enumerate(tree.in_order(direction), 1)
        numbers = [number for number, d in ordered if position in (d.head, d.dependent)]
        sense, steps = self.senses(tree, direction)[position], list[CompositionStep]()
        while sense.before and sense.preference:
            before, after = self.vectors([sense.before]), self.vectors([sense])
            paradigm = self._traced_class(sense.preference)
            skipped = sense.backs_off and before.nnz > 0 and not paradigm.has_any(before)
            steps.insert(0, CompositionStep(numbers.pop(), (paradigm,), before, after, skipped))
            sense = sense.before
        return Trace(sense.word, self.vectors([sense]), tuple(steps))

    def _traced_class(self, preference: Preference) -> ParadigmaticClass:
        source, relation, of_head = preference
        members = self.classes([preference]).indices
        links = self._static_of([source])
        slot = self._slot(relation, of_head)
        links = keep(links, self.space.contexts.slots[links.indices] == slot)
        association = links.data[np.isin(self.space.contexts.words[links.indices], members)]
        return ParadigmaticClass(
            source.word, relation, of_head, members, association, self._static(members.tolist())
        )

    def _contextualize(self, senses: Sequence[Sense]) -> csr_array:
        wanted = [sense.preference for sense in senses if sense.preference]
        # Many sentences share a preference, and those of one word share members, which then stay
        # in the processor's cache.
        by_word = sorted(dict.fromkeys(wanted), key=lambda preference: preference.source.word)
        distinct = {preference: row for row, preference in enumerate(by_word)}
        classes = self.classes(by_word)
        static = self.space.vectors
        if self.settings.contexts_per_word:
            members = np.unique(classes.indices)
            classes, static = classes[:, members], self._static(members.tolist())
        before = self.vectors([sense.before for sense in senses if sense.before])
        class_of = np.array([distinct[preference] for preference in wanted])
        preferences = selectional_preference(classes, static, before, class_of)
        after = contextualize(before, preferences, self.settings.cut)
        skipped = is_empty(after) & np.array([sense.backs_off for sense in senses])
        if skipped.any():
            after = after + keep(before, spread(skipped, before))
        return unit(after)

    def _look_up(self, senses: Sequence[Sense]) -> csr_array:
        return unit(without(self._static_of(senses), self.settings.without_contexts))

    def _static(self, rows: Sequence[int | None]) -> csr_array:
        """Return some words' vectors, as if each had kept only N contexts by log-likelihood."""
        vectors = rows_of(self.space.vectors, rows)
        if most := self.settings.contexts_per_word:
            return vectors.multiply(strongest(rows_of(self.space.association, rows), most) > 0)
        return vectors

    def _static_of(self, senses: Sequence[Sense]) -> csr_array:
        return self._static([self.space.words.find(sense.word) for sense in senses])

    def _slot(self, relation: str, of_head: bool) -> int:
        start, end = self.space.contexts.span(relation, of_head)
        return int(self.space.contexts.slots[start]) if start < end else -1

    def _missing(self, senses: Sequence[Sense]) -> list[Sense]:
        """Return what must be computed for these senses, the shallowest first."""
        missing: dict[Sense, None] = {}
        waiting = list(senses)
        while waiting:
            sense = waiting.pop()
            if sense not in self._rows and sense not in missing:
                missing[sense] = None
                if sense.before and sense.preference:
                    waiting += [sense.before, sense.preference.source]
        return sorted(missing, key=lambda sense: sense.depth)


def _linked(head: Sense, relation: str, dependent: Sense, backs_off: bool) -> tuple[Sense, Sense]:
    """Return the senses of a head and its dependent once each has acted on the other."""
    depth = max(head.depth, dependent.depth) + 1
    return (
        Sense(head.word, head, Preference(dependent, relation, True), depth, backs_off),
        Sense(dependent.word, dependent, Preference(head, relation, False), depth, backs_off),
    )
