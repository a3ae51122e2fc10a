"""From files to a stored grammar or comparison, for the command line and for the app's jobs."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from ..corpus.streams import check_output, corpus_files
from ..runtime.progress import Progress, silent, stage
from . import registry
from .comparison import COMPARISON, Comparison
from .examples import save_corpus_examples
from .experiment import compare_searches
from .grammar import Grammar, Score, Search
from .learning import Settings, learn
from .reading import Corpus, read_corpus
from .storage import save_grammar


def learn_files(
    paths: Sequence[Path], out: Path, settings: Settings, progress: Progress = silent
) -> tuple[Grammar, tuple[str, ...]]:
    """The grammar, written to `out`, and the notices about the corpus."""
    corpus = _read(paths, out, settings, stage(progress, 0, 0.2))
    grammar = learn(corpus, settings, stage(progress, 0.2, 0.97))
    save_grammar(grammar, out)
    progress(0.97, "Keeping examples")
    save_corpus_examples(out, corpus.text)
    return grammar, corpus.notices


def compare_files(
    paths: Sequence[Path], out: Path | None, settings: Settings, progress: Progress = silent
) -> tuple[Comparison, tuple[str, ...]]:
    corpus = _read(paths, out, settings, stage(progress, 0, 0.15))
    comparison = compare_searches(corpus, settings, stage(progress, 0.15, 1))
    if out:
        COMPARISON.write(comparison, out)
    return comparison, corpus.notices


def _read(
    paths: Sequence[Path], out: Path | None, settings: Settings, progress: Progress
) -> Corpus:
    vectors = corpus_files([settings.vectors]) if settings.vectors else []
    if out:
        check_output(out, [*corpus_files(paths), *vectors])
    return read_corpus(paths, progress)


def learn_upload(
    folder: str,
    name: str,
    language: str,
    search: str,
    score: str,
    seed: int,
    compare: bool,
    progress: Progress = silent,
) -> list[str]:
    """The app's job, on a folder from `uploads.keep`, which it removes. Returns the notices."""
    try:
        paths = sorted(Path(folder, "corpus").glob("*/*"))
        vectors = next(Path(folder, "vectors").glob("*/*"), None)
        settings = Settings(
            Search(search), Score(score), seed, vectors=vectors, title=name, language=language
        )
        share = 0.5 if compare else 1
        if compare:
            out = registry.own_path("comparisons", name)
            compare_files(paths, out, settings, stage(progress, 0, share))
        out = registry.own_path("grammars", name)
        return list(learn_files(paths, out, settings, stage(progress, 1 - share, 1))[1])
    finally:
        shutil.rmtree(folder, ignore_errors=True)
