"""`coterie report`."""

from pathlib import Path
from typing import Annotated, Any

from coterie.cli.arguments import Desirable, Input, Names, Seed, Truth, reads_input
from coterie.cli.declaring import Argument, Option


@reads_input
def report(
    data: Input,
    communities: Annotated[
        str | None, Argument(metavar="[COMMUNITIES]", help="A communities file. With none, they are found first.")
    ] = None,
    *,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE.html", help="The report.")],
    names: Names = None,
    truth: Truth = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="The report's heading.")] = None,
    figures: Annotated[
        Path | None, Option(metavar="DIR", help="Also save each figure here as SVG and PNG, and its data as CSV.")
    ] = None,
    desirable: Desirable = "4-150",
    tags: Annotated[
        str | None, Option(metavar="WHICH", help="The attributes that serve as tags, as in `themes`.")
    ] = None,
    seed: Seed = 0,
    reading: dict[str, Any],
) -> None:
    """Write one HTML page to read and explore a result."""
    import coterie

    options = {"truth": truth, "title": title, "figures": figures, "desirable": desirable, "tags": tags, **reading}
    coterie.report(data, communities, output=output, names=names, seed=seed, **options)
