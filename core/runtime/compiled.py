"""numba, with its cache under `PARELLA_HOME` and not beside the source."""

import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
from llvmlite import ir
from numba.extending import intrinsic

from . import settings

P = ParamSpec("P")
R = TypeVar("R")

_SETTING = threading.Lock()


def compiled(function: Callable[P, R]) -> Callable[P, R]:
    """Return the function compiled on first use, cached on disk, and free of the GIL."""
    base = os.environ.get("NUMBA_CACHE_DIR") or settings.home("cache", "numba")
    # The setting is the whole process's, and two pages may import their loops at once.
    with _SETTING:
        before = getattr(numba.config, "CACHE_DIR", "")
        # Cached code imports its module by name, so `core` and `parella.core` cannot share it.
        vars(numba.config)["CACHE_DIR"] = str(Path(base) / settings.PACKAGE)
        try:
            return cast(Callable[P, R], numba.njit(cache=True, nogil=True)(function))
        finally:
            vars(numba.config)["CACHE_DIR"] = before


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask the processor to fetch an item. It is only a hint, so the index may be past the end."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        # For reading, into every level of the cache, as data.
        given = [address, *(ir.IntType(32)(flag) for flag in (0, 3, 1))]
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in given])
        builder.call(builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind), given)

    return numba.void(array, index), emit
