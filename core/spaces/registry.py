"""Finding a space by name or path: the bundled ones, the authors' counts, and the owner's own."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ..corpus.relations import Context, Word
from ..runtime import settings
from ..runtime.errors import InputError
from ..runtime.files import content_digest, digest, identity
from ..runtime.shelf import Shelf
from . import depfunc, storage
from .lexicon import SpaceLexicon
from .space import Space

if TYPE_CHECKING:
    from ..corpus.concordance import CorpusLine

BUNDLED = {"en": "en-wiki", "gl": "gl-general"}
"""The default space of each language."""
SPACES = Shelf(
    "space",
    "spaces",
    ".space",
    {
        name: settings.DATA / "spaces" / f"{name}.space"
        for name in (*BUNDLED.values(), "gl-parlamint")
    },
    reserved=(depfunc.NAME,),
)
PUBLIC = (*SPACES.bundled, depfunc.NAME)


def load_space(name_or_path: str | Path) -> Space:
    """Return the space, as the same object for as long as its file is unchanged."""
    return _read(*identity(locate(name_or_path)))


def load_lexicon(name_or_path: str | Path) -> SpaceLexicon:
    """Return the space's words and forms, without reading its vectors."""
    return _read_lexicon(*identity(locate(name_or_path)))


def read_summary(name_or_path: str | Path) -> storage.Summary:
    """Return what the space was built from, and its size."""
    return storage.read_summary(locate(name_or_path))


def fingerprint(name_or_path: str | Path) -> str:
    """Return a digest of the space's content, wherever it lies. Nothing is downloaded."""
    if name_or_path == depfunc.NAME:
        return _depfunc_path().stem
    return content_digest(locate(name_or_path))


def available_spaces(own: bool = True) -> list[str]:
    """Return the names that load with no download: without the owner's, unless `own`."""
    authors = [depfunc.NAME] if _depfunc_path().exists() or depfunc.is_available() else []
    return [*SPACES.bundled, *authors, *(SPACES.own_names() if own else ())]


def has_corpus_lines(name_or_path: str | Path) -> bool:
    """Return whether the space was built with an index of its corpus."""
    return storage.index_path(locate(name_or_path)).exists()


def corpus_lines(
    name_or_path: str | Path, word: Word, context: Context, limit: int = 10
) -> list["CorpusLine"]:
    """Return sentences in which the word has the context, from the index beside the space."""
    from ..corpus.concordance import find_lines

    path = locate(name_or_path)
    if not has_corpus_lines(path):
        whose = "Parella's own spaces hold" if name_or_path in PUBLIC else "This space holds"
        raise InputError(
            f"{whose} counts and no sentences.",
            "For corpus lines, build a space with an index (`parella space build --index`).",
        )
    corpus = storage.read_summary(path).origin.corpus_digest()
    return find_lines(storage.index_path(path), corpus, word, context, limit)


def locate(name_or_path: str | Path) -> Path:
    """Return the space's file. `gl-depfunc` is downloaded and counted if need be."""
    if name_or_path != depfunc.NAME:
        return SPACES.locate(name_or_path)
    if not _depfunc_path().exists():
        from .depfunc_counts import build

        storage.write_space(build(), _depfunc_path())
    return _depfunc_path()


def _depfunc_path() -> Path:
    key = digest(str(storage.VERSION), repr(depfunc.RECIPE), repr(depfunc.origin()))
    return settings.home("cache", "spaces") / f"{depfunc.NAME}-{key}{SPACES.suffix}"


@lru_cache(maxsize=4)
def _read(path: Path, stamp: object) -> Space:
    return storage.read_space(path)


@lru_cache(maxsize=8)
def _read_lexicon(path: Path, stamp: object) -> SpaceLexicon:
    return storage.read_lexicon(path)
