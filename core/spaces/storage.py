"""A space on disk: a zip of `space.json` and Parquet tables, described in `docs/spaces.md`."""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.sparse import csr_array

from ..corpus.blocks import SourceFile
from ..corpus.relations import OBJECT, SUBJECT, TAG_NAMES, is_relation
from ..display.phrasing import counted, listed
from ..runtime import limits
from ..runtime.arrays import Longs
from ..runtime.errors import FormatError, InputError, LimitError
from ..runtime.files import atomic, content_digest
from . import array_cache
from .association import WEIGHTING_NAMES
from .lexicon import SpaceLexicon, Words
from .space import Contexts, Space, SpaceOrigin, SpaceRecipe

FORMAT = "parella-space"
VERSION = 1

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    pa.ArrowException,
    EOFError,
    LookupError,
    RuntimeError,
    TypeError,
    ValueError,
)


FEWEST_WORDS, FEWEST_CELLS = 300, 2_000


@dataclass(frozen=True)
class Summary:
    """What `space.json` says, which is cheap to read."""

    origin: SpaceOrigin
    recipe: SpaceRecipe
    words: int
    contexts: int
    cells: int

    def too_small(self) -> str:
        """Return a sentence if the space is too small to score ordinary sentences, or else ""."""
        if self.words >= FEWEST_WORDS and self.cells >= FEWEST_CELLS:
            return ""
        is_lowest = self.recipe.min_lemma == self.recipe.min_context == 1
        return (
            f"It has vectors for only {counted(self.words, 'word')}, in "
            f"{counted(self.cells, 'cell')}, so few sentences will get a score. "
            f"Use a larger corpus{'' if is_lowest else ', or lower thresholds'}."
        )

    def facts(self) -> list[tuple[str, str]]:
        """Return what is known of how the space was made, as labelled lines in plain words."""
        origin, recipe = self.origin, self.recipe
        size = f"{origin.dependencies:,} dependencies"
        if origin.tokens:
            size += f" in {origin.tokens:,} tokens and {origin.sentences:,} sentences"
        facts = {
            "Corpus": origin.title,
            "Credit": origin.credit,
            "Language": origin.language,
            "Files": listed([file.name for file in origin.files], 3, "{}"),
            "Counted": size,
            "Lemmas": "corrected from a dictionary" if recipe.mend_lemmas else "",
            "Kept": f"lemmas from a frequency of {recipe.min_lemma}, contexts from "
            f"{recipe.min_context}, and up to {recipe.contexts_per_word} contexts for each lemma",
            "Values": f"{WEIGHTING_NAMES[recipe.weighting]}, in {self.cells:,} cells",
        }
        return [(label, value) for label, value in facts.items() if value]


def summarise(space: Space) -> Summary:
    """Return the space's origin, recipe and size."""
    with_vector = int(np.count_nonzero(np.diff(space.counts.indptr)))
    return Summary(space.origin, space.recipe, with_vector, len(space.contexts), space.counts.nnz)


def index_path(path: Path) -> Path:
    """Return where the corpus lines of the space at `path` are kept."""
    return path.with_name(f"{path.name}.lines")


def write_space(space: Space, path: Path) -> None:
    """Write the space. The same space gives the same bytes."""
    # Only here, as polars takes longer to load than a space does.
    import polars as pl

    matrices = {"counts": space.counts, **space.arguments}
    words, contexts = space.words, space.contexts
    tables = {
        "words": {
            "lemma": words.lemmas,
            "tag": words.tags,
            "frequency": words.frequencies,
            "total": words.totals,
            **{name: np.diff(matrix.indptr) for name, matrix in matrices.items()},
        },
        "contexts": {"slot": contexts.slots, "word": contexts.words, "total": contexts.totals},
        "forms": space.forms,
        # Steps between columns pack better than columns.
        **{
            name: {"step": np.diff(matrix.indices, prepend=0), "count": matrix.data}
            for name, matrix in matrices.items()
        },
    }
    header = {
        "format": FORMAT,
        "version": VERSION,
        **asdict(summarise(space)),
        "relations": list(contexts.relations),
    }
    with atomic(path, private=False) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr(zipfile.ZipInfo("space.json"), json.dumps(header, indent=2))
        for name, table in tables.items():
            packed, frame = io.BytesIO(), pl.DataFrame(table).rechunk()
            frame.write_parquet(packed, statistics=False, row_group_size=1_000_000)
            archive.writestr(zipfile.ZipInfo(f"{name}.parquet"), packed.getvalue())


def read_summary(path: Path) -> Summary:
    """Return the summary of the space in this file, without reading its tables."""
    with _opened(path) as archive:
        return _header(archive, path)[0]


def read_space(path: Path) -> Space:
    """Return the space in this file."""
    with _opened(path) as archive:
        summary, relations = _header(archive, path)
        file_digest = _digest(archive, path)
        rows, columns = _table(archive, "words"), _table(archive, "contexts")

        def matrix(name: str, width: int) -> csr_array:
            def unpack() -> array_cache.Arrays:
                return _cells(_parquet(archive, name), rows[name].to_numpy(), width)

            parts = array_cache.cached(file_digest, name, unpack)
            return csr_array(tuple(parts), (len(rows), width))

        space = Space(
            summary.origin,
            summary.recipe,
            _words(rows),
            Contexts(relations, *(columns[name].to_numpy() for name in ("slot", "word", "total"))),
            matrix("counts", len(columns)),
            {relation: matrix(relation, len(rows)) for relation in (SUBJECT, OBJECT)},
            _forms(archive),
        )
        vars(space)["file_digest"] = file_digest
        _check_names(space)
        return space


def read_lexicon(path: Path) -> SpaceLexicon:
    """Return the words and forms of the space in this file, without its vectors."""
    with _opened(path) as archive:
        origin, rows = _header(archive, path)[0].origin, _table(archive, "words")
        has_vector = rows["counts"].to_numpy() > 0
        return SpaceLexicon(
            origin.language, origin.tokens, _words(rows), has_vector, _forms(archive)
        )


def _digest(archive: zipfile.ZipFile, path: Path) -> str:
    """Return the open file's digest, or "" if another file has taken its place meanwhile."""
    result = content_digest(path)
    is_same = archive.fp and os.path.samestat(os.fstat(archive.fp.fileno()), path.stat())
    return result if is_same else ""


def _parquet(archive: zipfile.ZipFile, name: str) -> pq.ParquetFile:
    return pq.ParquetFile(pa.BufferReader(archive.read(f"{name}.parquet")))


def _table(archive: zipfile.ZipFile, name: str) -> pa.Table:
    return _parquet(archive, name).read(use_threads=False)


def _cells(cells: pq.ParquetFile, sizes: Longs, width: int) -> array_cache.Arrays:
    """Return a matrix's arrays, read in parts. Its whole table would take twice the memory."""
    count, done = cells.metadata.num_rows, 0
    steps, counts = np.zeros(count, np.int32), np.zeros(count, np.int64)
    for part in cells.iter_batches(use_threads=False):
        for name, column in (("step", steps), ("count", counts)):
            np.copyto(column[done : done + len(part)], part[name].to_numpy())
        done += len(part)
    ends = np.cumsum(np.append(0, sizes), dtype=np.int32)
    matrix = csr_array((counts, np.cumsum(steps, out=steps), ends), (len(sizes), width))
    # scipy trusts its indices, and a wrong one would read outside the arrays.
    matrix.check_format()
    return matrix.data, matrix.indices, matrix.indptr


def _words(rows: pa.Table) -> Words:
    lemmas, tags = (rows[name].to_numpy().tolist() for name in ("lemma", "tag"))
    return Words(lemmas, tags, rows["frequency"].to_numpy(), rows["total"].to_numpy())


def _forms(archive: zipfile.ZipFile) -> pa.Table:
    forms = _table(archive, "forms").select(["form", "lemma", "tag", "count"])
    forms.validate(full=True)
    return forms


def _check_names(space: Space) -> None:
    contexts = space.contexts
    if not (
        set(space.words.tags) <= set(TAG_NAMES)
        and all(map(is_relation, contexts.relations))
        and np.all((contexts.words >= 0) & (contexts.words < len(space.words)))
        and np.all((contexts.slots >= 0) & (contexts.slots < 2 * len(contexts.relations)))
    ):
        raise ValueError("a context or a tag is unknown")


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > limits.SPACE_UNPACKED_BYTES:
                raise LimitError(
                    f"{path} unpacks to more than "
                    f"{limits.SPACE_UNPACKED_BYTES // limits.MEGABYTE:,} MB.",
                    "Build it with higher thresholds.",
                )
            yield archive
    except (OSError, *_DAMAGE) as error:
        # pyarrow calls damage an OSError too, but gives it no number.
        if isinstance(error, OSError) and error.errno:
            raise InputError(
                f"Cannot read the space {path}: {error.strerror}.",
                "Give the file that `parella space build` wrote.",
            ) from error
        raise FormatError(
            f"{path} is not a Parella space, or it is damaged or cut short.",
            "Copy it again, or build it with `parella space build`.",
        ) from error


def _header(archive: zipfile.ZipFile, path: Path) -> tuple[Summary, list[str]]:
    header = json.loads(archive.read("space.json"))
    if header["format"] != FORMAT:
        raise ValueError("another format")
    if header["version"] > VERSION:
        raise FormatError(
            f"{path} is a space of version {header['version']}, from a newer Parella. "
            f"This one reads version {VERSION}.",
            "Upgrade Parella, or build the space again with this one.",
        )
    files = tuple(SourceFile(**file) for file in header["origin"]["files"])
    origin, recipe = (
        SpaceOrigin(**header["origin"] | {"files": files}),
        SpaceRecipe(**header["recipe"]),
    )
    if recipe.weighting not in WEIGHTING_NAMES:
        raise ValueError("an unknown weighting")
    summary = Summary(origin, recipe, header["words"], header["contexts"], header["cells"])
    return summary, [str(relation) for relation in header["relations"]]
