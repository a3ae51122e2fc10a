"""Long work in a process of its own, so that it never holds up the server's raters.

A job lives in a folder under `PARELLA_HOME`, so it outlives a reload, and the server too.
"""

import importlib
import json
import os
import shutil
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

import psutil
from filelock import FileLock

from . import settings
from .errors import ParellaError
from .files import digest, make_private, write_file

JobStatus = Literal["running", "done", "failed", "cancelled"]


@dataclass(frozen=True)
class Job:
    key: str
    title: str
    status: JobStatus = "running"
    fraction: float = 0.0
    message: str = "Starting"
    """What it is doing, or why it failed."""
    result: object = None


def start(
    key: str, title: str, work: Callable[..., object], arguments: Mapping[str, object]
) -> Job:
    """Start `work(**arguments, progress=...)` unless this key's job is running. Return the job.

    `work` is a module-level function. Its arguments and its result are JSON values.
    """
    with _lock():
        if (running := _current(key)) and running.status == "running":
            return running
        folder = _folder(key)
        job = Job(key, title)
        write_state(folder, job)
        request = {"module": work.__module__, "function": work.__name__, "arguments": arguments}
        _write(folder / "request.json", request)
        make_private(folder)
        (folder / "log.txt").touch(mode=0o600)
        with (folder / "log.txt").open("wb") as log:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{settings.PACKAGE}.runtime.jobs", str(folder)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=settings.environment(),
                # Out of Ctrl-C's reach. In a new session, Linux would ignore its niceness.
                process_group=0,
            )
        _write(folder / "process.json", [process.pid, psutil.Process(process.pid).create_time()])
        threading.Thread(target=process.wait, daemon=True).start()
        return job


def find(key: str) -> Job | None:
    """Return the job with this key, running or ended, or None if there is none."""
    with _lock():
        return _current(key)


def cancel(key: str) -> None:
    with _lock():
        folder = _folder(key)
        if process := _process(folder):
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                for member in family:
                    with suppress(psutil.NoSuchProcess):
                        member.kill()
                psutil.wait_procs([process], timeout=5)
        if (job := read_state(folder)) and job.status == "running":
            write_state(folder, replace(job, status="cancelled", message="Cancelled."))


def forget(key: str) -> None:
    """Remove what a job has left, unless it is running."""
    with _lock():
        if (job := _current(key)) and job.status != "running":
            shutil.rmtree(_folder(key), ignore_errors=True)


def read_state(folder: Path) -> Job | None:
    try:
        return Job(**json.loads((folder / "state.json").read_bytes()))
    except FileNotFoundError:
        return None


def write_state(folder: Path, job: Job) -> None:
    _write(folder / "state.json", asdict(job))


def _current(key: str) -> Job | None:
    folder = _folder(key)
    # The process first: one that ends between the two reads has written its last state.
    alive = _process(folder) is not None
    job = read_state(folder)
    if job and job.status == "running" and not alive:
        return replace(
            job,
            status="failed",
            message="The job's process ended without a result. The machine may have run out of "
            "memory, or been restarted. Start it again.",
        )
    return job


def _process(folder: Path) -> psutil.Process | None:
    with suppress(FileNotFoundError, psutil.Error):
        pid, born = json.loads((folder / "process.json").read_bytes())
        process = psutil.Process(pid)
        # The birth time tells the job from a later process with the same id.
        if abs(process.create_time() - born) < 2 and process.status() != psutil.STATUS_ZOMBIE:
            return process
    return None


def _folder(key: str) -> Path:
    return settings.home("jobs") / digest(key)


def _lock() -> FileLock:
    return FileLock(settings.home("jobs") / "lock", mode=0o600)


def _write(path: Path, value: object) -> None:
    write_file(path, json.dumps(value).encode())


def _run(folder: Path, job: Job) -> None:
    """Do the job's work, in its own process."""
    request = json.loads((folder / "request.json").read_bytes())
    written = 0.0

    def report(**changes: Any) -> None:
        # Under the readers' lock, as Windows cannot replace a file that is being read.
        with _lock():
            write_state(folder, replace(job, **changes))

    def progress(fraction: float, message: str) -> None:
        nonlocal written
        if time.monotonic() - written > 0.25:
            written = time.monotonic()
            report(fraction=min(float(fraction), 1.0), message=message)

    try:
        work = getattr(importlib.import_module(request["module"]), request["function"])
        result = work(**request["arguments"], progress=progress)
        report(status="done", fraction=1.0, message="", result=result)
    except ParellaError as error:
        report(status="failed", message=str(error))
    except Exception as error:
        traceback.print_exc()
        message = f"{type(error).__name__}: {error}. The details are in {folder / 'log.txt'}."
        report(status="failed", message=message)


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)
    place = Path(sys.argv[1])
    if started := read_state(place):
        _run(place, started)
