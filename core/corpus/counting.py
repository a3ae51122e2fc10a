"""Counting a corpus's words and dependencies by shards, and merging the shards."""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
import polars as pl

from ..runtime.errors import InputError
from .blocks import Block
from .concordance import Passages, passages
from .conllu import count_sentences, read_tokens
from .dependencies import dependencies
from .mending import mend_lemmas
from .relations import CONTENT_TAGS

Key = TypeVar("Key", bound=Hashable)

LINK = ("head", "relation", "dependent")


@dataclass(frozen=True, eq=False)
class Counts:
    """What a corpus adds up to. In a shard, a link or a form may still have several rows."""

    words: pl.DataFrame
    """`lemma`, `tag` and `count`, for words of every tag."""
    relations: Sequence[str]
    links: pl.DataFrame
    """`head` and `dependent` (rows of `words`), `relation` (a position), and `count`."""
    forms: pl.DataFrame
    """`form` (lower-cased), `word` (a row of `words`) and `count`."""
    sentences: int = 0
    tokens: int = 0


def count_batch(
    blocks: Sequence[Block], with_passages: bool = False, mend_language: str = ""
) -> list[tuple[Counts, Passages | None]]:
    """Small files are counted as one, unless their names and line numbers are needed."""
    if len(blocks) > 1 and not with_passages:
        data = b"\n".join(block.data for block in blocks)
        # A bad line, or a file in another encoding, is met again below in its own file.
        with suppress(InputError, UnicodeDecodeError):
            data.decode()
            return [_count_block(Block("", 1, data), False, mend_language)]
    return [_count_block(block, with_passages, mend_language) for block in blocks]


def _count_block(
    block: Block, with_passages: bool, mend_language: str
) -> tuple[Counts, Passages | None]:
    tokens = read_tokens(block)
    if mend_language:
        tokens = mend_lemmas(tokens, mend_language)
    words, forms, word_of_token = _count_words(tokens)
    found = dependencies(tokens)
    relations = found["relation"].unique().to_list()
    links = pl.DataFrame(
        {
            "head": word_of_token.gather(found["head"]),
            "relation": found["relation"].cast(pl.Enum(relations)).to_physical().cast(pl.UInt32),
            "dependent": word_of_token.gather(found["dependent"]),
        }
    )
    # Few links recur within a block, so adding them up is left to the merge.
    counted = links.with_columns(count=pl.lit(1, pl.Int64))
    counts = Counts(words, relations, counted, forms, count_sentences(tokens), tokens.height)
    return counts, passages(block.file, tokens, found) if with_passages else None


def _count_words(tokens: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame, pl.Series]:
    """The words, their forms, and each token's word. Text is handled once for each type."""
    types = (
        tokens.select("form", "lemma", "upos")
        .with_row_index("rows")
        .group_by("form", "lemma", "upos")
        .agg("rows")
        .select(
            "rows",
            pl.col("form", "lemma").str.to_lowercase(),
            tag=pl.col("upos").replace(CONTENT_TAGS),
            count=pl.col("rows").list.len().cast(pl.Int64),
        )
    )
    words = types.group_by("lemma", "tag").agg(pl.col("count").sum()).with_row_index("word")
    types = types.join(words.drop("count"), on=("lemma", "tag"))
    word_of_token = np.empty(tokens.height, dtype=np.uint32)
    rows = types["rows"].explode(empty_as_null=False).to_numpy()
    word_of_token[rows] = np.repeat(types["word"].to_numpy(), types["count"].to_numpy())

    # A contraction is a form of its first word: "do" of "de", "dálle" of "dar".
    contractions = (
        tokens.select(form="multiword", word=word_of_token)
        .filter(pl.col("form") != "")
        .group_by(pl.col("form").str.to_lowercase(), "word")
        .agg(count=pl.len().cast(pl.Int64))
    )
    forms = pl.concat([types.select("form", "word", "count"), contractions])
    return words.drop("word"), forms, pl.Series(word_of_token)


def merge(shards: Iterable[Counts]) -> Counts:
    """Add up shards as they come, so that memory follows the distinct pairs and not the corpus."""
    words, relations = _Numbering[tuple[str, str]](), _Numbering[str]()
    frequencies = _Sums({"word": pl.UInt32})
    forms = _Sums({"form": pl.String, "word": pl.UInt32})
    links = _Sums(dict.fromkeys(LINK, pl.UInt32))
    sentences = tokens = 0
    for shard in shards:
        lemmas, tags = shard.words["lemma"].to_list(), shard.words["tag"].to_list()
        word = pl.lit(words.number(zip(lemmas, tags, strict=True)))
        relation = pl.lit(relations.number(shard.relations))
        frequencies.add(shard.words.select(word.alias("word"), "count"))
        forms.add(shard.forms.with_columns(word=word.gather("word")))
        links.add(
            shard.links.with_columns(
                head=word.gather("head"),
                relation=relation.gather("relation"),
                dependent=word.gather("dependent"),
            )
        )
        sentences, tokens = sentences + shard.sentences, tokens + shard.tokens
    vocabulary = pl.DataFrame(
        {
            "lemma": pl.Series([lemma for lemma, _ in words.numbers], dtype=pl.String),
            "tag": pl.Series([tag for _, tag in words.numbers], dtype=pl.String),
            "count": frequencies.total().sort("word")["count"],
        }
    )
    return Counts(
        vocabulary, list(relations.numbers), links.total(), forms.total(), sentences, tokens
    )


class _Numbering(Generic[Key]):
    def __init__(self) -> None:
        self.numbers: dict[Key, int] = {}

    def number(self, keys: Iterable[Key]) -> pl.Series:
        numbers = self.numbers
        return pl.Series([numbers.setdefault(key, len(numbers)) for key in keys], dtype=pl.UInt32)


class _Sums:
    """Counts by key. Merging only once the new rows outnumber the old keeps the time linear."""

    def __init__(self, keys: dict[str, type[pl.DataType]]) -> None:
        self._keys = list(keys)
        self._parts = [pl.DataFrame(schema={**keys, "count": pl.Int64})]
        self._waiting = 0

    def add(self, part: pl.DataFrame) -> None:
        self._parts.append(part)
        self._waiting += part.height
        if self._waiting > max(self._parts[0].height, 4_000_000):
            self.total()

    def total(self) -> pl.DataFrame:
        if self._waiting:
            self._parts = [pl.concat(self._parts).group_by(self._keys).agg(pl.col("count").sum())]
            self._waiting = 0
        return self._parts[0]
