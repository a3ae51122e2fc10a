"""Figures quoted from the paper, and what to keep in mind beside ours. None is computed here."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..bert import checkpoint
from ..composition.best import CHOSEN_ON
from ..datasets.records import Dataset
from .mixture import Mixture

PAPER = (
    "Gamallo, Garcia and de-Dios-Flores, “Evaluating Contextualized Vectors from both Large "
    "Language Models and Compositional Strategies”"
)
POSTER = (
    "Dunn, “Frequency vs. Association for Constraint Selection in Usage-Based Construction Grammar”"
)

PAPER_SET = "gl-svo"
PAPER_SPACE = "dep:gl-depfunc"
MBERT = f"bert:{checkpoint.MBERT}"

ICC = 0.71


@dataclass(frozen=True)
class QuotedModel:
    """Spearman's ρ on `gl-svo`, by variant."""

    name: str
    spec: str
    rho: Mapping[str, float]


def _bert(name: str, spec: str, *rho: float) -> QuotedModel:
    return QuotedModel(name, spec, dict(zip(("sentence", "verb", "subj", "obj"), rho, strict=True)))


TABLE_1 = (
    _bert("BERT-base-Galician", "bert:marcosgg/bert-base-gl-cased", 0.54, 0.57, 0.33, 0.49),
    _bert("BERT-small-Galician", "bert:marcosgg/bert-small-gl-cased", 0.46, 0.43, 0.28, 0.36),
    _bert("mBERT", MBERT, 0.21, 0.25, 0.23, 0.24),
    _bert("Bertinho-base", "bert:dvilares/bertinho-gl-base-cased", 0.09, 0.21, 0.06, 0.09),
)
TABLE_2 = QuotedModel(
    "Dependency model",
    PAPER_SPACE,
    {
        "baseline": 0.28,
        "l2r-sentence": 0.37,
        "l2r-verb": 0.47,
        "l2r-obj": 0.15,
        "r2l-sentence": 0.32,
        "r2l-verb": 0.41,
        "r2l-subj": 0.18,
    },
)
TABLE_2_ENGLISH = {
    "Hashimoto and Tsuruoka (2014)": 0.43,
    "Polajnar et al. (2015)": 0.35,
    "Wijnholds et al. (2020)": 0.54,
}

TABLE_6 = "Table 6: compression by each search"
TABLE_7 = "Table 7: the parts of the description length"

_CHOSEN_ON = {
    **dict.fromkeys(CHOSEN_ON, "chosen on this set"),
    "gs2011": "chosen on en-svo, which holds these same pairs",
    "elldis": "chosen on en-svo, whose pairs this set extends",
}


def is_paper_set(dataset: Dataset) -> bool:
    return _catalogue_name(dataset) == PAPER_SET


def quoted_rho(spec: str, variant: str) -> float | None:
    """Any space is set beside Table 2, as none of them is the paper's own."""
    if spec.startswith("dep:"):
        return TABLE_2.rho.get(variant)
    return next((model.rho.get(variant) for model in TABLE_1 if model.spec == spec), None)


def caution(dataset: Dataset, spec: str, variant: str) -> str:
    """Why a variant's figure is optimistic on this set, if it is."""
    is_best = spec.startswith("dep:") and variant == "best"
    return _CHOSEN_ON.get(_catalogue_name(dataset), "") if is_best else ""


def mixture_caution(dataset: Dataset, mixture: Mixture) -> str:
    if is_paper_set(dataset):
        return "designed with this set in view"
    cautions = (caution(dataset, part.spec, part.name) for part in mixture.parts)
    return next((f"built on a part {reason}" for reason in cautions if reason), "")


def _catalogue_name(dataset: Dataset) -> str:
    """A user's file or study may have the same name, but has no makers' credit."""
    return dataset.name if dataset.credit else ""
