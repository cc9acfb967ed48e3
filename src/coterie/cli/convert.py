"""`coterie convert`."""

from pathlib import Path
from typing import Annotated, Any

from coterie.cli.arguments import Scheduler, reads_input
from coterie.cli.declaring import Argument, Option


@reads_input
def convert(
    data: Annotated[list[str], Argument(metavar="INPUT...", help="Files, folders or quoted patterns of any kind.")],
    *,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to make.")],
    anonymize: Annotated[
        bool, Option("--anonymize", help="Replace ids; keep only common attributes that name nobody.")
    ] = False,
    scheduler: Scheduler = None,
    reading: dict[str, Any],
) -> None:
    """Write posts, links and attributes as one data-set folder."""
    from coterie.api.convert import convert as write

    write(data, output, anonymize=anonymize, scheduler=scheduler, **reading)
