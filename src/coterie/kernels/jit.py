"""The one place that decides how Numba compiles and caches."""

import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache

from coterie.progress import log

_SIBLING_IMPORT = re.compile(rb"^from coterie\.kernels\.(\w+) import", re.MULTILINE)
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python may call. It releases the GIL, and its machine code is cached on disk."""
    compiled = numba.njit(**_OPTIONS)(function)
    # With no writable folder Numba raises; every run then compiles afresh.
    with suppress(RuntimeError):
        compiled._cache = _Cache(function)
    return compiled


def step(function: Callable[..., Any]) -> Any:
    """Compile a small function that only kernels call, to be inlined into them.

    It counts no references, so passing arrays is free; in return it cannot allocate or return an array.
    """
    return numba.njit(**_OPTIONS, _nrt=False, no_cpython_wrapper=True, forceinline=True)(function)


class _Cache(FunctionCache):
    """Numba's cache, made stale also by a change in a file that the kernel's own file imports."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file._source_stamp = _digest_with_imports(Path(function.__code__.co_filename))

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        loaded = super().load_overload(signature, target_context)
        if loaded is None:
            _announce_compiling()
        return loaded

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # a full disk costs the next run time, not this run its result
            super().save_overload(signature, compiled)


@cache
def _digest_with_imports(file: Path) -> bytes:
    source = file.read_bytes()
    imported = (file.with_name(f"{name.decode()}.py") for name in _SIBLING_IMPORT.findall(source))
    return hashlib.sha256(source + b"".join(map(_digest_with_imports, imported))).digest()


@cache
def _announce_compiling() -> None:
    log.info("Compiling for this machine, which takes some seconds. Later runs load the result.")
