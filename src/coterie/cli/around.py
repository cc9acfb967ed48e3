"""`coterie around`."""

from pathlib import Path
from typing import Annotated, Any

from coterie.cli.arguments import Input, Json, Names, Seed, reads_input
from coterie.cli.declaring import Argument, Option
from coterie.cli.output import say, show_json, show_table
from coterie.progress import counted


@reads_input
def around(
    data: Input,
    accounts: Annotated[list[str], Argument(metavar="ID...", help="People known to be in the community.")],
    circles: Annotated[bool, Option("--circles", help="List a single account's separate circles.")] = False,
    size: Annotated[str, Option(metavar="MIN-MAX", help="The bounds of a community's size.")] = "4-150",
    names: Names = None,
    seed: Seed = 0,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write the table instead of showing it.")
    ] = None,
    json: Json = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Rank the people of the community around given accounts."""
    import coterie

    found = coterie.around(data, accounts, circles=circles, size=size, names=names, seed=seed, output=output, **reading)
    several = "community" in found.columns
    tables = found.partition_by("community", include_key=False) if several else [found]
    listed = list(zip(found.labels, tables, strict=False))
    if json:
        communities = [
            {"community": number, "label": label, "size": len(table), "people": table.to_dicts()}
            for number, (label, table) in enumerate(listed)
        ]
        show_json({"accounts": accounts, "communities": communities, "notes": found.notes})
        return
    if not listed:
        say(f"{accounts[0]} has no circle of {size} people.")
    for number, (label, table) in enumerate(listed):
        title = f"{'Circle' if circles else 'Community'} {number}" if several else f"Around {', '.join(accounts)}"
        title += f": {counted(len(table), 'person', 'people')}" + (f"; {label}" if label else "")
        if output:
            say(title)
        else:
            show_table(table.columns, table.rows(), title)
