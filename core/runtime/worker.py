"""The process that `jobs.start` starts."""

import importlib
import json
import os
import sys
import time
import traceback
from dataclasses import replace
from pathlib import Path

from .errors import ParellaError
from .jobs import Job, read_state, write_state


def run(folder: Path, job: Job) -> None:
    request = json.loads((folder / "request.json").read_bytes())
    written = 0.0

    def progress(fraction: float, message: str) -> None:
        nonlocal written
        if time.monotonic() - written > 0.25:
            written = time.monotonic()
            write_state(folder, replace(job, fraction=min(float(fraction), 1.0), message=message))

    try:
        work = getattr(importlib.import_module(request["module"]), request["function"])
        result = work(**request["arguments"], progress=progress)
        write_state(folder, replace(job, status="done", fraction=1.0, message="", result=result))
    except ParellaError as error:
        write_state(folder, replace(job, status="failed", message=str(error)))
    except Exception as error:
        traceback.print_exc()
        message = f"{type(error).__name__}: {error}. The details are in {folder / 'log.txt'}."
        write_state(folder, replace(job, status="failed", message=message))


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)
    place = Path(sys.argv[1])
    if started := read_state(place):
        run(place, started)
