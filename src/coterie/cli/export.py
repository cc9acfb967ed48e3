"""`coterie export`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from coterie.cli.arguments import CommunitiesFile, Input, Seed, reads_input


@reads_input
def export(
    data: Input,
    communities: CommunitiesFile,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FILE", help="A .csv, .tsv, .parquet, .json, .xlsx, .graphml or .gexf."),
    ],
    labels: Annotated[bool, typer.Option(help="Name each community by its hashtags or posts, if it has any.")] = True,
    seed: Seed = 0,
    *,
    reading: dict[str, Any],
) -> None:
    """Write a result for a spreadsheet or Gephi, with names, camps and degrees."""
    import coterie

    coterie.export(data, communities, output, labels=labels, seed=seed, **reading)
