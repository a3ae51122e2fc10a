"""CoNLL-U and CoNLL-U Plus, read into frames with one row for each syntactic word."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import polars as pl

from ..display.phrasing import counted, listed
from ..runtime.arrays import Longs
from ..runtime.errors import InputError
from .blocks import COLUMNS, Block, count_lines
from .codes import distinct, names_of
from .relations import CONTENT_TAGS, Token

_USED = ("ID", "FORM", "LEMMA", "UPOS", "HEAD", "DEPREL", "MISC")
_NEEDED = ("ID", "FORM", "UPOS")
_SENTENCE = (pl.col("id") == 1).cum_sum().cast(pl.Int64) - 1
_PADDING = " \ufeff\x1a\xa0"
_RANGE_OR_EMPTY_NODE = r"^[0-9]{1,9}[-.][0-9]{1,9}$"


def read_tokens(block: Block, extra: Sequence[str] = ()) -> pl.DataFrame:
    """Return a row for each word: `sentence` (from 0), `line`, `id` and the fields of `Token`.

    A missing lemma is the form. Tags and labels are categorical, with `_` for a missing one.
    Words with the same `type` have the same form, lemma and tag. `extra` names other columns to
    keep, such as XPOS.
    """
    lines = _lines(block, extra)
    if line := _first(lines, pl.col("malformed")):
        raise _field_error(block, line)
    others = lines.filter(pl.col("id").is_null())
    if line := _first(others, ~pl.col("other_id").str.contains(_RANGE_OR_EMPTY_NODE)):
        remedy = "An ID is a number, a range such as 3-4, or an empty node such as 3.1."
        raise _error(block, line, f"the ID is “{_field(block, line, 'ID')}”", remedy)
    words = lines.drop("malformed", "other_id").drop_nulls("id")
    _check_numbers(words, block)
    words = words.with_columns(
        *_spellings(words),
        _stripped(words["deprel"]),
        sentence=_SENTENCE,
    )
    return _with_multiwords(words, others.filter(pl.col("other_id").str.contains("-")))


def without_masked(tokens: pl.DataFrame, column: str) -> tuple[pl.DataFrame, int]:
    """Return the tokens without sentences whose words are masked by `_`, and how many those are.

    Treebanks whose text has a licence of its own are published so. `column` is `form` or `lemma`.
    """
    if not tokens[column].str.starts_with("_").any():
        return tokens, 0
    masked = pl.col(column).str.contains("^_+$")
    readable = ~masked & pl.col("upos").is_in(list(CONTENT_TAGS))
    # One `_` alone is a blank to fill in, or a rule.
    kept = tokens.filter((readable.any() | (masked.sum() < 2)).over("sentence"))
    # It is no word of any space.
    tag = pl.when(masked & (column == "lemma")).then(pl.lit("X", pl.Categorical)).otherwise("upos")
    numbered = kept.with_columns(sentence=_SENTENCE, upos=tag)
    return numbered, count_sentences(tokens) - count_sentences(kept)


def masked_notices(masked: int, kept: int) -> list[str]:
    """Return a notice if any sentences are masked. Raise InputError if most are masked."""
    if masked > kept:
        raise InputError(
            f"The corpus's words are masked: they are “_” in {counted(masked, 'sentence')}.",
            "Its text is distributed separately. Restore it first, as the treebank's README says.",
        )
    left_out = f"Sentences whose words are masked as “_” were left out: {masked:,}."
    return [left_out] if masked else []


def head_rows(words: pl.DataFrame) -> Longs:
    """Return the row of each word's head. A root, or a word with no head, has its own row."""
    rows, head = np.arange(words.height), words["head"].fill_null(0).to_numpy()
    return np.where(head > 0, rows - words["id"].to_numpy() + head, rows)


def count_sentences(frame: pl.DataFrame) -> int:
    return int((frame["id"] == 1).sum())


def sentences(frame: pl.DataFrame) -> list[tuple[Token, ...]]:
    """Return a frame from `read_tokens` as the tokens of each sentence."""
    result: list[list[Token]] = []
    for number, *fields in frame.select("id", *Token.__dataclass_fields__).iter_rows():
        if number == 1:
            result.append([])
        result[-1].append(Token(*fields))
    return [tuple(tokens) for tokens in result]


def frame_of(sentences: Sequence[Sequence[Token]]) -> pl.DataFrame:
    """Return sentences as a frame, with the columns that dependencies are read from."""
    return pl.DataFrame(
        [
            (number, token.lemma, token.upos, token.head, token.deprel)
            for tokens in sentences
            for number, token in enumerate(tokens, 1)
        ],
        schema={"id": int, "lemma": str, "upos": str, "head": int, "deprel": str},
        orient="row",
    )


def _lines(block: Block, extra: Sequence[str]) -> pl.DataFrame:
    # Each line becomes a row, so millions of empty ones would take gigabytes.
    if count_lines(block.data) > max(len(block.data) // 5, 100_000):
        raise InputError(
            f"{block.place()} is mostly empty or very short lines.",
            "CoNLL-U has ten tab-separated fields on a line, and a blank line after a sentence.",
        )
    times = Counter(block.columns)
    if wrong := [
        name for name in _USED if times[name] > 1 or (name in _NEEDED and not times[name])
    ]:
        raise InputError(
            f"{block.file}: `# global.columns` must name {listed(wrong, form='{}')} once.",
            "Name the columns as CoNLL-U does, or join this file with the treebank it annotates.",
        )
    try:
        return _split(block.data, block, extra)
    except pl.exceptions.ComputeError:  # Not UTF-8. Decoding every block would cost a tenth more.
        return _split(block.text().encode(), block, extra)


def _split(data: bytes, block: Block, extra: Sequence[str]) -> pl.DataFrame:
    """Return every line but blanks and comments. An ID that is no whole number is in `other_id`.

    One lazy query, because copying columns of text between steps would cost more than the steps.
    """
    names = [
        name.lower() if name in _USED else f"other {n}" for n, name in enumerate(block.columns)
    ]
    used = [name for name in names if name.upper() in _USED and name != "id"]
    absent = {name.lower(): pl.lit("_") for name in _USED if name not in block.columns}
    named = dict(zip(block.columns, names, strict=True))
    kept = {n.lower(): pl.coalesce(named.get(n, pl.lit(None)), pl.lit("_")) for n in extra}
    fields = (
        pl.scan_csv(
            "\t".join([*names, "extra\n"]).encode() + data,
            separator="\t",
            quote_char=None,
            infer_schema=False,
            truncate_ragged_lines=True,
            row_index_name="line",
        )
        .with_columns(**absent, start=pl.col(names[0]).str.strip_chars(_PADDING).fill_null(""))
        .with_columns(
            pl.col("head").str.strip_chars(),
            blank=(pl.col("start") == "") & pl.col(names[1]).is_null(),
            id=pl.col("start")
            if names[0] == "id"
            else pl.col("id").str.strip_chars().fill_null(""),
        )
    )
    number = pl.col("id").cast(pl.Int32, strict=False)
    is_comment = pl.col("start").str.starts_with("#") & number.is_null()
    head = pl.col("head").cast(pl.Int32, strict=False).fill_null(-1)
    return (
        fields.filter(~pl.col("blank"), ~is_comment)
        .select(
            "form",
            "lemma",
            "upos",
            "deprel",
            **kept,
            line=pl.col("line").cast(pl.Int64) + block.first_line,
            id=number,
            other_id=pl.when(number.is_null()).then("id"),
            head=pl.when(pl.col("head") != "_").then(head),
            space_after=~pl.col("misc").str.contains("SpaceAfter=No", literal=True),
            malformed=pl.any_horizontal(
                pl.col({*used, names[-1]}).is_null(), pl.col("extra").is_not_null()
            ),
        )
        .collect(engine="streaming")
    )


def _check_numbers(words: pl.DataFrame, block: Block) -> None:
    number, head = pl.col("id"), pl.col("head")
    if line := _first(words, (number != 1) & (number != number.shift(fill_value=0) + 1)):
        remedy = "Number each sentence's words 1, 2, 3 and so on."
        raise _error(block, line, f"the ID {_field(block, line, 'ID')} is out of order", remedy)
    length = pl.when(number.shift(-1, fill_value=1) == 1).then(number).backward_fill()
    if line := _first(words, ~head.is_between(0, length) | (head == number)):
        remedy = "A head is the ID of another word in the same sentence, or 0 for the root."
        raise _error(block, line, f"the HEAD is “{_field(block, line, 'HEAD')}”", remedy)


def _first(lines: pl.DataFrame, is_bad: pl.Expr) -> int | None:
    line: int | None = lines.select(pl.col("line").filter(is_bad).min()).item()
    return line


def _fields(block: Block, line: int) -> list[str]:
    text = block.data.split(b"\n")[line - block.first_line].decode(errors="replace")
    return text.rstrip("\t").split("\t")


def _field(block: Block, line: int, name: str) -> str:
    return _fields(block, line)[block.columns.index(name)][:40]


def _field_error(block: Block, line: int) -> InputError:
    fields = _fields(block, line)
    size = len(block.columns)
    if len(fields) == size and "" in fields:
        name = block.columns[fields.index("")]
        return _error(block, line, f"the {name} field is empty", "Write _ for a missing value.")
    remedy = "CoNLL-U has ten fields on a line, separated by tabs, with _ for a missing value."
    if block.columns != COLUMNS:
        remedy = "Each line needs the fields that `# global.columns` names, separated by tabs."
    elif len(fields) == 1:
        remedy += " Raw text goes through `parella parse` first."
    else:
        remedy += " For other fields, name all on the first line: # global.columns = ID FORM …"
    shown = " ".join(fields)[:60]
    cause = f"“{shown}” has {len(fields)} of {size} tab-separated fields"
    return _error(block, line, cause, remedy)


def _error(block: Block, line: int, cause: str, remedy: str) -> InputError:
    return InputError(f"{block.file}, line {line}: {cause}.", remedy)


def _spellings(words: pl.DataFrame) -> pl.DataFrame:
    types, codes = distinct(words.select("form", "lemma", "upos"))
    types = types.select(pl.all().str.strip_chars())
    form, lemma = _composed(types["form"]), _composed(types["lemma"])
    tidy = [form, lemma.zip_with(lemma != "_", form), types["upos"].cast(pl.Categorical)]
    return pl.DataFrame(tidy)[codes].with_columns(type=codes)


def _stripped(labels: pl.Series) -> pl.Series:
    names, codes = names_of(labels)
    return pl.Series(labels.name, [name.strip() for name in names], pl.Categorical).gather(codes)


def _composed(texts: pl.Series) -> pl.Series:
    """Return the texts in NFC. Only those beyond ASCII are normalised, as that is slow."""
    accented = (texts.str.len_bytes() != texts.str.len_chars()).arg_true()
    composed = texts[accented].str.normalize("NFC")
    return texts if composed.equals(texts[accented]) else texts.clone().scatter(accented, composed)


def _with_multiwords(words: pl.DataFrame, ranges: pl.DataFrame) -> pl.DataFrame:
    if ranges.is_empty():
        return words.with_columns(multiword=pl.lit(None, pl.String))
    spans = ranges.select(
        pl.col("line").alias("range_line"),
        pl.col("other_id").str.split("-").list.last().cast(pl.Int32).alias("last"),
        pl.col("form").str.normalize("NFC").alias("spelling"),
        pl.col("space_after").alias("spaced"),
        pl.col("other_id").str.split("-").list.first().cast(pl.Int32).alias("first"),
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
