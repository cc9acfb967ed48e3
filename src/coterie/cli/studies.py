"""What `coterie compare` and `coterie sweep` share."""

import functools
import inspect
import shutil
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Annotated, Any

from coterie.cli.arguments import Desirable, Scheduler, Seed, Truth, reads_input
from coterie.cli.declaring import Option
from coterie.cli.output import say, show_table
from coterie.core.shown_text import printable
from coterie.core.sizes import HUMAN_SIZE
from coterie.study.limits import DEFAULT_SECONDS

if TYPE_CHECKING:
    from coterie.study.result import Study


def _option(kind: Any, metavar: str | None, meaning: str, *flags: str) -> Any:
    return Annotated[kind, Option(*flags, metavar=metavar, help=meaning)]


_PIPED_WIDTH, _GAP = 160, 3  # as `show_table` has them
_REQUIRED = inspect.Parameter.empty
_OPTIONS = {
    "output": (_option(str, "DIR", "The study folder; the same call again resumes it.", "--output", "-o"), _REQUIRED),
    "truth": (Truth, None),
    "repeats": (_option(int, "N", "Run each method on so many seeds."), 1),
    "seed": (Seed, 0),
    "desirable": (Desirable, str(HUMAN_SIZE)),
    "hold_out": (_option(bool, None, "Hide half of the tags from methods, and measure themes on that half."), True),
    "time_limit": (_option(float, "SECONDS", "The time that one run may take; inf for no limit."), DEFAULT_SECONDS),
    "memory_limit": (_option(str | None, "SIZE", "One run's memory, as in 4GB (default: 90% of what is free)."), None),
    "threads": (_option(int | None, "N", "Threads for Coterie's own methods (default: one per core)."), None),
    "scheduler": (Scheduler, None),
}


def runs_study(command: Callable[..., "Study"]) -> Callable[..., None]:
    """Give a command the options of a study and of reading, which its `**options` receive, and show its result."""

    @functools.wraps(command)
    def showing(reading: dict[str, Any], **arguments: Any) -> None:
        study = command(**arguments, **reading)
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPED_WIDTH
        for part in _within(width, *study.overview()):
            show_table(*part)
        for remark in study.run_remarks():
            say(remark)
        for sentence in study.advice():
            print(printable(sentence), flush=True)
        say(f"{study.headline()}. The report is {study.folder}/report.html.")

    *own, _ = inspect.signature(command).parameters.values()
    shared = (
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
        for name, (annotation, default) in _OPTIONS.items()
    )
    showing.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    return reads_input(showing)


def _within(width: int, headings: list[str], rows: list[list[str]]) -> Iterator[tuple[list[str], list[list[str]]]]:
    """The table in as many parts as it takes to break no number, each with the methods. Only their names may wrap."""
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    room = width - min(widths[0], width // 2)
    parts: list[list[int]] = [[]]
    for column in range(1, len(headings)):
        if parts[-1] and sum(widths[each] + _GAP for each in (*parts[-1], column)) > room:
            parts.append([])
        parts[-1].append(column)
    for part in parts:
        yield [headings[each] for each in (0, *part)], [[row[each] for each in (0, *part)] for row in rows]
