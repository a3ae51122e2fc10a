"""A corpus as blocks of whole sentences: the shards that are counted or parsed."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..runtime import limits
from ..runtime.decoding import decode
from ..runtime.errors import LimitError
from ..runtime.progress import Progress, silent
from .streams import open_unpacked

BLOCK_BYTES = 16 * limits.MEGABYTE
COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")

_GLOBAL_COLUMNS = re.compile(rb"(?m)^\W{0,6}#\W{0,4}global\.columns\W{0,4}=(.*)")


@dataclass(frozen=True)
class Block:
    """A piece of one file, with `\\n` for line ends. Only UTF-16 has been recoded."""

    file: str
    first_line: int
    data: bytes
    columns: tuple[str, ...] = COLUMNS
    """Those that a CoNLL-U Plus file names in `# global.columns`."""

    def place(self) -> str:
        return self.file if self.first_line == 1 else f"{self.file} from line {self.first_line}"

    def text(self) -> str:
        return decode(self.data, self.place())


@dataclass(frozen=True)
class SourceFile:
    """A file as it is stored."""

    name: str
    size: int
    sha256: str


def count_lines(data: bytes) -> int:
    # `bytes.count` takes three times as long, and holds up the other threads meanwhile.
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


def end_of_sentences(data: bytes) -> int:
    """Return where the last sentence that is surely complete ends, or 0."""
    if (blank := data.rfind(b"\n\n")) >= 0:
        return blank + 2
    # The blank lines hold spaces or tabs, or are missing.
    first_word = data.rfind(b"\n1\t")
    line_before = data.rfind(b"\n", 0, max(first_word, 0)) + 1
    return line_before if data.startswith(b"1-", line_before) else first_word + 1


def end_of_lines(data: bytes) -> int:
    """Return where the last complete line ends, or 0."""
    return data.rfind(b"\n") + 1


def read_blocks(
    files: Sequence[Path],
    progress: Progress = silent,
    *,
    size: int | None = None,
    cut: Callable[[bytes], int] = end_of_sentences,
    on_file: Callable[[SourceFile], None] | None = None,
) -> Iterator[Block]:
    """Yield blocks of about `size` bytes that end where `cut` says. `on_file` follows each file."""
    total, done = sum(file.stat().st_size for file in files) or 1, 0
    for file in files:
        with open_unpacked(file) as (stream, stored):
            for block in stream_blocks(str(file), stream, cut, size):
                progress(min((done + stored.size) / total, 1.0), f"Reading {file.name}")
                yield block
        done += stored.size
        if on_file:
            on_file(SourceFile(file.name, stored.size, stored.sha256.hexdigest()))


def batches(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    """Yield neighbouring blocks up to the size of one, for corpora of many small files."""
    batch: list[Block] = []
    size = 0
    for block in blocks:
        if batch and size + len(block.data) > BLOCK_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(block)
        size += len(block.data)
    if batch:
        yield batch


def stream_blocks(
    file: str, stream: io.BufferedReader, cut: Callable[[bytes], int], size: int | None = None
) -> Iterator[Block]:
    """Yield the blocks of one open file."""
    line, rest = 1, b""
    columns: tuple[str, ...] = COLUMNS
    for chunk in _chunks(stream, size or BLOCK_BYTES):
        data = rest + chunk
        end = cut(data)
        rest = data[end:]
        for block in _by_columns(Block(file, line, data[:end], columns)):
            yield block
            line, columns = line + count_lines(block.data), block.columns
        if len(rest) > limits.CORPUS_SENTENCE_BYTES:
            raise LimitError(
                f"{file}, line {line}: no sentence ends in the next "
                f"{limits.CORPUS_SENTENCE_BYTES // limits.MEGABYTE} MB.",
                "CoNLL-U needs a blank line after each sentence, and raw text needs line ends.",
            )
    if rest.strip():
        yield from _by_columns(Block(file, line, rest + b"\n", columns))


def _by_columns(block: Block) -> Iterator[Block]:
    """Yield a block in parts, where joined CoNLL-U Plus files name different columns."""
    data, line, columns, start = block.data, block.first_line, block.columns, 0
    for named in _GLOBAL_COLUMNS.finditer(data) if b"global.columns" in data else ():
        own = tuple(named[1].decode(errors="replace").upper().split())
        if own != columns and (end := data.rfind(b"\n", 0, named.start()) + 1) > start:
            yield Block(block.file, line, data[start:end], columns)
            line, start = line + count_lines(data[start:end]), end
        columns = own
    if data:
        yield Block(block.file, line, data[start:], columns)


def _chunks(stream: io.BufferedReader, size: int) -> Iterator[bytes]:
    """Yield the stream with `\\n` for every line end, and UTF-16 recoded as UTF-8."""
    encoding = json.detect_encoding(stream.peek(4))
    # Latin-1 passes bytes through unchanged, and `Block.text` then finds what they are.
    read_as, kept_as = ("latin-1",) * 2 if encoding.startswith("utf-8") else (encoding, "utf-8")
    text = io.TextIOWrapper(stream, read_as)
    while chunk := text.read(size):
        yield chunk.encode(kept_as)
