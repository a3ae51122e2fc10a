"""Where things are. Read from the environment at each call, so a notebook can change them."""

import ctypes
import os
import platform
from functools import cache
from pathlib import Path

import platformdirs

from .errors import InputError
from .files import make_private

ROOT = Path(__file__).resolve().parents[2]
"""The folder with `app.py`, in a checkout or in site-packages. Nothing is written under it."""

DATA = ROOT / "data"

PACKAGE = __name__.removesuffix(".runtime.settings")
"""`parella.core` when installed, `core` under `streamlit run`. A process uses only one."""


_HOME_CONTENTS = (
    *("owner.key", "owner.lock", "uploads", "scores", "jobs", "cache", "examples"),
    *("spaces", "grammars", "comparisons", "downloads", "parsers", "corpora"),
)
"""Closed to other users at every start, as a home may be older than that rule."""


def home_path() -> Path:
    """Return `PARELLA_HOME`, or the user's data folder, without creating it."""
    named = os.environ.get("PARELLA_HOME")
    return Path(named).expanduser().absolute() if named else platformdirs.user_data_path("parella")


def home(*parts: str) -> Path:
    """Return `PARELLA_HOME`, or a private folder under it, created if need be."""
    folder = base = home_path()
    try:
        base.mkdir(mode=0o700, parents=True, exist_ok=True)
        _make_contents_private(base)
        for part in parts:
            folder /= part
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            make_private(folder)
    except OSError as error:
        raise InputError(
            f"Cannot create {folder}: {error.strerror}.",
            "Set PARELLA_HOME to a folder that you can write to.",
        ) from error
    return folder


@cache
def _make_contents_private(base: Path) -> None:
    # Not the folder itself, which may be one that others need, such as /tmp.
    for path in [*base.glob("parella.db*"), *(base / name for name in _HOME_CONTENTS)]:
        make_private(path)


def database() -> str | Path:
    """Return `PARELLA_DATABASE_URL`, or the path of `parella.db` in `PARELLA_HOME`."""
    return os.environ.get("PARELLA_DATABASE_URL") or home_path() / "parella.db"


def mirror() -> Path | None:
    """Return the folder that `PARELLA_MIRROR` names, or None."""
    named = os.environ.get("PARELLA_MIRROR")
    return Path(named).expanduser().absolute() if named else None


def base_url(default: str = "http://127.0.0.1:8501") -> str:
    """Return the address that goes into invitations, without a trailing slash."""
    return (os.environ.get("PARELLA_BASE_URL") or default).rstrip("/")


def environment() -> dict[str, str]:
    """Return the variables with which another process finds this Parella and its home."""
    variables = os.environ | {"PARELLA_HOME": str(home())}
    if PACKAGE == "core":
        paths = [str(ROOT), os.environ.get("PYTHONPATH", "")]
        variables["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    return variables


def rest_idle_threads() -> None:
    """Keep numpy's threads from spinning after each product, here and in child processes.

    They would take a core from the raters. It has no effect on a numpy that is already imported.
    """
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")


def reuse_freed_memory() -> None:
    """Keep freed arrays for the next ones. Linux would take each back, and clear it again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        ctypes.CDLL(None).mallopt(trim_threshold, 2**28)
        ctypes.CDLL(None).mallopt(mmap_threshold, 2**25)
        # In a pool of its own, what pyarrow frees would be of no use to NumPy.
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
