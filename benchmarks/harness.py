"""What the benchmarks share: timing, peak memory, the peers' environments and the report."""

import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]
SHARED = Path(os.environ.get("PARELLA_TEST_DATA") or ROOT.parent / "shared")
PARELLA = [sys.executable, "-P", "-m", "parella.core.cli"]


@dataclass(frozen=True)
class Timing:
    wall: float
    cpu: float


@dataclass(frozen=True)
class Run:
    wall: float
    peak_gigabytes: float


def timed(work: Callable[[], object], repeats: int = 3) -> Timing:
    """The best of some runs, in seconds."""
    walls, cpus = [], []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    return Timing(min(walls), min(cpus))


def run(command: Sequence[str | Path]) -> Run:
    """Run a command, and watch the resident memory of it and its children together."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen([str(part) for part in command], stdout=subprocess.DEVNULL, cwd=ROOT)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        # Seldom, as each look through the process table takes a core from the command.
        with suppress(psutil.TimeoutExpired):
            process.wait(0.25)
    if process.returncode:
        raise SystemExit(f"{command} ended with status {process.returncode}")
    return Run(time.perf_counter() - started, peak / 1e9)


def peer(name: str, *requirements: str) -> Path:
    """The Python of a rival tool's own environment, installed on first use."""
    folder = ROOT / "benchmarks" / ".peers" / name
    python, ready = folder / "bin" / "python", folder / "ready"
    if not ready.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True)
        ready.touch()
    return python


def heading(title: str) -> None:
    print(f"\n{title} ({os.cpu_count()} cores, {platform.machine()})", flush=True)


def report(what: str, measured: str, target: str = "", met: bool | None = None) -> None:
    verdict = "" if met is None else "met" if met else "MISSED"
    print(f"  {what:<62} {measured:>22}  {target:<22} {verdict}".rstrip(), flush=True)
