"""What the command prints. Users' text is never read as markup or as escape codes."""

import io
import json
import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coterie import progress
from coterie.core.shown_text import printable, printable_lines

if TYPE_CHECKING:
    import polars as pl


def say(message: str) -> None:
    """A summary or a fault, on standard error."""
    print(printable_lines(message), file=sys.stderr, flush=True)


def show_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def deliver(
    found: Any, tables: Iterable[tuple[Path | None, "pl.DataFrame"]], show: Callable[[Any], None], as_json: bool
) -> None:
    """Write the tables that were given a path. Then print the result as JSON, or show it and say its findings."""
    from coterie.writers.tables import write_table

    wanted = [(path, table) for path, table in tables if path]
    for path, table in wanted:
        write_table(table, path)
    if as_json:
        show_json(found)
        return
    if all(str(path) != "-" for path, _ in wanted):  # or standard output is taken
        show(found)
    say("\n".join(found["findings"]))


def show_table(columns: Sequence[str], rows: Iterable[Sequence[Any]], title: str = "") -> None:
    """A table on standard output. Numbers are rounded and set right; `None` is a dash."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for position, name in enumerate(columns):
        words = any(isinstance(row[position], str) for row in rows)
        table.add_column(Text(printable(name)), justify="left" if words else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(cell(value)) for value in row))
    console = Console(width=None if sys.stdout.isatty() else 160)
    if title:
        console.print(Text(printable(title), style="bold"))
    console.print(table)
    console.print()


def cell(value: Any) -> str:
    if value is None or value != value:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:,.3f}" if isinstance(value, float) else printable(str(value))


class _ToStandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def attach_display() -> None:
    """Show the library's summaries, and on a terminal its progress bars."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a hashtag that the terminal's encoding lacks is spelled out
        sys.stdout.reconfigure(errors="backslashreplace")
    progress.log.handlers = [_ToStandardError()]
    progress.log.setLevel(logging.INFO)
    progress.log.propagate = False
    if sys.stderr.isatty():
        progress.display.set(_bar)


@contextmanager
def _bar(title: str) -> Iterator[progress.Update]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        task = bars.add_task(escape(printable(title)), total=None)
        yield lambda done, total: bars.update(task, completed=done, total=total)
