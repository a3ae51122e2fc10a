"""Measures a zipped workbook before it is opened.

The reader lays a sheet out as one block, so a tiny file with one far-off cell could ask for
more memory than the machine has.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from string import ascii_uppercase

from ..runtime import limits
from ..runtime.errors import LimitError
from .grid import check_extent

_XLSX_CELL = re.compile(rb"""\br=["']([A-Z]{1,7})(\d{1,10})["'][^<>]*(?<!/)>(?!</)""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)([\s/][^<>]*)?>")
_ODS_REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,18})""")


def check_archive(data: bytes, name: str) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
            raise LimitError(
                f"{name} unpacks to more than the limit of "
                f"{limits.UNPACKED_BYTES // limits.MEGABYTE} MB.",
                "Copy the table to a new workbook, or save it as CSV.",
            )
        for member in archive.namelist():
            pieces = _pieces(archive, member)
            if member == "content.xml":
                _check_ods(pieces, name)
            elif "sheet" in member and member.endswith(".xml"):
                _check_xlsx(pieces, name)
            else:
                # Reading to the end checks that a member is no larger than it says.
                for _ in pieces:
                    pass


def _pieces(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """The member in pieces that do not cut a tag."""
    with archive.open(member) as file:
        rest = b""
        while piece := file.read(limits.MEGABYTE):
            cut = piece.rfind(b"<")
            yield rest + (piece if cut < 0 else piece[:cut])
            rest = b"" if cut < 0 else piece[cut:]
        yield rest


def _check_xlsx(pieces: Iterator[bytes], name: str) -> None:
    height = width = 0
    for piece in pieces:
        if cells := _XLSX_CELL.findall(piece):
            letters, digits = zip(*cells, strict=True)
            height = max(height, *map(int, set(digits)))
            width = max(width, *map(_column_number, set(letters)))
            check_extent(height - 1, width, name)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.decode():
        number = 26 * number + ascii_uppercase.index(letter) + 1
    return number


def _check_ods(pieces: Iterator[bytes], name: str) -> None:
    row = column = width = 0
    for piece in pieces:
        for tag, attributes in _ODS_TAG.findall(piece):
            repeats = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
            if tag == b"table":
                row = width = 0
            elif tag == b"table-row":
                row, column = row + repeats, 0
            else:
                column += repeats
                if b"value" in attributes:
                    width = max(width, column)
                    check_extent(row - 1, width, name)
