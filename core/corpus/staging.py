"""Uploaded files, kept on disk while they are read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..runtime.errors import InputError
from ..runtime.files import atomic, slug

Upload = tuple[str, bytes]
"""A file's name and its content."""


def stage_uploads(uploads: Sequence[Upload], folder: Path) -> list[Path]:
    """Write them under safe names that keep their endings."""
    files: list[Path] = []
    for name, content in uploads:
        file = folder / ".".join(map(slug, name.rsplit(".", 2)))
        if file in files:
            file = file.with_name(f"{len(files) + 1}_{file.name}")
        with atomic(file) as scratch:
            scratch.write_bytes(content)
        files.append(file)
    return files


@contextmanager
def errors_without(folder: Path) -> Iterator[None]:
    """The owner knows an upload by its name, and not by the folder where it waited."""
    try:
        yield
    except InputError as error:
        raise InputError(error.cause.replace(f"{folder}/", ""), error.remedy) from error
