"""CoNLL-U, read into frames with one row for each syntactic word."""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from ..runtime.errors import InputError
from ..runtime.progress import Progress, silent
from ..runtime.shards import map_shards
from .blocks import Block, read_blocks
from .streams import corpus_files

_FIELDS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_HEADER = "\t".join((*_FIELDS, "extra")).encode() + b"\n"
_UNUSED = ("xpos", "feats", "deps")


@dataclass(frozen=True)
class Token:
    """A syntactic word. `head` counts from 1, is 0 at the root, and `None` if nothing is parsed.

    Where several words are written as one (*do* for *de o*), `multiword` is that spelling on the
    first of them, and empty on the others.
    """

    form: str
    lemma: str
    upos: str
    head: int | None
    deprel: str
    multiword: str | None = None
    space_after: bool = True


def read_frames(paths: Iterable[Path], progress: Progress = silent) -> Iterator[pl.DataFrame]:
    """`read_tokens` of each block of some files or folders, with sentences numbered throughout."""
    before = 0
    for frame in map_shards(read_tokens, read_blocks(corpus_files(paths), progress)):
        yield frame.with_columns(pl.col("sentence") + before)
        before += count_sentences(frame)


def read_tokens(block: Block) -> pl.DataFrame:
    """`sentence` (from 0), `line`, `id` and the fields of `Token`, without empty nodes.

    A missing lemma is the form, and a missing tag or label is `_`.
    """
    words, others = _lines(block)
    _check_fields(words, others, block)
    words = words.with_columns(pl.col("form", "lemma", "upos", "head", "deprel").str.strip_chars())
    words = words.select(
        "line",
        "form",
        "upos",
        "deprel",
        id="number",
        sentence=(pl.col("number") == 1).cum_sum().cast(pl.Int64) - 1,
        lemma=pl.when(pl.col("lemma") == "_").then("form").otherwise("lemma"),
        head=pl.col("head").cast(pl.Int32, strict=False),
        written_head="head",
        space_after=~pl.col("misc").str.contains("SpaceAfter=No", literal=True),
    )
    _check_numbers(words, block)
    words = words.with_columns(_composed(words["form"]), _composed(words["lemma"]))
    ranges = others.filter(pl.col("id").str.contains("-", literal=True))
    return _with_multiwords(words.drop("written_head"), ranges)


def count_sentences(frame: pl.DataFrame) -> int:
    return int((frame["id"] == 1).sum())


def sentences(frame: pl.DataFrame) -> list[tuple[Token, ...]]:
    found: list[list[Token]] = []
    for number, *fields in frame.select("id", *Token.__dataclass_fields__).iter_rows():
        if number == 1:
            found.append([])
        found[-1].append(Token(*fields))
    return [tuple(tokens) for tokens in found]


def frame_of(tokens: Sequence[Token]) -> pl.DataFrame:
    """One sentence, with the columns that dependencies are read from."""
    return pl.DataFrame(
        [
            (number, token.lemma, token.upos, token.head, token.deprel)
            for number, token in enumerate(tokens, 1)
        ],
        schema={"id": int, "lemma": str, "upos": str, "head": int, "deprel": str},
        orient="row",
    )


def _lines(block: Block) -> tuple[pl.DataFrame, pl.DataFrame]:
    """As text in columns: the lines with a whole number, and the rest but blanks and comments."""
    # Each line becomes a row, so millions of empty ones would take gigabytes.
    if block.data.count(b"\n") > max(len(block.data) // 5, 100_000):
        raise InputError(
            f"{block.place()} is mostly empty or very short lines.",
            "CoNLL-U has ten tab-separated fields on a line, and a blank line after a sentence.",
        )
    try:
        table = _split(block.data)
    except pl.exceptions.ComputeError:
        from ..runtime.decoding import decode

        table = _split(decode(block.data, block.place()).encode())
    identifier = pl.col("id").str.strip_chars(" \ufeff\x1a\xa0").fill_null("")
    lines = (
        table.with_columns(identifier, line=pl.int_range(pl.len()) + block.first_line)
        .with_columns(number=pl.col("id").cast(pl.Int32, strict=False))
        .rechunk()
    )
    others = lines.filter(pl.col("number").is_null()).filter(
        (pl.col("id") != "") | pl.col("form").is_not_null(), ~pl.col("id").str.starts_with("#")
    )
    return lines.drop_nulls("number"), others


def _split(data: bytes) -> pl.DataFrame:
    return pl.read_csv(
        _HEADER + data.removeprefix(codecs.BOM_UTF8),
        columns=[name for name in (*_FIELDS, "extra") if name not in _UNUSED],
        separator="\t",
        quote_char=None,
        infer_schema=False,
        truncate_ragged_lines=True,
    )


def _check_fields(words: pl.DataFrame, others: pl.DataFrame, block: Block) -> None:
    incomplete = pl.any_horizontal(pl.exclude("extra", "number").is_null())
    malformed = incomplete | pl.col("extra").is_not_null()
    if lines := [line for part in (words, others) for line in part.filter(malformed)["line"][:1]]:
        raise _field_error(block, min(lines))
    if (
        bad := others.filter(~pl.col("id").str.contains(r"^[0-9]{1,9}[-.][0-9]{1,9}$"))
        .head(1)
        .to_dicts()
    ):
        raise _error(
            block,
            bad[0]["line"],
            f"the ID is “{bad[0]['id'][:40]}”",
            "An ID is a number, a range such as 3-4, or an empty node such as 3.1.",
        )


def _field_error(block: Block, line: int) -> InputError:
    text = block.data.split(b"\n")[line - block.first_line].decode(errors="replace")
    fields = text.rstrip("\t").split("\t")
    if len(fields) == len(_FIELDS):
        name = _FIELDS[fields.index("")].upper()
        return _error(block, line, f"the {name} field is empty", "Write _ for a missing value.")
    remedy = "CoNLL-U has ten fields on a line, separated by tabs, with _ for a missing value."
    if len(fields) == 1:
        remedy += " Raw text goes through `parella parse` first."
    shown = " ".join(text.split())[:60]
    return _error(block, line, f"“{shown}” has {len(fields)} of 10 tab-separated fields", remedy)


def _check_numbers(words: pl.DataFrame, block: Block) -> None:
    number, head = pl.col("id"), pl.col("head")
    in_order = (number == 1) | (number == number.shift(fill_value=0) + 1)
    if bad := words.filter(~in_order).head(1).to_dicts():
        raise _error(
            block,
            bad[0]["line"],
            f"the ID {bad[0]['id']} is out of order",
            "Number each sentence's words 1, 2, 3 and so on.",
        )
    is_last = number.shift(-1, fill_value=1) == 1
    length = pl.when(is_last).then(number).backward_fill()
    valid = (head.is_between(0, length) & (head != number)).fill_null(pl.col("written_head") == "_")
    if bad := words.filter(~valid).head(1).to_dicts():
        raise _error(
            block,
            bad[0]["line"],
            f"the HEAD is “{bad[0]['written_head'][:40]}”",
            "A head is the ID of another word in the same sentence, or 0 for the root.",
        )


def _error(block: Block, line: int, cause: str, remedy: str) -> InputError:
    return InputError(f"{block.file}, line {line}: {cause}.", remedy)


def _composed(texts: pl.Series) -> pl.Series:
    """NFC. Normalising is slow, and most words are ASCII."""
    accented = (texts.str.len_bytes() != texts.str.len_chars()).arg_true()
    return texts.clone().scatter(accented, texts[accented].str.normalize("NFC"))


def _with_multiwords(words: pl.DataFrame, ranges: pl.DataFrame) -> pl.DataFrame:
    if ranges.is_empty():
        return words.with_columns(multiword=pl.lit(None, pl.String))
    spans = ranges.select(
        pl.col("line").alias("range_line"),
        pl.col("id").str.split("-").list.last().cast(pl.Int32).alias("last"),
        pl.col("form").str.normalize("NFC").alias("spelling"),
        (~pl.col("misc").str.contains("SpaceAfter=No", literal=True)).alias("spaced"),
        pl.col("id").str.split("-").list.first().cast(pl.Int32).alias("first"),
    )
    joined = words.join_asof(spans, left_on="line", right_on="range_line", check_sortedness=False)
    place = pl.col("id") - pl.col("first")
    inside = (pl.col("id") <= pl.col("last")) & (pl.col("line") - pl.col("range_line") == place + 1)
    return joined.with_columns(
        multiword=pl.when(inside).then(pl.when(place == 0).then("spelling").otherwise(pl.lit(""))),
        space_after=pl.when(inside)
        .then(pl.col("spaced") & (pl.col("id") == pl.col("last")))
        .otherwise("space_after"),
    ).drop(spans.columns)
