"""Scores on disk, by a model's fingerprint and the pairs' text. It wraps any model.

An entry is named `pairs.model.options.json.gz`, with the options that add variants. One made with
more of them also serves, cut down to what was asked.
"""

import gzip
import json
import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..datasets.records import Pair
from ..runtime import limits, settings
from ..runtime.errors import InputError
from ..runtime.files import digest, prune, write_file
from ..runtime.progress import Progress, silent, stage
from .interface import Model
from .scores import Scores

VERSION = "5"
_ENDING = ".json.gz"


def lookup(model: Model, fingerprint: str, pairs: Sequence[Pair]) -> Scores | None:
    """Return the scores if they can be had without running the model, and else None."""
    if shipped := model.precomputed(pairs):
        return model.as_asked(shipped)
    stem, asked = _stem(model, fingerprint, pairs), _additions(model)
    for path in sorted(_folder().glob(f"{stem}.*{_ENDING}"), key=lambda path: len(path.name)):
        if set(asked) <= set(path.name.split(".")[2].split("+")):
            # A damaged entry is scored again, and replaced.
            with suppress(OSError, EOFError, zlib.error, ValueError, LookupError, TypeError):
                scores = Scores.from_json(
                    json.loads(gzip.decompress(path.read_bytes()).split(b"\n")[1])
                )
                os.utime(path)
                return model.as_asked(scores)
    return None


def score(model: Model, pairs: Sequence[Pair], progress: Progress = silent) -> tuple[str, Scores]:
    """Return the model's fingerprint, and the scores that belong to it, made now if need be."""
    if not model.reads_ids and (cached := lookup(model, before := model.fingerprint(), pairs)):
        return before, cached
    model.download(stage(progress, 0.0, 0.1))
    before = model.fingerprint()
    scores = model.score(pairs, stage(progress, 0.1, 1.0))
    if model.fingerprint() != before:
        # Its files were replaced meanwhile, so these could be the old one's or the new one's.
        return score(model, pairs, progress)
    if not model.reads_ids:
        try:
            _write(model, _stem(model, before, pairs), scores)
        except InputError:
            scores = replace(scores, notices=(*scores.notices, "The scores could not be cached."))
    return before, scores


def cached_specs(pairs: Sequence[Pair]) -> Iterator[str]:
    """Yield the models that have scored exactly these pairs, at some revision."""
    for path in sorted(_folder().glob(f"{pairs_key(pairs)}.*{_ENDING}")):
        with suppress(OSError, EOFError, zlib.error, ValueError), gzip.open(path) as entry:
            yield json.loads(entry.readline())


def pairs_key(pairs: Sequence[Pair]) -> str:
    """Return a digest of what models read. Ids do not count, so a study finds its set's scores."""
    read = [
        [
            *((s.text, s.lemmas, s.pattern, s.target, s.span) for s in (p.a, p.b)),
            p.conditions.get("pattern", ""),
            (p.a.corrections, p.b.corrections),
            p.context,
        ]
        for p in pairs
    ]
    return digest(json.dumps(read))


def _additions(model: Model) -> list[str]:
    return [option.name for option in model.options if option.adds and option.name in model.chosen]


def _stem(model: Model, fingerprint: str, pairs: Sequence[Pair]) -> str:
    # A parser counts by its content, which is in the fingerprint.
    others = sorted(
        item for item in model.chosen.items() if item[0] not in (*_additions(model), "parser")
    )
    return f"{pairs_key(pairs)}.{digest(VERSION, model.prefix, fingerprint, repr(others))}"


def _folder() -> Path:
    return settings.home("cache", "scores")


def _write(model: Model, stem: str, scores: Scores) -> None:
    path = _folder() / f"{stem}.{'+'.join(_additions(model))}{_ENDING}"
    lines = f"{json.dumps(model.absolute_spec)}\n{json.dumps(scores.as_json())}"
    write_file(path, gzip.compress(lines.encode(), compresslevel=1))
    prune(path.parent, limits.SCORE_CACHE_BYTES, keep=path)
