"""Tagging typed text with no parser: a bigram model over the grammar's own lexicon."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from .arrays import Floats
from .background import Background
from .text import LINE_WORDS, TAGS, Text, Word, normal_form

EDGE = len(TAGS)
"""A line's start or end, among the tags."""
SUFFIX_LETTERS = 3

_NUMBERS = {tag: number for number, tag in enumerate(TAGS)}
_MARKS = r"\u0300-\u036f\u0610-\u061a\u064b-\u065f\u0900-\u0963"
_WORD = re.compile(rf"\d+(?:[.,]\d+)+|[\w{_MARKS}]+(?:'\w+)*|[%$€£]")
_CLITIC = re.compile(r"(.+?)(n't|'\w{1,2})|(\w{1,3}')(.+)")
_HAN = re.compile(r"[\u3400-\u9fff]")


def count_tag_bigrams(text: Text) -> list[list[int]]:
    tags = np.array([_NUMBERS.get(tag, EDGE) for _, tag in text.types], np.int16)[text.tokens]
    counts = np.bincount(np.roll(tags, 1) * (EDGE + 1) + tags, minlength=(EDGE + 1) ** 2)
    rows: list[list[int]] = counts.reshape(EDGE + 1, EDGE + 1).tolist()
    return rows


class Tagger:
    def __init__(
        self,
        background: Background,
        tag_bigrams: Sequence[Sequence[int]],
        contractions: Mapping[str, Sequence[str]],
    ) -> None:
        bigrams = np.array(tag_bigrams, float) + 1
        self._steps = np.log(bigrams / bigrams.sum(axis=1, keepdims=True))
        self._totals = bigrams.sum(axis=1)[:EDGE]
        self._contractions = contractions
        escapes = np.array([background.escapes[tag] for tag in TAGS], float)
        self._unknown = escapes / escapes.sum()
        self._readings: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self._endings: dict[str, list[int]] = defaultdict(list)
        for (form, tag), count in background.lexicon.items():
            self._readings[form].append((_NUMBERS[tag], count))
            self._endings[_ending(form)].append(_NUMBERS[tag])

    def knows(self, form: str) -> bool:
        return form in self._readings

    def tag(self, sentence: str) -> list[Word]:
        """The sentence's words, without punctuation, each with its likeliest tag."""
        forms = [
            part for found in _WORD.findall(normal_form(sentence)) for part in self._split(found)
        ]
        lines = (forms[start : start + LINE_WORDS] for start in range(0, len(forms), LINE_WORDS))
        return [word for line in lines for word in zip(line, self._viterbi(line), strict=True)]

    def _split(self, form: str) -> Sequence[str]:
        if form in self._contractions:
            return self._contractions[form]
        if self.knows(form):
            return [form]
        if clitic := _CLITIC.fullmatch(form):
            return [part for part in clitic.groups() if part]
        return self._longest_words(form) if _HAN.search(form) else [form]

    def _longest_words(self, run: str) -> list[str]:
        """For a script without spaces: the longest known word, again and again."""
        words = []
        while run:
            size = next((size for size in range(8, 1, -1) if self.knows(run[:size])), 1)
            words.append(run[:size])
            run = run[size:]
        return words

    def _viterbi(self, forms: Sequence[str]) -> list[str]:
        best = self._steps[EDGE, :EDGE] + self._emissions(forms[0])
        came_from = []
        for form in forms[1:]:
            paths = best[:, None] + self._steps[:EDGE, :EDGE]
            came_from.append(paths.argmax(axis=0))
            best = paths.max(axis=0) + self._emissions(form)
        tags = [int((best + self._steps[:EDGE, EDGE]).argmax())]
        for earlier in reversed(came_from):
            tags.append(int(earlier[tags[-1]]))
        return [TAGS[tag] for tag in reversed(tags)]

    def _emissions(self, form: str) -> Floats:
        """log p(form | tag), up to a constant. An unknown form goes by words that end like it."""
        if self.knows(form):
            counts = np.full(EDGE, 1e-9)
            for tag, count in self._readings[form]:
                counts[tag] = count
        else:
            alike = np.array(self._endings.get(_ending(form), []), int)
            counts = np.bincount(alike, minlength=EDGE) + self._unknown
        return np.log(counts / self._totals)


def _ending(form: str) -> str:
    return "0" if form[-1].isdigit() else form[-SUFFIX_LETTERS:]
