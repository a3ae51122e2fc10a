"""The entry point: finds the command, and turns a user's mistake into a message."""

import atexit
import gc
import importlib.util
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import typer

from ..runtime import ParellaError, settings

COMMANDS = (
    "serve",
    "agreement",
    "effects",
    "evaluate",
    "report",
    "score",
    "explain",
    "space",
    "parse",
    "grammar",
    "study",
    "reproduce",
)
"""Each is a module beside this one, with a Typer `app` that holds the command of that name.

The first line of its docstring is its summary in `parella --help`.
"""
_SCORING = ("evaluate", "report", "score")
"""Commands that make and drop many large arrays, and then end."""


def build(names: Sequence[str] = COMMANDS) -> typer.Typer:
    """Return the app with these commands. The others are only listed, and not imported."""
    root = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )

    @root.callback()
    def parella() -> None:
        """Rate sentence pairs, check agreement, compare models and explain their scores."""

    for name in COMMANDS:
        if name in names:
            root.add_typer(importlib.import_module(f".{name}", __package__).app)
        else:
            root.command(name, short_help=_summary(name))(lambda: None)
    return root


def _summary(name: str) -> str:
    """Return a command's summary from its file, as importing every command takes seconds."""
    spec = importlib.util.find_spec(f".{name}", __package__)
    first = Path((spec and spec.origin) or "").read_text(encoding="utf-8").partition("\n")[0]
    summary = first.partition(": ")[2].rstrip('"')
    return summary[:1].upper() + summary[1:]


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Results hold θ and −. Windows would redirect them in a code page that lacks both.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    # Walking the libraries' objects, while importing and at exit, cost half a second.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    # polars hands freed memory back in half a second, and would fetch it again for every block.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:10000,muzzy_decay_ms:10000")
    settings.rest_idle_threads()
    given = list(sys.argv[1:] if arguments is None else arguments)
    # Importing only the command asked for keeps the others' libraries out of its start-up.
    names = [word for word in given if word in COMMANDS][:1]
    if names and names[0] in _SCORING:
        settings.reuse_freed_memory()
    try:
        build(names)(given, prog_name="parella")
    except ParellaError as error:
        from .output import printable

        print(printable(f"Error: {error.cause}\n{error.remedy}".rstrip()), file=sys.stderr)
        raise SystemExit(1) from None
