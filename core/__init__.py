"""Parella without the app. Only the names in `__all__` are public: see `docs/python.md`."""

from importlib import import_module
from typing import TYPE_CHECKING

from .runtime.errors import ParellaError

if TYPE_CHECKING:
    from .evaluation.evaluate import evaluate
    from .notebook import agreement, compose, explain, load_dataset

__all__ = ["ParellaError", "agreement", "compose", "evaluate", "explain", "load_dataset"]


def __getattr__(name: str) -> object:
    # On first use, or every command and worker would pay for every library.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = ".evaluation.evaluate" if name == "evaluate" else ".notebook"
    return getattr(import_module(module, __name__), name)


def __dir__() -> list[str]:
    return __all__
