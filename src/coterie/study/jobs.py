"""What passes between a study and the processes that do its runs. It loads nothing heavy."""

import math
import re
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, Self

from coterie.errors import require

DEFAULT_SECONDS = 300.0
_UNITS = {"m": 2**20, "g": 2**30, "t": 2**40}


@dataclass(frozen=True)
class Limits:
    """What one run may use."""

    seconds: float = math.inf
    memory: int | None = None  # bytes; None is most of what is free when the run starts
    threads: int | None = None

    @classmethod
    def given(cls, time_limit: Any, memory_limit: Any, threads: int | None) -> Self:
        seconds = math.inf if time_limit is None else time_limit
        require(isinstance(seconds, Real) and float(seconds) > 0, "the time limit", "seconds above 0", time_limit)
        return cls(float(seconds), None if memory_limit is None else _as_bytes(memory_limit), threads)


def _as_bytes(size: Any) -> int:
    found = re.fullmatch(r"\s*(\d{1,9}(?:\.\d+)?)\s*([mgt])(?:i?b)?\s*", str(size).lower())
    count = int(float(found[1]) * _UNITS[found[2]]) if found else 0
    require(count > 0, "the memory limit", "a size with its unit, such as 4GB or 500MB", size)
    return count


@dataclass(frozen=True)
class Job:
    """One run. Its call stays pickled on the way, so that only the run's own process loads the user's code."""

    name: str
    call: bytes  # a method's name or a function, and its options
    limits: Limits
    seed: int = 0


@dataclass(frozen=True)
class Outcome:
    """How a run ended."""

    status: Literal["ok", "timeout", "failed"]
    reason: str = ""
    seconds: float | None = None
    cause: Literal["time", "memory", "refusal", "crash"] | None = None
    limit: float | None = None  # the seconds or bytes that it passed
    notes: tuple[str, ...] = ()  # what the method told the user
    found: bytes = b""  # the pickled communities, without their people
    imported: tuple[str, ...] = ()  # libraries that it had to load, and later runs may find loaded

    @classmethod
    def out_of_time(cls, seconds: float) -> Self:
        return cls("timeout", f"passed the time limit of {seconds:g} s", seconds, "time", seconds)

    @classmethod
    def out_of_memory(cls, limit: int) -> Self:
        return cls("failed", f"passed the memory limit of {limit / 2**20:,.0f} MB", cause="memory", limit=limit)

    @classmethod
    def crashed(cls, reason: str) -> Self:
        return cls("failed", reason, cause="crash")

    def stands_under(self, limits: Limits) -> bool:
        """Whether another try under these limits would be in vain."""
        if self.cause == "time":
            return limits.seconds <= (self.limit or 0)
        if self.cause == "memory":
            return limits.memory is not None and limits.memory <= (self.limit or 0)
        return self.cause != "crash"
