"""The owner's own spaces: building one in the background, and removing one."""

import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..corpus.lemma_fixing import check_language
from ..corpus.raw_text import corpus_or_text_files
from ..runtime import jobs, settings
from ..runtime.errors import FormatError, InputError
from ..runtime.progress import Progress
from ..runtime.staging import File, staged, without_folder
from . import array_cache, registry
from .build import build_space
from .space import SpaceOrigin, SpaceRecipe
from .storage import Summary, index_path

JOB = "space-build"
"""One at a time, because a build takes every core."""


def start_build(
    origin: SpaceOrigin,
    recipe: SpaceRecipe,
    *,
    uploads: Sequence[File] = (),
    path: str = "",
    index: bool = False,
    rebuild: bool = False,
) -> None:
    """Start a job that builds a space from uploads or a path, named by its title.

    With `rebuild`, it replaces the owner's space of that name, once it is built. The job's result
    has the space's `name`, and `notices`.
    """
    if (job := jobs.find(JOB)) and job.status == "running":
        raise InputError("Another space is being built.", "Wait for it, or cancel it.")
    name = own_name(origin.title)
    if name and not rebuild:
        raise InputError(
            f"There is a space called “{name}” already.",
            "Choose another name, or tick “Replace the space”.",
        )
    name = name or registry.SPACES.new_name(origin.title)
    if recipe.mend_lemmas:
        check_language(origin.language)
    if bool(uploads) == bool(path):
        raise InputError(
            "A space needs one corpus.", "Upload text or CoNLL-U files, or give a path."
        )
    _clear_leftovers()
    files = staged(uploads, _staging()) if uploads else corpus_or_text_files([_expanded(path)])
    arguments = {
        "name": name,
        "files": [str(file.absolute()) for file in files],
        "recipe": asdict(recipe),
        "origin": {"title": origin.title, "language": origin.language, "credit": origin.credit},
        "index": index,
    }
    jobs.start(JOB, f"Building {name}", build_job, arguments)


def own_name(typed: str) -> str:
    """Return the name of the owner's space that a typed name would replace, or ""."""
    wanted = registry.SPACES.tidy(typed).casefold()
    return next((name for name in registry.SPACES.own_names() if name.casefold() == wanted), "")


def build_job(
    name: str,
    files: Sequence[str],
    recipe: Mapping[str, Any],
    origin: Mapping[str, Any],
    index: bool,
    progress: Progress,
) -> dict[str, object]:
    """Build one of the owner's spaces, and return its name and notices."""
    try:
        built = build_space(
            [Path(file) for file in files],
            _unfinished(),
            SpaceRecipe(**recipe),
            SpaceOrigin(**origin),
            index=index,
            progress=progress,
        )
        _store(name, built.summary)
    except InputError as error:
        raise without_folder(error, _staging()) from error
    finally:
        _clear_leftovers()
    return {"name": name, "notices": built.notices}


def remove_space(name: str) -> None:
    """Delete one of the owner's spaces, with its corpus lines."""
    path = registry.SPACES.own_path(name)
    array_cache.forget(path)
    path.unlink(missing_ok=True)
    index_path(path).unlink(missing_ok=True)


def _store(name: str, summary: Summary) -> None:
    path = registry.SPACES.own_path(name)
    if path.exists() and (caveat := summary.too_small()) and _is_usable(path):
        raise InputError(f"The new space is too small to replace “{name}”, which is kept.", caveat)
    # The lines go first and come last, as those of another corpus would be an error.
    index_path(path).unlink(missing_ok=True)
    array_cache.forget(path)
    _unfinished().replace(path)
    if index_path(_unfinished()).exists():
        index_path(_unfinished()).replace(index_path(path))


def _is_usable(path: Path) -> bool:
    with suppress(FormatError):
        return not registry.read_summary(path).too_small()
    return False


def _unfinished() -> Path:
    return settings.home("spaces") / ".unfinished"


def _expanded(path: str) -> Path:
    with suppress(RuntimeError):
        return Path(path).expanduser()
    return Path(path)


def _staging() -> Path:
    return settings.home("cache", "uploaded-corpus")


def _clear_leftovers() -> None:
    """Remove what a cancelled build left behind."""
    shutil.rmtree(_staging(), ignore_errors=True)
    _unfinished().unlink(missing_ok=True)
    index_path(_unfinished()).unlink(missing_ok=True)
    for scratch in settings.home("spaces").glob(".*.partial"):
        scratch.unlink()
