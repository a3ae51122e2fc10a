import math
import tracemalloc
from collections import Counter

import numpy as np
import pytest

from benchmarks.naive_composition import add, cosine, unit
from core.composition import best as recipe
from core.composition import sums
from core.composition.best import BEST
from core.composition.incremental import Composer, CompositionSettings
from core.composition.variants import score_pairs
from core.spaces.registry import load_space
from tests.composition.small_space import random_space, sports, tree
from tests.corpus.samples import random_corpus


class NaiveRecipe:
    """The recipe as the docs state it, from the corpus's raw dependencies."""

    def __init__(self, links):
        self.counts = Counter()
        for (head, _), relation, (dependent, _) in links:
            self.counts[head, (relation, "over", dependent)] += 1
            self.counts[dependent, (relation, "under", head)] += 1
        self.totals = Counter()
        for (word, context), count in self.counts.items():
            self.totals.update({word: count, context: count})

    def weights(self, word, of_count):
        total = self.counts.total()
        cells = ((context, n) for (owner, context), n in self.counts.items() if owner == word)
        pmi = {c: (math.log2(n * total / self.totals[word] / self.totals[c]), n) for c, n in cells}
        return {context: value * of_count(n) for context, (value, n) in pmi.items() if value > 0}

    def damped(self, word):
        return self.weights(word, lambda count: math.log2(1 + count))

    def preference(self, weights, *slot):
        total = Counter()
        for (*link, member), weight in weights.items():
            if tuple(link) == slot:
                total.update({c: weight * v for c, v in unit(self.damped(member)).items()})
        return unit(total)

    def verb(self, subject, verb, thing):
        preferred = add(
            self.preference(self.damped(subject), "subj", "under"),
            self.preference(self.damped(thing), "obj", "under"),
        )
        return {c: v * preferred[c] for c, v in self.damped(verb).items() if c in preferred}

    def fit(self, subject, verb, thing):
        typical = self.weights(verb, lambda count: count)
        arguments = (subject, "subj"), (thing, "obj")
        return np.mean(
            [cosine(self.damped(n), self.preference(typical, r, "over")) for n, r in arguments]
        )

    def score(self, a, b):
        others = (add(unit(self.damped(s)), unit(self.damped(o))) for s, _, o in (a, b))
        similarity = cosine(self.verb(*a), self.verb(*b)) * cosine(*others)
        return math.sqrt(similarity * min(self.fit(*a), self.fit(*b)))


def best(space, a, b, pattern="S V O"):
    return score_pairs(space, [(tree(a, pattern), tree(b, pattern))], [BEST])["best"][0]


@pytest.mark.parametrize(
    ("a", "b"), [("n1 v0 n2", "n1 v3 n2"), ("n7 v5 n0", "n7 v1 n0"), ("n4 v2 n9", "n3 v2 n11")]
)
def test_it_equals_a_dictionary_version_from_the_raw_counts(a, b):
    expected = NaiveRecipe(random_corpus(3, 600)[1]).score(a.split(), b.split())
    assert best(random_space(500), a, b) == pytest.approx(expected)
    assert best(random_space(500), b, a) == pytest.approx(expected)


@pytest.mark.parametrize("few_cells", [0, 10**12], ids=["compiled", "one by one"])
def test_a_set_in_batches_scores_as_the_dictionary_version_does(monkeypatch, few_cells):
    monkeypatch.setattr(sums, "_FEW_CELLS", few_cells)
    monkeypatch.setattr(recipe, "_CELLS_AT_ONCE", 300)
    drawn = np.random.default_rng(0).integers(5, size=(30, 2, 3)).tolist()
    pairs = [[f"n{s} v{v} n{o}" for s, v, o in pair] for pair in drawn]
    pairs += [pair[::-1] for pair in pairs]
    trees = [(tree(a, "S V O"), tree(b, "S V O")) for a, b in pairs]

    scores = score_pairs(random_space(500), trees, [BEST])["best"].tolist()

    naive = NaiveRecipe(random_corpus(3, 600)[1])
    assert scores == pytest.approx([naive.score(a.split(), b.split()) for a, b in pairs])
    assert scores[:30] == scores[30:], "mirror images tie, or ranks would depend on rounding"


def test_common_verbs_take_no_more_memory_in_a_longer_set(monkeypatch):
    monkeypatch.setattr(recipe, "_CELLS_AT_ONCE", 300_000)
    space, pair = load_space("en-wiki"), (tree("team have ball"), tree("team use ball"))

    def peak(count):
        tracemalloc.start()
        score_pairs(space, [pair] * count, [BEST])
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)  # Derives the space's own matrices.
    assert peak(200) < 2 * peak(20)


def test_the_other_words_count_as_alike_where_a_side_has_no_vector():
    judge = BEST.judge(Composer(sports(), CompositionSettings()))
    others = ["yeti grab fog", "yeti grab ball", "child grab ball"]
    _, factors = judge.weigh([(tree("child catch ball"), tree(other)) for other in others])
    unknown, half_known, same = (each.rest for each in factors)
    assert unknown == same == 1 and 0.5 < half_known < 1


@pytest.mark.parametrize(
    ("fitting", "unfitting", "pattern"),
    [("grab ball", "contract ball", "V O"), ("child grab", "child contract", "S V")],
)
def test_a_fitting_substitute_wins_in_other_patterns(fitting, unfitting, pattern):
    original = fitting.replace("grab", "catch")
    scores = [best(sports(), original, other, pattern) for other in (fitting, unfitting)]
    assert scores[0] > scores[1]


def test_it_backs_off_for_unknown_arguments_but_not_for_an_unknown_verb():
    assert best(sports(), "yeti catch ball", "yeti grab ball") > 0
    assert best(sports(), "yeti catch fog", "yeti grab fog") > 0
    assert math.isnan(best(sports(), "child catch ball", "child flurb ball"))


def test_an_inflected_lemma_counts_as_its_lemma():
    space = load_space("en-wiki")
    inflected = best(space, "teams wins match", "teams lose match")
    assert inflected == pytest.approx(best(space, "team win match", "team lose match"))
