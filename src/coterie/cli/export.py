"""`coterie export`."""

from pathlib import Path
from typing import Annotated, Any

from coterie.cli.arguments import CommunitiesFile, Input, Names, Seed, reads_input
from coterie.cli.declaring import Option


@reads_input
def export(
    data: Input,
    communities: CommunitiesFile,
    output: Annotated[
        Path,
        Option("--output", "-o", metavar="FILE", help="A .csv, .tsv, .parquet, .json, .xlsx, .graphml or .gexf."),
    ],
    names: Names = None,
    labels: Annotated[bool, Option(help="Name each community by its hashtags or posts, if it has any.")] = True,
    seed: Seed = 0,
    *,
    reading: dict[str, Any],
) -> None:
    """Write a result for a spreadsheet or Gephi, with names, camps and degrees."""
    import coterie

    coterie.export(data, communities, output, names=names, labels=labels, seed=seed, **reading)
