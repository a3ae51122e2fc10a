"""One file for each kind of model, each with `load(argument, options) -> Model`."""

import importlib

from ...runtime.errors import InputError
from ..model import Model, Options

KINDS = {"dep": "dependency", "bert": "bert", "cxg": "construction", "scores": "uploaded"}


def load_model(spec: str, options: Options | None = None) -> Model:
    """The model that a SPEC such as `dep:en-wiki` names."""
    kind, _, argument = spec.partition(":")
    if kind not in KINDS or not argument:
        raise InputError(
            f"“{spec}” does not name a model.",
            "Write dep:SPACE, bert:NAME_OR_FOLDER, cxg:GRAMMAR or scores:FILE.",
        )
    module = importlib.import_module(f".{KINDS[kind]}", __name__)
    model: Model = module.load(argument, options or Options())
    return model
