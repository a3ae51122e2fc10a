"""A process that stays warm, and runs functions for the server one at a time.

What it has loaded, such as a parser or a network, is there for the next call, and its work never
holds up a rating. Only Parella's own two processes write to the pipe between them.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO, ClassVar, TypeVar

from . import settings
from .errors import LimitError, ParellaError, UnavailableError

T = TypeVar("T")

IDLE_SECONDS = 600.0


def use_workers() -> None:
    """Run every `Worker`'s later calls in its process, which starts when first needed."""
    Worker.is_wanted = True


class Worker:
    """Outside a server, a call simply runs in the caller's process."""

    is_wanted: ClassVar[bool] = False

    def __init__(
        self, what: str, *, idle_seconds: float = IDLE_SECONDS, one_thread: bool = False
    ) -> None:
        """`what` starts a message, as in "The parser". An idle process ends, to free its memory."""
        self.what = what
        self.idle_seconds = idle_seconds
        self.process: subprocess.Popen[bytes] | None = None
        self._variables = (
            {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"} if one_thread else {}
        )
        self._turn = threading.RLock()
        self._idle: threading.Timer | None = None

    def call(self, work: Callable[..., T], *arguments: object, cpu_seconds: float = 0) -> T:
        """Return `work(*arguments)`. Past `cpu_seconds`, a process is ended with a LimitError."""
        if not self.is_wanted:
            return work(*arguments)
        request = pickle.dumps((work, arguments, cpu_seconds))
        with self._turn:
            if self._idle:
                self._idle.cancel()
            result: T | ParellaError = self._ask(request, cpu_seconds)
            self._idle = threading.Timer(self.idle_seconds, self._end_idle)
            self._idle.daemon = True
            self._idle.start()
        if isinstance(result, ParellaError):
            raise result
        return result

    def stop(self) -> None:
        """End the process. The next call starts another."""
        with self._turn:
            process, self.process = self.process, None
            if process:
                process.kill()
                with suppress(OSError):
                    process.communicate()

    def _end_idle(self) -> None:
        with self._turn:
            # A call may have come between the timer's end and its turn.
            if threading.current_thread() is self._idle:
                self.stop()

    def _ask(self, request: bytes, cpu_seconds: float) -> Any:
        if self.process and self.process.poll() is not None:
            self.stop()
        process = self.process = self.process or subprocess.Popen(
            [sys.executable, "-P", "-m", f"{settings.PACKAGE}.runtime.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=settings.environment() | self._variables,
            process_group=0,
        )
        assert process.stdin and process.stdout
        try:
            process.stdin.write(request)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.stop()
        except BaseException:
            # The caller was interrupted, and its answer must not go to the next one.
            self.stop()
            raise
        if cpu_seconds and -process.returncode == getattr(signal, "SIGPROF", None):
            return LimitError(
                f"{self.what} was stopped after {cpu_seconds:g} seconds.", "Ask for less at once."
            )
        return UnavailableError(
            f"{self.what} ended without a result.",
            "The machine may have run out of memory. Try again. Any details are in the terminal "
            "where Parella runs.",
        )


def _serve(answers: BinaryIO) -> None:
    if hasattr(os, "nice"):
        os.nice(5)
    # What a library prints must not be taken for an answer.
    os.dup2(2, 1)
    while True:
        try:
            work, arguments, cpu_seconds = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        if hasattr(signal, "setitimer"):
            # Unhandled, this signal ends the process, in compiled code too.
            signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
        try:
            result = work(*arguments)
        except ParellaError as error:
            result = error
        except Exception as error:
            traceback.print_exc()
            result = UnavailableError(
                f"Something went wrong in Parella ({type(error).__name__}).",
                "The details are in the terminal where it runs.",
            )
        answers.write(pickle.dumps(result))
        answers.flush()


if __name__ == "__main__":
    # The server may end while a call runs, and then nobody waits for its answer.
    with suppress(BrokenPipeError), os.fdopen(os.dup(1), "wb") as pipe:
        _serve(pipe)
