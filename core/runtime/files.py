"""Writing files so that a crash, or a name that a user chose, does no harm."""

import hashlib
import io
import os
import re
import secrets
import unicodedata
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from .errors import InputError


@contextmanager
def atomic(path: Path, *, private: bool = True) -> Iterator[Path]:
    """Yield an empty scratch file that replaces `path` only if the block finishes.

    Other users cannot read a `private` file, as any with ratings, names or links must be.
    """
    scratch = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder.", "Give the name of a file.")
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch.touch(mode=0o600 if private else 0o666)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}.",
            "Check the folder's permissions and the free space on its disk.",
        ) from error
    finally:
        if scratch.exists():
            scratch.unlink()


def write_file(path: Path, content: bytes, *, private: bool = True) -> None:
    """Write a file whole or not at all, as `atomic` does."""
    with atomic(path, private=private) as scratch:
        scratch.write_bytes(content)


def prune(folder: Path, most_bytes: int, keep: Path) -> None:
    """Delete the files of a cache that were used longest ago, down to a size."""
    # Another process may be pruning too.
    with suppress(OSError):
        entries = [(entry.stat(), entry) for entry in folder.glob("[!.]*")]
        size = sum(status.st_size for status, _ in entries)
        for status, entry in sorted(entries, key=lambda each: each[0].st_mtime_ns):
            if size > most_bytes and status.st_size and entry != keep:
                entry.unlink()
                size -= status.st_size


def make_private(path: Path) -> None:
    """Take other users' access away from a file, or from an open folder and all that is in it."""
    # It may be missing, or another user's, or on a disk without permissions.
    with suppress(OSError):
        if os.name == "posix" and (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o700)
            for inner in path.iterdir() if path.is_dir() else ():
                if not inner.is_symlink():
                    make_private(inner)


def existing_file(name: str) -> Path | None:
    """Return the file that a user's text names, or None. No text makes this raise."""
    path = os.path.expanduser(name)  # noqa: PTH111
    return Path(path) if os.path.isfile(path) else None  # noqa: PTH113


def identity(path: Path) -> tuple[Path, tuple[int, ...]]:
    """Return a key for caching what was read from a file. It changes when the file does."""
    status = path.stat()
    return path.absolute(), (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def content_digest(path: Path) -> str:
    """Return a digest of what a file holds, or all the files in a folder, wherever they lie."""
    if not path.is_dir():
        return _file_digest(*identity(path))
    names = sorted(file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file())
    shown = (name for name in names if "/." not in f"/{name}")
    return digest(*(f"{name} {content_digest(path / name)}" for name in shown))


@lru_cache(maxsize=256)
def _file_digest(path: Path, stamp: object) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def slug(name: str) -> str:
    """Return a user's name for something, reduced to what is safe in a file name or a header."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", letters.lower())[:60].strip("-") or "untitled"


def digest(*parts: str | bytes) -> str:
    """Return a short, stable key for a cache entry or a stored upload."""
    state = hashlib.sha256()
    for part in parts:
        data = part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part
        state.update(len(data).to_bytes(8, "big"))
        state.update(data)
    return state.hexdigest()[:32]


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    """Return a ZIP archive of these files. It does not say when it was made."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
