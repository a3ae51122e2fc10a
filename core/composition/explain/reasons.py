"""An explanation in words: what makes up a score, and what holds a low one down."""

from collections.abc import Callable, Iterator

import numpy as np

from ...corpus.relations import TAG_NAMES, Context, Word, describe, relation_name
from ...display.phrasing import listed
from ...spaces.space import Space
from ..baselines import Pooled
from ..best import Factors
from ..trace import CompositionStep, Trace
from .evidence import class_name
from .explanation import SIDES, ContextExplanation

LOW = 0.15
"""A score below this gets its causes listed."""

_RARE = 200
"""A word with fewer tokens has few reliable contexts."""


def quoted(text: str) -> str:
    """Return the text in quotation marks."""
    return f"“{text}”"


def summary(explanation: ContextExplanation, mark: Callable[[str], str] = quoted) -> str:
    """Return what makes up the score, in a sentence. `mark` escapes or emphasises each word."""
    compared, table = _compared(explanation, mark), explanation.contexts
    if not explanation.is_scored:
        return f"{compared} cannot be compared here. A comparison leaves the pair out."
    if table.empty:
        return f"{compared} score 0 here."
    top = table.head(3)
    names = "; ".join(explanation.method.describe(explanation.space, c, mark) for c in top.index)
    if len(table) == len(top):
        return f"{compared} share only this here: {names}."
    share = top["contribution"].sum() / explanation.score
    shared = f"{compared} share {len(table)} contexts here, and score {explanation.score:.3f}."
    return f"{shared} Three give {share:.0%} of the score: {names}."


def reasons(explanation: ContextExplanation) -> list[str]:
    """Return the unknown words and failed steps, and the other causes of a low score."""
    causes = [_unknown(word, explanation.space) for word in explanation.unknown_words]
    for side, traces in zip(SIDES, explanation.traces, strict=True):
        causes += [reason for trace in traces for reason in _failures(explanation, side, trace)]
    if explanation.is_scored and explanation.score < LOW:
        causes += _why_low(explanation)
    if not explanation.is_scored and not causes:
        causes.append("No context is common to all the words of a sentence, so nothing is left.")
    return list(dict.fromkeys([*causes, *_borrowed(explanation)]))


def _borrowed(explanation: ContextExplanation) -> Iterator[str]:
    for trace in (*explanation.traces[0], *explanation.traces[1]) if explanation.factors else ():
        if lenders := [word.lemma for word in explanation.judge.lenders_of(trace.word)]:
            yield (
                f"“{trace.word.lemma}” borrows contexts from {listed(lenders, 4)}. A borrowed "
                "context may have a count of 0."
            )


def recipe(factors: Factors) -> str:
    """Return how `best` arrives at its score."""
    rest = "" if factors.rest == 1 else f" × similarity of the other words {factors.rest:.2f}"
    return (
        f"The score is √(similarity in context {factors.similarity:.2f}{rest} × thematic fit "
        f"{factors.fit:.2f}), with the fit of the sentence that makes less sense."
    )


def _compared(explanation: ContextExplanation, mark: Callable[[str], str]) -> str:
    if any(len(traces) != 1 for traces in explanation.traces):
        return "The two sentences"
    first, second = (traces[0].word.lemma for traces in explanation.traces)
    if first == second:
        return f"The two senses of {mark(first)}"
    return f"{mark(first)} and {mark(second)}"


def _unknown(word: Word, space: Space) -> str:
    reading = space.lexicon.known_reading(word)
    hint = "" if reading == word else f" It has “{reading.lemma}” ({TAG_NAMES[reading.tag]})."
    return f"The space has no vector for “{word.lemma}” ({TAG_NAMES[word.tag]}).{hint}"


def _failures(explanation: ContextExplanation, side: str, trace: Trace) -> Iterator[str]:
    lemma = trace.word.lemma
    if not trace.static.nnz and explanation.space.row(trace.word) is not None:
        yield f"Every context of “{lemma}” is switched off."
    for step in trace.steps:
        if step.before.nnz and (step.skipped or not step.after.nnz):
            outcome = "is skipped" if step.skipped else f"leaves “{lemma}” with no context"
            cause = _why_empty(explanation, trace, step)
            yield f"In sentence {side}, step {step.number} {outcome}: {cause}."


def _why_empty(explanation: ContextExplanation, trace: Trace, step: CompositionStep) -> str:
    names = " or ".join(class_name(each, quoted) for each in step.classes)
    if any(len(each.members) for each in step.classes):
        return f"the {names} have none of the {step.before.nnz} contexts of “{trace.word.lemma}”"
    if theta := explanation.composer.settings.theta:
        return f"there are no {names} with an association above θ = {theta:g}"
    return f"there are no {names} to take a preference from"


def _why_low(explanation: ContextExplanation) -> Iterator[str]:
    space, factors = explanation.space, explanation.factors
    if (
        factors
        and factors.fit < factors.similarity
        and (fits := [*factors.fits[0], *factors.fits[1]])
    ):
        worst = min(fits, key=lambda fit: fit.value)
        yield (
            f"“{worst.word.lemma}” is unlike the usual {relation_name(worst.relation)}s of "
            f"“{worst.head.lemma}”: its thematic fit is {worst.value:.2f}."
        )
    if factors and factors.rest < LOW:
        yield f"The other words have little in common: their cosine is {factors.rest:.2f}."
    if isinstance(explanation.method, Pooled):
        yield "The two sentences' words are mostly linked to different words in the corpus."
        return
    yield from _unshared(explanation)
    yield from _unseen_links(explanation)
    for trace in (*explanation.traces[0], *explanation.traces[1]):
        row = space.row(trace.word)
        if row is not None and space.words.frequencies[row] < _RARE:
            tokens = space.words.frequencies[row]
            yield f"“{trace.word.lemma}” occurs only {tokens} times, so little is known of it."


def _unshared(explanation: ContextExplanation) -> Iterator[str]:
    shared = explanation.contexts.index
    for side, traces in zip(SIDES, explanation.traces, strict=True):
        trace = max(traces, key=lambda trace: trace.vector.nnz)
        own = ~np.isin(trace.vector.indices, shared)
        weights, columns = trace.vector.data[own], trace.vector.indices[own]
        if (share := weights @ weights) > 0.5:
            names = [
                describe(explanation.space.context(c), quoted)
                for c in columns[np.argsort(-weights)[:2]]
            ]
            yield (
                f"In sentence {side}, {share:.0%} of the weight of “{trace.word.lemma}” lies in "
                f"contexts that the other side lacks. The strongest: {'; '.join(names)}."
            )
    if explanation.method.direction and explanation.baseline > max(explanation.score, 0.01) * 1.5:
        yield (
            f"Out of context the two score {explanation.baseline:.2f}: composition has weakened "
            "the contexts that they share."
        )


def _unseen_links(explanation: ContextExplanation) -> Iterator[str]:
    space = explanation.space
    for tree in explanation.trees:
        for head, relation, dependent in tree.dependencies:
            rows = space.row(tree.words[head]), space.row(tree.words[dependent])
            if (
                relation in space.arguments
                and None not in rows
                and not space.arguments[relation][rows]
            ):
                context = describe(Context(relation, False, tree.words[dependent]), quoted)
                yield f"The counts never have “{tree.words[head].lemma}” {context}."
