"""Sentences to learn from, brought to one scheme: Universal Dependencies with few subtypes."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from ...blocks import read_blocks
from ...conllu import read_tokens, sentences
from ...relations import Token

_SUBTYPES = ("nsubj:pass", "aux:pass", "obl:agent", "nmod:poss", "compound:prt", "acl:relcl")
_ENCLITICS = {joint + o: o for joint in ("l", "n") for o in ("o", "a", "os", "as")} | {"nos": "nos"}


@dataclass(slots=True)
class Row:
    """A word that can be edited. `head` counts from 1, and is 0 at the root."""

    form: str
    tag: str
    head: int
    label: str
    lemma: str = ""


Rows = list[Row]


def frames(files: Sequence[Path]) -> Iterator[pl.DataFrame]:
    return map(read_tokens, read_blocks(files))


def read_treebank(corpora: Path, name: str, *, held_out: bool) -> list[tuple[Token, ...]]:
    """Return the tenth of a treebank that is never trained on, or the rest.

    Runs of ten sentences stay together, so that few documents are on both sides.
    """
    path = corpora / "treebanks" / f"{name}.conllu.xz"
    every = [sentence for frame in frames([path]) for sentence in sentences(frame)]
    return [
        sentence
        for number, sentence in enumerate(every)
        if (zlib.crc32(f"{name} {number // 10}".encode()) % 10 == 0) == held_out
    ]


def rows_of(tokens: Sequence[Token]) -> Rows:
    return [Row(t.form, t.upos, t.head or 0, t.deprel, t.lemma.lower()) for t in tokens]


def english_rows(tokens: Sequence[Token]) -> Rows:
    rows = rows_of(tokens)
    for row in rows:
        row.form = row.form.translate(str.maketrans("’‘“”", "''\"\""))
        row.label = row.label if row.label in _SUBTYPES else row.label.partition(":")[0]
    return rows


def romance_rows(tokens: Sequence[Token]) -> Rows:
    """Return the sentence with its enclitics marked, and its passives labelled alike."""
    rows = rows_of(tokens)
    passive = {row.head for row in rows if row.label == "aux:pass"}
    with_por = {row.head for row in rows if (row.lemma, row.label) == ("por", "case")}
    after_verb = False
    for number, (row, token) in enumerate(zip(rows, tokens, strict=True), 1):
        row.form = row.form.translate(str.maketrans("«»“”", '""""'))
        if token.multiword != "":
            after_verb = row.tag in ("VERB", "AUX")
        elif after_verb and row.tag == "PRON":
            row.form = "-" + _ENCLITICS.get(row.form.lower(), row.form.lower())
        if row.label == "nsubj" and row.head in passive:
            row.label = "nsubj:pass"
        elif row.label == "obl" and row.head in passive and number in with_por:
            row.label = "obl:agent"
        elif row.label not in _SUBTYPES[:3]:
            row.label = row.label.partition(":")[0]
    return rows


def promote(rows: Rows, word: int, label: str) -> None:
    """Put a word in its head's place. The old head, under `label`, and its dependents go below."""
    old = rows[word - 1].head
    rows[word - 1].head, rows[word - 1].label = rows[old - 1].head, rows[old - 1].label
    for row in rows:
        if row.head == old:
            row.head = word
    rows[old - 1].head, rows[old - 1].label = word, label


def dependents(rows: Rows, head: int, *labels: str) -> list[int]:
    """Return the numbers, from 1, of a word's dependents that have one of these labels."""
    return [n for n, row in enumerate(rows, 1) if row.head == head and row.label in labels]
