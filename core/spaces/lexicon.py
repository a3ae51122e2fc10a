"""A space's words, and what a written form may be: by its table of forms, or else by simplemma."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from ..corpus.casing import lower
from ..corpus.language import base_code, recognise_language
from ..corpus.parsers import bundled_parser
from ..corpus.relations import TAG_NAMES, Word
from ..runtime.arrays import Longs

_COMMONEST_FORMS = 300


class FormReading(NamedTuple):
    """One analysis of a form. `tag` is any universal tag, with proper nouns as `NOUN`."""

    lemma: str
    tag: str
    frequency: int


@dataclass(frozen=True, eq=False)
class Words:
    """The rows, in alphabetical order. A word too rare for a vector may still name a context."""

    lemmas: Sequence[str]
    tags: Sequence[str]
    frequencies: Longs
    """Tokens in the corpus."""
    totals: Longs
    """Dependencies that the word takes part in, before any threshold."""

    def __len__(self) -> int:
        return len(self.lemmas)

    def __getitem__(self, row: int) -> Word:
        return Word(self.lemmas[row], self.tags[row])

    def find(self, word: Word) -> int | None:
        return self._rows.get(word)

    @cached_property
    def _rows(self) -> dict[tuple[str, str], int]:
        return {word: row for row, word in enumerate(zip(self.lemmas, self.tags, strict=True))}


@dataclass(frozen=True, eq=False)
class SpaceLexicon:
    language: str
    tokens: int
    words: Words
    has_vector: npt.NDArray[np.bool_]
    forms: pa.Table

    def knows(self, word: Word) -> bool:
        """Return whether the word has a vector."""
        return (row := self.words.find(word)) is not None and bool(self.has_vector[row])

    def readings(self, form: str) -> list[FormReading]:
        """Return how the corpus analyses a form, the commonest way first."""
        key = lower(form, self.language)
        rows = slice(bisect_left(self._spellings, key), bisect_right(self._spellings, key))
        columns = (self.forms[name][rows].to_pylist() for name in ("lemma", "tag", "count"))
        return list(map(FormReading, *columns))

    @cached_property
    def _spellings(self) -> list[str]:
        return list(self.forms["form"].to_numpy())

    def known_reading(self, word: Word) -> Word:
        """Return the word itself if it has a vector, or else what it is when read as a form."""
        if self.knows(word):
            return word
        readings = [Word(lemma, tag) for lemma, tag, _ in self.readings(word.lemma)]
        readings = readings or [Word(self._dictionary_lemma(word.lemma), tag) for tag in TAG_NAMES]
        return max(filter(self.knows, readings), key=lambda one: one.tag == word.tag, default=word)

    def checked(self, word: Word, form: str) -> Word:
        """Return a parser's word, with another lemma of the form if only that one has a vector.

        The lemma must be in the dictionary too, as a space's own parser may have invented it.
        """
        if self.knows(word):
            return word
        form = lower(form, self.language)
        lemmas = [lemma for lemma, tag, _ in self.readings(form) if tag == word.tag]
        others = (Word(lemma, word.tag) for lemma in (*lemmas, self._dictionary_lemma(form)))
        return next((one for one in others if self.knows(one) and self._is_word(one.lemma)), word)

    @cached_property
    def parser(self) -> str:
        """Return the bundled parser for its language, which its words tell if it has none."""
        if self.language:
            return bundled_parser(self.language)
        commonest = self.forms.sort_by([("count", "descending")])["form"][:_COMMONEST_FORMS]
        return bundled_parser(recognise_language(" ".join(commonest.to_pylist())))

    def _is_word(self, lemma: str) -> bool:
        import simplemma

        try:
            return simplemma.is_known(lemma, base_code(self.language), low_memory=True)
        except ValueError:  # It has no dictionary for this language.
            return True

    def _dictionary_lemma(self, form: str) -> str:
        import simplemma

        try:
            return simplemma.lemmatize(form, base_code(self.language), low_memory=True).lower()
        except ValueError:  # It has no dictionary for this language.
            return form
