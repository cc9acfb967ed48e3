"""`coterie describe`."""

from collections.abc import Iterator
from typing import Annotated, Any

from coterie.cli.arguments import Input, Json, Seed, reads_input
from coterie.cli.declaring import Option
from coterie.cli.output import show_json, show_table


@reads_input
def describe(
    data: Input,
    top: Annotated[int, Option(metavar="N", help="How many attributes the ranking shows.")] = 20,
    seed: Seed = 0,
    json: Json = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Describe a network and its attributes."""
    import coterie

    found = coterie.describe(data, top=top, seed=seed, **reading)
    if json:
        show_json(found)
        return
    attributes = found.pop("attributes")
    show_table(("measure", "value"), _figures(found), "Links")
    if attributes:
        show_table(("measure", "value"), _figures(attributes), "Attributes")
        titles = {
            "reciprocity_by_shared": "Reciprocity by number of shared attributes (5 stands for 5 or more)",
            "ranking": "The attributes that follow the links most strongly",
        }
        for key, title in titles.items():
            if rows := attributes[key]:
                show_table(list(rows[0]), [list(row.values()) for row in rows], title)


def _figures(figures: dict[str, Any], within: str = "") -> Iterator[tuple[str, Any]]:
    """The single values, each under its whole name. A density is often far below what three decimals show."""
    for key, value in figures.items():
        name = within + key.replace("_", " ")
        if isinstance(value, dict):
            yield from _figures(value, f"{name} ")
        elif not isinstance(value, list):
            yield name, f"{value:.3g}" if isinstance(value, float) and 0 < value < 0.01 else value
