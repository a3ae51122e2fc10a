"""`dep:SPACE`: the paper's compositional model, its baselines, and the recommended recipe."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import pandas as pd

from ...composition import plausibility
from ...composition.baselines import Pooled
from ...composition.best import BEST, CHOSEN_ON, SMOOTHED
from ...composition.explain import caveats
from ...composition.explain.explanation import ContextExplanation, check_trees, explain_trees
from ...composition.incremental import CompositionSettings
from ...composition.variants import DEFAULT, offered, score_pairs, unknown_words
from ...corpus.parsers import default_fingerprint
from ...corpus.relations import TAG_NAMES
from ...datasets.records import Dataset, Pair
from ...datasets.targets import unfound_targets
from ...display import palette
from ...display.phrasing import listed
from ...runtime.files import digest
from ...runtime.progress import Progress, silent, stage
from ...sentences.analysis import Analysis, analyse_pairs
from ...sentences.lexicon import Lexicon
from ...spaces import depfunc, registry
from ...spaces.defaults import default_space, language_notice
from ..interface import PARSER, PARTS, Model, ModelOption, is_small
from ..scores import Reasons, Scores, Variant
from ..targets import with_target

VERSION = "3"
"""Raise it when a change to the code changes a score, so that cached ones are not reused."""

_NEEDS_PARSER = "These sentences need a parser for their language, or lemmas."
_CHOSEN_ON = {
    **dict.fromkeys(CHOSEN_ON, "chosen on this set"),
    "gs2011": "chosen on en-svo, which holds these same pairs",
    "elldis": "chosen on en-svo, whose pairs this set extends",
}
_COLOURS = {
    "en-wiki": palette.BLUE,
    "gl-general": palette.BLUE,
    depfunc.NAME: palette.NAVY,
    "gl-parlamint": palette.SKY,
}


@dataclass(frozen=True, eq=False, kw_only=True)
class ContextReasons(Reasons):
    """The table has each shared context, with its contribution to the score."""

    space_name: str
    analyses: tuple[Analysis, Analysis]
    explanation: ContextExplanation

    def strongest(self, count: int) -> list[str]:
        top = self.table.head(count)
        shares = top["contribution"] / self.explanation.score
        return [f"{name}: {share:.0%}" for name, share in zip(top["context"], shares, strict=True)]

    def under(self, settings: CompositionSettings) -> Self:
        """Return the reasons for the score that the pair gets with other settings."""
        usual = self.explanation
        if settings == usual.composer.settings:
            return self
        changed = explain_trees(usual.space, *usual.trees, usual.method.name, settings)
        summary = caveats.headline(changed, self.analyses)
        return replace(self, summary=summary, table=changed.contexts, explanation=changed)


class DependencyModel(Model):
    prefix = "dep"
    argument = "SPACE"
    options = (
        ModelOption(
            "smoothed", "Also let a word with few contexts borrow some", adds=SMOOTHED.name
        ),
        PARSER,
        replace(PARTS, adds="|".join(plausibility.LABELS)),
    )
    reported = ("target", "best", "l2r-head", "additive")
    also_tested = (DEFAULT, "baseline")
    opening = ("target", DEFAULT, "l2r-head", "additive")
    colours = (palette.BROWN, palette.TEAL)
    order = 10
    has_lexicon = True

    @classmethod
    def offered(cls, source: str) -> list[str]:
        return [*registry.PUBLIC, *registry.SPACES.own_names()]

    @classmethod
    def first_choice(cls, dataset: Dataset) -> list[str]:
        return list(filter(None, [default_space(dataset)]))

    @property
    def label(self) -> str:
        return f"Dependencies ({super().label.removesuffix(registry.SPACES.suffix)})"

    @property
    def colour(self) -> str:
        return _COLOURS.get(self.name) or super().colour

    @property
    def is_public(self) -> bool:
        return self.name in registry.PUBLIC

    @property
    def quoted_as(self) -> str:
        """Return Table 2's model, beside which any space is set: none is the paper's own."""
        return space_spec(depfunc.NAME)

    def is_quick(self, dataset: Dataset) -> bool:
        is_ready = self.is_public and self._is_downloaded()
        unparsed = (s for pair in dataset.pairs for s in (pair.a, pair.b) if not s.lemmas)
        return is_ready and "parser" not in self.chosen and is_small(dataset, unparsed)

    def caution(self, dataset: Dataset, variant: str) -> str:
        was_chosen = variant in (BEST.name, SMOOTHED.name)
        return _CHOSEN_ON.get(dataset.catalogue_name, "") if was_chosen else ""

    def further_variants(self, variants: Collection[str]) -> dict[str, str]:
        return {SMOOTHED.name: SMOOTHED.label} if BEST.name in variants else {}

    def lexicon(self) -> Lexicon | None:
        return registry.load_lexicon(self.name) if self._is_downloaded() else None

    def fingerprint(self) -> str:
        parser = default_fingerprint(self.chosen.get("parser", ""))
        return digest(VERSION, registry.fingerprint(self.name), parser)

    def score(self, pairs: Sequence[Pair], progress: Progress = silent) -> Scores:
        progress(0.0, "Opening the space")
        space = registry.load_space(self.name)
        analyses = self._analyse(pairs, stage(progress, 0.0, 0.3))
        trees = [(a.tree, b.tree) for a, b in analyses]
        open_text = sum(a.lacks_parser or b.lacks_parser for a, b in analyses)

        methods = offered(trees, with_target=any(pair.a.target for pair in pairs))
        methods = [m for m in methods if m is not SMOOTHED or "smoothed" in self.chosen]
        left_out = {}
        for method in methods:
            if open_text > len(pairs) / 2 and not isinstance(method, Pooled):
                left_out[method.name] = _NEEDS_PARSER
            elif not any(map(method.applies, trees)):
                left_out[method.name] = f"These sentences have no {method.needs}."
        methods = [method for method in methods if method.name not in left_out]
        values = score_pairs(space, trees, methods, progress=stage(progress, 0.3, 1.0))
        variants = [Variant(method.name, method.label, values[method.name]) for method in methods]
        if "parts" in self.chosen:
            parts = plausibility.plausibility(
                space, [(a.sentence, b.sentence) for a, b in analyses]
            )
            variants += [
                Variant(name, label, parts[name], part=True)
                for name, label in plausibility.LABELS.items()
            ]

        unknown = unknown_words(space, (tree for pair in trees for tree in pair))
        named = listed((f"{lemma} ({TAG_NAMES[tag]})" for lemma, tag in unknown), 20, "{}")
        parsed = sum("parser" in (a.by, b.by) for a, b in analyses)
        parser = self.chosen.get("parser", space.lexicon.parser).partition(":")
        language = language_notice(space.lexicon, Dataset("", tuple(pairs)))
        outside = listed(
            dict.fromkeys(
                side.target
                for pair, own in zip(pairs, trees, strict=True)
                for side, tree in zip((pair.a, pair.b), own, strict=True)
                if side.span and tree.target is None
            )
        )
        notices = {
            language: language,
            **dict.fromkeys(unfound_targets(pairs), True),
            f"Targets that are no content word have no vector: {outside}.": outside,
            space.origin.note: space.origin.note,
            f"The space has no vector for {named}.": unknown,
            f"{parsed:,} pairs came without lemmas, and were parsed with "
            f"{parser[0]}:{Path(parser[2]).name}. Explain shows their trees.": parsed,
            f"{open_text:,} pairs have no tree: name a parser for their language.": open_text,
        }
        return Scores(
            tuple(variants), left_out, tuple(text for text, due in notices.items() if due)
        )

    def score_alone(self, pair: Pair) -> Scores | None:
        if not self._is_downloaded():
            return None
        ((a, b),) = self._analyse([pair])
        check_trees((a.tree, b.tree))
        # The notices speak of a set. For one pair, the reasons say the same.
        return replace(self.score([pair]), notices=tuple(unfound_targets([pair])))

    def explain(self, pair: Pair, variant: str, scores: Scores) -> Reasons:
        space, ((a, b),) = registry.load_space(self.name), self._analyse([pair])
        if variant in plausibility.LABELS:
            seen = plausibility.seen_together(space, variant, (a.sentence, b.sentence))
            return Reasons(plausibility.MEANINGS[variant], pd.DataFrame(seen))
        result = explain_trees(space, a.tree, b.tree, variant)
        return ContextReasons(
            caveats.headline(result, (a, b)),
            result.contexts,
            space_name=self.name,
            analyses=(a, b),
            explanation=result,
        )

    def _is_downloaded(self) -> bool:
        return self.name != depfunc.NAME or self.name in registry.available_spaces(own=False)

    def _analyse(
        self, pairs: Sequence[Pair], progress: Progress = silent
    ) -> list[tuple[Analysis, Analysis]]:
        lexicon = registry.load_space(self.name).lexicon
        analyses = analyse_pairs(pairs, lexicon, self.chosen.get("parser", ""), progress)
        return [
            (with_target(a, pair.a), with_target(b, pair.b))
            for pair, (a, b) in zip(pairs, analyses, strict=True)
        ]


def space_spec(space: str) -> str:
    """Return the SPEC of the dependency model over a space."""
    return DependencyModel(space).spec
