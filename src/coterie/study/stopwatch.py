"""A run's clock, which stands still while Python imports a module or Numba compiles or loads a kernel.

Warming up on a sample would miss the kernels that only a large network reaches, and call a user's function twice.
"""

import builtins
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event

LOADING_SECONDS = 600.0  # a run that seems to load for longer than this has its time counted after all


class Stopwatch(event.Listener):
    """Counts seconds, and keeps `deadline.value`, which the launcher watches, at the moment when they will run out."""

    def __init__(self, limit: float, deadline: Any) -> None:
        self.seconds = 0.0
        self.imported: list[str] = []
        self._limit, self._deadline = limit, deadline
        self._pauses, self._since = 1, 0.0
        self._lock = threading.Lock()
        self._import = builtins.__import__

    @contextmanager
    def running(self) -> Iterator[None]:
        builtins.__import__ = self._import_paused
        self.on_end()
        try:
            with event.install_listener("numba:compiler_lock", self):
                yield
        finally:
            self.on_start()
            builtins.__import__ = self._import

    def on_start(self, _: Any = None) -> None:
        """Loading starts, on any thread."""
        with self._lock:
            self._pauses += 1
            if self._pauses == 1:
                self.seconds += time.perf_counter() - self._since
                self._deadline.value += LOADING_SECONDS

    def on_end(self, _: Any = None) -> None:
        with self._lock:
            self._pauses -= 1
            if self._pauses == 0:
                self._since = time.perf_counter()
                self._deadline.value = time.monotonic() + self._limit - self.seconds

    def _import_paused(self, name: str, *arguments: Any, **options: Any) -> Any:
        if name in sys.modules:
            return self._import(name, *arguments, **options)
        outermost = not self._pauses
        self.on_start()
        try:
            return self._import(name, *arguments, **options)
        finally:
            self.on_end()
            if outermost and name in sys.modules:
                self.imported.append(name)
