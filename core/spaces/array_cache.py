"""A space's large arrays on disk, ready to be mapped into memory.

Unpacking and weighting a space takes most of a second, in every process that uses it. An entry is
one NumPy record with a field for each array, followed by a checksum of the file.
"""

import os
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from ..runtime import limits, settings
from ..runtime.errors import InputError
from ..runtime.files import atomic, content_digest, digest, prune

Arrays = Sequence[npt.NDArray[Any]]

_LARGEST_SHARE = 0.25
"""Of the cache, for one entry. A space has several, which must not push each other out."""
_FORMULAS = digest(
    *(
        path.read_bytes()
        for package in ("spaces", "composition")
        for path in sorted((settings.ROOT / "core" / package).glob("*.py"))
    )
)


def cached(space_digest: str, name: str, compute: Callable[[], Arrays]) -> Arrays:
    """Return what `compute` does, for the space whose file has this digest, if it has a file."""
    if not space_digest:
        return compute()
    path = _folder() / f"{space_digest}.{_FORMULAS}.{name}.npy"
    with suppress(OSError, ValueError):
        return _read(path)
    arrays = compute()
    size = sum(array.nbytes for array in arrays)
    if limits.MEGABYTE < size <= _LARGEST_SHARE * limits.SPACE_CACHE_BYTES:
        # A full or read-only disk only costs the time.
        with suppress(OSError, InputError):
            _write(path, arrays)
    return arrays


def forget(space_file: Path) -> None:
    """Delete the entries of a space that is about to be deleted."""
    with suppress(OSError):
        for entry in _folder().glob(f"{content_digest(space_file)}.*"):
            entry.unlink()


def _folder() -> Path:
    return settings.home_path() / "cache" / "arrays"


def _checksum(content: npt.NDArray[np.uint8]) -> bytes:
    return zlib.crc32(content.data).to_bytes(4)


def _read(path: Path) -> Arrays:
    content = np.memmap(path, mode="r")
    if _checksum(content[:-4]) != content[-4:].tobytes():
        raise ValueError("the entry is damaged")
    os.utime(path)
    # Writable, as numba would compile each loop again for arrays that are not. The file never is.
    record = np.load(path, mmap_mode="c")
    return [np.asarray(record[field]) for field in record.dtype.names]


def _write(path: Path, arrays: Arrays) -> None:
    settings.home("cache", "arrays")
    # The first use only leaves a mark, so a space that is used once costs no disk.
    if not path.exists():
        path.touch(0o600)
        return
    record = np.zeros((), np.dtype([("", each.dtype, each.shape) for each in arrays], align=True))
    record[()] = tuple(arrays)
    with atomic(path) as scratch, scratch.open("r+b") as file:
        np.save(file, record)
        file.flush()
        file.write(_checksum(np.memmap(scratch, mode="r")))
    prune(path.parent, limits.SPACE_CACHE_BYTES, keep=path)
