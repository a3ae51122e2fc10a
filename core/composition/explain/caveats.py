"""What a score takes no account of, and whether it rests on a handful of contexts."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ...corpus.relations import Dependency
from ...display.phrasing import counted, listed, shortened
from ...sentences.analysis import Analysis
from ...sentences.given import every_word
from ...sentences.parsed import TextWord
from .explanation import SIDES, ContextExplanation
from .reasons import quoted, summary

Cause = Literal["negation", "pronoun", "number", "unknown word", "unused word", "function word"]

HANDFUL = 5
_MOST_OF_A_SCORE = 0.9
_MOST_NAMED = 6
_ARTICLES = ("the", "a", "an", "o", "un")
_AUXILIARIES = ("do", "be", "have", "ser", "'s", "to")
"""They add no more than tense or voice."""


class IgnoredWord(NamedTuple):
    sentence: str
    form: str
    cause: Cause


@dataclass(frozen=True)
class Caveats:
    ignored: tuple[IgnoredWord, ...]
    """Function words are here only where the two sentences differ in them."""
    as_adverbs: tuple[IgnoredWord, ...]
    """Negations that the tree has, such as Galician *non*. They are composed like any adverb."""
    rests_on: int | None
    """The number of contexts that give nearly all of the score, if they are a handful."""
    is_blind: bool
    """Whether the two sentences differ only in what the score leaves out."""

    def badges(self) -> list[str]:
        """Return a few words for each caveat, to stand beside the score."""
        causes = {word.cause for word in (*self.ignored, *self.as_adverbs)}
        others = sum(word.cause != "negation" for word in self.ignored)
        due = {
            "Ignores negation": "negation" in causes,
            f"Ignores {counted(others, 'word')}": others,
            "Sees no difference": self.is_blind and not causes,
            f"Rests on {counted(self.rests_on or 0, 'context')}": self.rests_on,
        }
        return [text for text, is_due in due.items() if is_due]

    def sentences(self, mark: Callable[[str], str] = quoted) -> Iterator[str]:
        """Yield the caveats in words. `mark` escapes or emphasises each word of the text."""
        if self.ignored:
            causes = dict.fromkeys(word.cause for word in self.ignored)
            *groups, last = (_group(cause, self.ignored, mark) for cause in causes)
            every = [*groups, f"and {last}" if groups else last]
            yield f"This score ignores {'; '.join(every)}."
        if self.as_adverbs:
            names = _named(self.as_adverbs, mark)
            lead = "It also" if self.ignored else "This score"
            yield f"{lead} ignores negation: it takes {names} for an ordinary word."
        if self.is_blind:
            yield "The model sees no difference between the two sentences."
        if self.rests_on:
            yield f"The evidence is thin: the score rests on {counted(self.rests_on, 'context')}."


def headline(
    explanation: ContextExplanation,
    analyses: Sequence[Analysis],
    mark: Callable[[str], str] = quoted,
) -> str:
    """Return the caveats of a score, and then what makes it up."""
    if not explanation.is_scored and explanation.unknown_words:
        names = listed((word.lemma for word in explanation.unknown_words), _MOST_NAMED, mark)
        return f"The space lacks {names}. {summary(explanation, mark)}"
    return " ".join([*caveats(explanation, analyses).sentences(mark), summary(explanation, mark)])


def caveats(explanation: ContextExplanation, analyses: Sequence[Analysis]) -> Caveats:
    """Return what a reader must know before trusting the score."""
    if not explanation.is_scored:
        return Caveats((), (), None, False)
    texts = [every_word(each, explanation.space.lexicon) for each in analyses]
    small = [_function_words(words, each) for words, each in zip(texts, analyses, strict=True)]
    ignored, as_adverbs = list[IgnoredWord](), list[IgnoredWord]()
    for side, words in enumerate(texts):
        unused = unused_words(explanation, side)
        for word in words:
            cause: Cause | None = unused.get(-1 if word.position is None else word.position)
            if word.kind == "negation":
                is_ignored = cause or word.position is None
                (ignored if is_ignored else as_adverbs).append(
                    IgnoredWord(SIDES[side], word.form, "negation")
                )
                continue
            if word.position is None and word.kind in ("pronoun", "number"):
                cause = word.kind
            elif word.position is None and word.lemma in small[side] - small[1 - side]:
                cause = "function word"
            if cause:
                ignored.append(IgnoredWord(SIDES[side], word.form, cause))
    ignored.sort(key=lambda word: list(_PHRASES).index(word.cause))
    a, b = ([word.form.lower() for word in words] for words in texts)
    is_blind = a != b and _as_read(explanation, 0) == _as_read(explanation, 1)
    return Caveats(tuple(ignored), tuple(as_adverbs), _rests_on(explanation), is_blind)


def unused_words(explanation: ContextExplanation, side: int) -> dict[int, Cause]:
    """Return the positions in a tree that have no part in the score, each with the cause."""
    tree, method = explanation.trees[side], explanation.method
    used = method.used(tree)
    return {
        position: "unused word" if position not in used else "unknown word"
        for position, word in enumerate(tree.words)
        if position not in used or not method.knows(explanation.space, word)
    }


def _function_words(words: Sequence[TextWord], analysis: Analysis) -> Counter[str]:
    """Return the words outside the tree that bear on the meaning, and name no relation."""
    in_relations = Counter(link.relation.partition(":")[2] for link in analysis.tree.dependencies)
    left_out = Counter(
        word.lemma
        for word in words
        if word.position is None
        and not (word.tag == "DET" and word.lemma in _ARTICLES)
        and not (word.tag in ("AUX", "PART") and word.lemma in _AUXILIARIES)
        and not (
            word.head is not None
            and words[word.head].label in ("obl:agent", "obj", "iobj")
            and word.label == "case"
        )
    )
    return left_out - in_relations


def _as_read(explanation: ContextExplanation, side: int) -> tuple[object, ...]:
    """Return all that the variant takes from a sentence."""
    tree, method = explanation.trees[side], explanation.method
    used = set(range(len(tree.words))) - set(unused_words(explanation, side))
    links = Counter(
        (step, tree.words[head], relation, tree.words[dependent])
        for step, (head, relation, dependent) in _ranked(method.order(tree), used)
    )
    compared = Counter(tree.words[place] for place in method.positions(tree) if place in used)
    return Counter(tree.words[position] for position in used), links, compared


def _ranked(steps: dict[Dependency, int], used: set[int]) -> list[tuple[int, Dependency]]:
    """Return the steps between used words, numbered again with no gaps."""
    kept = {link: step for link, step in steps.items() if {link.head, link.dependent} <= used}
    numbers = sorted(set(kept.values()))
    return [(numbers.index(step), link) for link, step in kept.items()]


def _rests_on(explanation: ContextExplanation) -> int | None:
    shares = explanation.contexts["contribution"].to_numpy()
    if len(shares):
        count = int(np.searchsorted(shares.cumsum(), _MOST_OF_A_SCORE * shares.sum())) + 1
        count = len(shares) if len(shares) <= HANDFUL else count
    else:
        count = min(sum(trace.vector.nnz for trace in side) for side in explanation.traces)
    return count if 0 < count <= HANDFUL else None


_PHRASES: dict[Cause, str] = {
    "negation": "the negation{s} {names}",
    "pronoun": "the pronoun{s} {names}",
    "number": "the number{s} {names}",
    "unknown word": "the unknown word{s} {names}",
    "function word": "the word{s} {names}",
    "unused word": "{names}, which this variant does not reach",
}


def _group(cause: Cause, words: Sequence[IgnoredWord], mark: Callable[[str], str]) -> str:
    own = [word for word in words if word.cause == cause]
    is_plural = len({word.form for word in own}) > 1
    return _PHRASES[cause].format(s="s" * is_plural, names=_named(own, mark))


def _named(words: Sequence[IgnoredWord], mark: Callable[[str], str]) -> str:
    """Return each word once, with its sentence unless both have it."""

    def written(form: str) -> str:
        sides = {word.sentence for word in words if word.form == form}
        return mark(shortened(form)) + (f" in {min(sides)}" if len(sides) == 1 else "")

    return listed(dict.fromkeys(word.form for word in words), _MOST_NAMED, written)
