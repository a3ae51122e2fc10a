"""A file of scores as a model, and the files that the owner has uploaded."""

import re
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from itertools import count
from pathlib import Path, PurePath
from typing import Self
from urllib.parse import unquote

from ....datasets.records import Dataset, Pair, no_ratings
from ....datasets.tables.table import Table, read_table
from ....runtime import settings
from ....runtime.decoding import read_bytes
from ....runtime.errors import InputError
from ....runtime.files import digest, write_file
from ....runtime.progress import Progress, silent
from ....runtime.shelf import Shelf
from ...interface import Model, ModelOption
from ...scores import Reasons, Scores
from .reading import LAYOUT, read_scores

_CELLS = "Write scores as plain numbers or NA, in a UTF-8 CSV file or a workbook of one sheet."


class ScoreFile(Model):
    prefix = "scores"
    argument = "FILE"
    options = (
        ModelOption("distance", "Columns in which lower means more alike", names_columns=True),
        ModelOption(
            "similarity",
            "Columns in which higher means more alike, whatever their correlation",
            names_columns=True,
        ),
    )
    reads_ids = True
    needs_pair = reads_lemmas = False
    reads_context = True
    ratings = no_ratings()
    """The set's own, as its raters' columns may stand in the same file."""

    @classmethod
    def offered(cls, source: str) -> list[str]:
        shelf = _shelf(source)
        return [str(shelf.own_path(name)) for name in shelf.names()]

    @property
    def label(self) -> str:
        is_stored = Path(self.name).parent.parent == settings.home("scores")
        return unquote(super().label) if is_stored else super().label

    def is_quick(self, dataset: Dataset) -> bool:
        return True

    def fitted(self, dataset: Dataset) -> Self:
        model = copy(self)
        model.ratings = dataset.ratings
        return model

    def fingerprint(self) -> str:
        return digest(read_bytes(Path(self.name)))

    def explain(self, pair: Pair, variant: str, scores: Scores) -> Reasons:
        return Reasons("A file of scores holds no reasons. Only the system that made it has them.")

    def table(self) -> Table:
        """Return the file's rows."""
        return read_table(Path(self.name))

    def read(self, pairs: Sequence[Pair]) -> Scores:
        """Return the scores as they stand, before anyone has said which way they run."""
        try:
            table = self.table()
            named = self.ratings[self.ratings["rater"].isin(table.header)]
            raters = {str(name): set(own) for name, own in named.groupby("rater")["rating"]}
            return read_scores(table, pairs, self._is_declared, raters)
        except InputError as error:
            # The reader's remedies name options and columns that only a pairs file has.
            if re.search(r"--(?!similarity)|sentence_a", error.remedy):
                raise InputError(error.cause, f"{LAYOUT} {_CELLS}") from error
            raise

    def score(self, pairs: Sequence[Pair], progress: Progress = silent) -> Scores:
        scores = self.read(pairs)
        variants = (
            replace(each, distance=self._is_distance(each.name)) for each in scores.variants
        )
        return replace(scores, variants=tuple(variants))

    def _is_declared(self, column: str) -> bool:
        return self._is_distance(column) is not None

    def _is_distance(self, column: str) -> bool | None:
        if self.is_named(column, "distance"):
            return True
        return False if self.is_named(column, "similarity") else None


def store_scores(source: str, dataset: Dataset, name: str, content: bytes) -> str:
    """Keep an uploaded file of scores beside any earlier ones, and return its SPEC."""
    read_scores(read_table(content, name=name), dataset.pairs)
    shelf, given = _shelf(source), PurePath(name)
    taken = {each.casefold(): each for each in shelf.names()}
    for number in count(1):
        name = shelf.tidy(f"{given.stem} ({number}){given.suffix}" if number > 1 else given.name)
        if name.casefold() not in taken:
            path = shelf.own_path(shelf.new_name(name))
            write_file(path, content)
            break
        if (path := shelf.own_path(taken[name.casefold()])).read_bytes() == content:
            break
    return ScoreFile(str(path)).spec


def stored_scores(source: str) -> dict[str, Path]:
    """Return the files of scores that were uploaded for a source, by their SPECs."""
    return {ScoreFile(name).spec: Path(name) for name in ScoreFile.offered(source)}


def _shelf(source: str) -> Shelf:
    return Shelf("file of scores", f"scores/{digest(source)}", "")
