"""From a corpus's counts to a space: the thresholds, and each word's most relevant contexts."""

from dataclasses import replace

import numpy as np
import numpy.typing as npt
import polars as pl
import pyarrow as pa
from scipy.sparse import csr_array

from ..corpus.counting import CorpusCounts
from ..corpus.relations import OBJECT, SUBJECT
from ..runtime.arrays import Longs
from .association import Contingency
from .lexicon import Words
from .space import Contexts, Space, SpaceOrigin, SpaceRecipe

RARE_READING = 0.01
"""A reading with less than this share of its form's tokens is taken for the tagger's mistake."""


def assemble(counts: CorpusCounts, recipe: SpaceRecipe, origin: SpaceOrigin) -> Space:
    """Return the space of these counts, the same in whatever order they were gathered."""
    origin = replace(
        origin,
        sentences=counts.sentences,
        tokens=counts.tokens,
        dependencies=int(counts.links["count"].sum()),
    )
    frequencies, totals = counts.words["count"].to_numpy(), _word_totals(counts)
    cells = _relevant(frequent_cells(counts, recipe), totals, 2 * origin.dependencies)

    kept = _alphabetical(counts.words, np.union1d(cells["word"].unique(), cells["other"].unique()))
    row_of = np.full(counts.words.height, -1)
    row_of[kept] = np.arange(len(kept))
    named = counts.words[kept]
    words = Words(named["lemma"].to_list(), named["tag"].to_list(), frequencies[kept], totals[kept])

    contexts, columns = _contexts(cells, counts, row_of)
    where = row_of[cells["word"].to_numpy()], columns
    shape = len(words), len(contexts)
    strength = _matrix(cells["g2"].to_numpy(), where, shape)
    matrix = _matrix(cells["count"].to_numpy(), where, shape)
    matrix.data[_surplus(strength, recipe.contexts_per_word)] = 0
    matrix.eliminate_zeros()

    used = np.flatnonzero(np.bincount(matrix.indices, minlength=len(contexts)))
    contexts = Contexts(
        contexts.relations, contexts.slots[used], contexts.words[used], contexts.totals[used]
    )
    has_vector = np.append(np.diff(matrix.indptr) > 0, False)[row_of]
    arguments = {
        relation: _arguments(counts, relation, np.where(has_vector, row_of, -1), len(words))
        for relation in (SUBJECT, OBJECT)
    }
    return Space(
        origin, recipe, words, contexts, matrix[:, used], arguments, _forms(counts, recipe)
    )


def frequent_cells(counts: CorpusCounts, recipe: SpaceRecipe) -> pl.DataFrame:
    """Return each dependency as its two words see it, where both pass their thresholds."""
    is_frequent = pl.lit(counts.words["count"] >= recipe.min_lemma)
    # One number for each context, as grouping by two columns takes three times as long.
    relation = pl.col("relation").cast(pl.Int64)
    sides = (("head", "dependent", False), ("dependent", "head", True))
    return pl.concat(
        counts.links.select(
            "count",
            "relation",
            word=word,
            other=other,
            other_is_head=pl.lit(other_is_head),
            context_total=pl.col("count")
            .sum()
            .over(relation * counts.words.height + pl.col(other)),
        ).filter(is_frequent.gather("word"), pl.col("context_total") >= recipe.min_context)
        for word, other, other_is_head in sides
    )


def _word_totals(counts: CorpusCounts) -> Longs:
    links, size = counts.links, counts.words.height
    as_head = np.bincount(links["head"], links["count"], size)
    return (as_head + np.bincount(links["dependent"], links["count"], size)).astype(np.int64)


def _relevant(cells: pl.DataFrame, word_totals: Longs, total: int) -> pl.DataFrame:
    """Return the cells that are more frequent than chance, with their G²."""
    strengths = [
        Contingency(
            both=part["count"].to_numpy().astype(float),
            word=word_totals[part["word"].to_numpy()].astype(float),
            context=part["context_total"].to_numpy().astype(float),
            total=float(total),
        ).log_likelihood()
        # In slices, because the formula's intermediate arrays are many.
        for part in cells.iter_slices(100_000)
    ]
    return cells.with_columns(g2=np.concatenate([[], *strengths])).filter(pl.col("g2") > 0)


def _alphabetical(words: pl.DataFrame, rows: Longs) -> Longs:
    return words[rows].with_columns(row=rows).sort("lemma", "tag")["row"].to_numpy()


def _contexts(cells: pl.DataFrame, counts: CorpusCounts, row_of: Longs) -> tuple[Contexts, Longs]:
    """Return the contexts in their order, and each cell's column."""
    relations = sorted(counts.relations[number] for number in cells["relation"].unique())
    position = np.searchsorted(relations, counts.relations)
    slots = 2 * position[cells["relation"].to_numpy()] + cells["other_is_head"].to_numpy()
    keyed = pl.DataFrame(
        {
            "key": slots * len(row_of) + row_of[cells["other"].to_numpy()],
            "total": cells["context_total"],
        }
    )
    distinct = keyed.unique("key").sort("key")
    keys = distinct["key"].to_numpy()
    contexts = Contexts(relations, *np.divmod(keys, len(row_of)), distinct["total"].to_numpy())
    return contexts, keyed["key"].replace_strict(keys, np.arange(len(keys))).to_numpy()


def _matrix(
    values: npt.NDArray[np.generic], where: tuple[Longs, Longs], shape: tuple[int, int]
) -> csr_array:
    matrix = csr_array((values, tuple(axis.astype(np.int32) for axis in where)), shape)
    matrix.sort_indices()
    return matrix


def _surplus(strength: csr_array, most: int) -> npt.NDArray[np.bool_]:
    """Return the cells beyond each row's `most` strongest. Of equals, the earlier column stays."""
    surplus = np.zeros(strength.nnz, dtype=bool)
    for row in np.flatnonzero(np.diff(strength.indptr) > most):
        start, end = strength.indptr[row : row + 2]
        surplus[start + np.argsort(-strength.data[start:end], kind="stable")[most:]] = True
    return surplus


def _arguments(counts: CorpusCounts, relation: str, row_of: Longs, size: int) -> csr_array:
    number = counts.relations.index(relation) if relation in counts.relations else -1
    links = counts.links.filter(pl.col("relation") == number)
    heads, dependents = row_of[links["head"].to_numpy()], row_of[links["dependent"].to_numpy()]
    known = (heads >= 0) & (dependents >= 0)
    where = heads[known], dependents[known]
    return _matrix(links["count"].to_numpy()[known], where, (size, size))


def _forms(counts: CorpusCounts, recipe: SpaceRecipe) -> pa.Table:
    words = counts.words.rename({"count": "frequency"}).with_row_index("word")
    is_usual = pl.col("count") >= RARE_READING * pl.col("count").sum().over("form")
    return (
        counts.forms.filter(is_usual)
        .join(words.filter(pl.col("frequency") >= recipe.min_lemma), on="word")
        .select("form", "lemma", "tag", "count")
        .sort("form", "count", "lemma", "tag", descending=(False, True, False, False))
        .to_arrow()
    )
